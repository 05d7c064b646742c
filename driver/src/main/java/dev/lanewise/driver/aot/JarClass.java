package dev.lanewise.driver.aot;

import dev.lanewise.driver.input.InputClass;
import dev.lanewise.runtime.MustVectorize;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A class of the input jar, as it came. */
final class JarClass {
    static final String INITIALIZER = "<clinit>";

    private static final String MUST_VECTORIZE = Type.getDescriptor(MustVectorize.class);

    final byte[] bytes;
    final InputClass input;

    /** The class without its code. */
    final ClassNode outline = new ClassNode();

    JarClass(byte[] bytes, String origin) {
        this.bytes = bytes;
        input = InputClass.of(bytes, origin, null);
        new ClassReader(bytes).accept(outline, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    }

    /** With slashes. */
    String name() {
        return outline.name;
    }

    /** With dots. */
    String className() {
        return input.file().name();
    }

    static String packageOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }

    int majorVersion() {
        return (char) outline.version;
    }

    boolean isInterface() {
        return (outline.access & Opcodes.ACC_INTERFACE) != 0;
    }

    String nestHost() {
        return outline.nestHostClass == null ? name() : outline.nestHostClass;
    }

    Optional<MethodNode> method(String name, String descriptor) {
        return methods(it -> it.name.equals(name) && it.desc.equals(descriptor)).stream()
                .findFirst();
    }

    boolean hasInitializer() {
        return method(INITIALIZER, "()V").isPresent();
    }

    /** An interface with such a method is initialized along with the classes that implement it. */
    boolean hasInstanceCode() {
        return !methods(it -> (it.access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_STATIC)) == 0)
                .isEmpty();
    }

    /** What {@link Class#getDeclaredMethods} counts. */
    int declaredMethods() {
        return methods(it -> !it.name.startsWith("<")).size();
    }

    /** The compiler copies a method's annotations to its bridges, which have no loop. */
    static boolean mustVectorize(MethodNode method) {
        List<AnnotationNode> annotations = method.invisibleAnnotations;
        return (method.access & Opcodes.ACC_BRIDGE) == 0
                && annotations != null
                && annotations.stream().anyMatch(it -> it.desc.equals(MUST_VECTORIZE));
    }

    List<MethodNode> methods(Predicate<MethodNode> wanted) {
        return outline.methods.stream().filter(wanted).toList();
    }
}
