package dev.lanewise.driver.aot;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.analysis.Graphs;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.commons.CodeSizeEvaluator;

/**
 * Keeps one loop's site from initializing a class early, and its kernel from skipping an
 * initializer that the loop would have run.
 *
 * <p>No public method tells whether a class is initialized. So an initializer that a loop depends
 * on ends by setting a flag in its class's holder, and the site declines until that is set. The
 * loop's own class and its superclasses need no flag, nor does a class that has no initializer.
 */
final class Initializers {
    /** The holder's flag. */
    static final String FLAG = "initialized";

    /** In a longer method, a jump might need a wider form. */
    private static final int MOST_BYTES = Short.MAX_VALUE;

    private final InputJar jar;
    private final Function<String, Optional<JarClass>> classes;
    private final JarClass owner;
    private final SequencedSet<JarClass> awaited = new LinkedHashSet<>();

    Initializers(InputJar jar, Function<String, Optional<JarClass>> classes, JarClass owner) {
        this.jar = jar;
        this.classes = classes;
        this.owner = owner;
    }

    List<JarClass> awaited() {
        return List.copyOf(awaited);
    }

    /** Awaits the initializers that a static use of a class would run, or says why it cannot. */
    Optional<String> await(JarClass used) {
        List<JarClass> needed = new ArrayList<>();
        for (String name : Graphs.reversePostorder(used.name(), it -> startedBy(it, used))) {
            if (name.startsWith("java/") || hasStarted(name)) {
                continue;
            }
            JarClass type = classes.apply(name).orElse(null);
            if (type == null) {
                return cannotTell(name, jar.whyUnknown(name).orElseThrow());
            }
            if (type.hasInitializer()
                    && (type.equals(used) || !type.isInterface() || type.hasInstanceCode())) {
                Optional<String> obstacle = jar.whyUnchangeable(type).or(() -> whyTooLong(type));
                if (obstacle.isPresent()) {
                    return cannotTell(name, obstacle.orElseThrow());
                }
                needed.add(type);
            }
        }
        awaited.addAll(needed);
        return Optional.empty();
    }

    /** A class's own flag speaks for its supertypes too, and an interface initializes no other. */
    private List<String> startedBy(String name, JarClass used) {
        return classes.apply(name)
                .filter(type -> !hasStarted(name))
                .filter(type -> type.isInterface() ? !type.equals(used) : !type.hasInitializer())
                .map(type -> type.input.file().directSupertypes())
                .orElse(List.of());
    }

    /** Whether a class's initialization has begun by the time that the loop's method runs. */
    private boolean hasStarted(String name) {
        return jar.superclasses(owner.name()).contains(name);
    }

    private static Optional<String> cannotTell(String name, String predicate) {
        return Optional.of(
                "the loop may initialize %s, which %s"
                        .formatted(name.replace('/', '.'), predicate));
    }

    private static Optional<String> whyTooLong(JarClass type) {
        CodeSizeEvaluator size = new CodeSizeEvaluator(null);
        new ClassReader(type.bytes)
                .accept(
                        new ClassVisitor(ASM9) {
                            @Override
                            public @Nullable MethodVisitor visitMethod(
                                    int access, String name, String d, String s, String[] t) {
                                return name.equals(JarClass.INITIALIZER)
                                        ? new FlagSetter(size, type.name())
                                        : null;
                            }
                        },
                        ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        return size.getMaxSize() > MOST_BYTES
                ? Optional.of("has too long an initializer")
                : Optional.empty();
    }

    /** Makes a class's initializer set its holder's flag. */
    static byte[] flag(byte[] classFile, String holder) {
        ClassReader reader = new ClassReader(classFile);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(
                new ClassVisitor(ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String type, String generic, String[] thrown) {
                        MethodVisitor code = super.visitMethod(access, name, type, generic, thrown);
                        return name.equals(JarClass.INITIALIZER)
                                ? new FlagSetter(code, holder)
                                : code;
                    }
                },
                0);
        return writer.toByteArray();
    }

    private static final class FlagSetter extends MethodVisitor {
        private final String holder;

        FlagSetter(MethodVisitor code, String holder) {
            super(ASM9, code);
            this.holder = holder;
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == RETURN) {
                super.visitInsn(ICONST_1);
                super.visitFieldInsn(PUTSTATIC, holder, FLAG, "Z");
            }
            super.visitInsn(opcode);
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            super.visitMaxs(stack + 1, locals);
        }
    }
}
