package dev.lanewise.core.bytecode;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** A class file for those who only read its loops. Code is parsed on request, and not kept. */
public final class ClassFile {
    private static final int MAGIC = 0xCAFEBABE;

    /** The bytes are not a class file that can be read. The message says why. */
    public static final class MalformedException extends Exception {
        private static final long serialVersionUID = 1;

        private MalformedException(String message) {
            super(message);
        }
    }

    /** A method with its code. */
    public static final class Method {
        private final ClassNode owner;
        private final MethodNode node;

        private Method(ClassNode owner, MethodNode node) {
            this.owner = owner;
            this.node = node;
        }

        public String name() {
            return node.name;
        }

        public List<BytecodeLoop> findLoops() {
            return LoopFinder.find(owner, node);
        }
    }

    private final byte[] bytes;
    private final ClassNode outline;

    public ClassFile(byte[] bytes) throws MalformedException {
        if (bytes.length < Integer.BYTES || ByteBuffer.wrap(bytes).getInt() != MAGIC) {
            throw new MalformedException("not a class file");
        }
        this.bytes = bytes.clone();
        outline = parse(ClassReader.SKIP_CODE);
    }

    /** The name with slashes, as instructions spell it. */
    public String internalName() {
        return outline.name;
    }

    /** The name with dots. */
    public String name() {
        return outline.name.replace('/', '.');
    }

    /** The superclass's name with slashes. */
    public Optional<String> superclass() {
        return Optional.ofNullable(outline.superName);
    }

    /** The name of the source file, without a folder, if the class records it. */
    public Optional<String> sourceFile() {
        return Optional.ofNullable(outline.sourceFile);
    }

    /** The interfaces that it names, and then its superclass. */
    public List<String> directSupertypes() {
        return Stream.concat(outline.interfaces.stream(), superclass().stream()).toList();
    }

    boolean isFinal() {
        return (outline.access & Opcodes.ACC_FINAL) != 0;
    }

    boolean isAbstract() {
        return (outline.access & Opcodes.ACC_ABSTRACT) != 0;
    }

    /** A field that this class itself declares. */
    Optional<FieldNode> field(String name, String descriptor) {
        return outline.fields.stream()
                .filter(field -> field.name.equals(name) && field.desc.equals(descriptor))
                .findFirst();
    }

    /** A method that this class itself declares, without its code. */
    Optional<MethodNode> method(String name, String descriptor) {
        return outline.methods.stream()
                .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
                .findFirst();
    }

    MethodCode codeOf(Member method) {
        Method parsed = readMethod(bytes, method.name(), method.descriptor());
        return new MethodCode(parsed.owner, parsed.node);
    }

    /** Parses just one method, which must exist, of a class file that is well formed. */
    public static Method readMethod(byte[] bytes, String method, String descriptor) {
        ClassNode owner =
                new ClassNode(Opcodes.ASM9) {
                    @Override
                    public @Nullable MethodVisitor visitMethod(
                            int access, String name, String type, String generic, String[] thrown) {
                        return name.equals(method) && type.equals(descriptor)
                                ? super.visitMethod(access, name, type, generic, thrown)
                                : null;
                    }
                };
        new ClassReader(bytes).accept(owner, ClassReader.EXPAND_FRAMES);
        return new Method(owner, owner.methods.getFirst());
    }

    public List<Method> readMethods() throws MalformedException {
        ClassNode whole = parse(ClassReader.EXPAND_FRAMES);
        return whole.methods.stream().map(method -> new Method(whole, method)).toList();
    }

    /** ASM does not validate; it fails in whatever way the damage leads it to. */
    private ClassNode parse(int options) throws MalformedException {
        ClassNode node = new ClassNode();
        try {
            new ClassReader(bytes).accept(node, options);
        } catch (RuntimeException e) {
            String message = String.valueOf(e.getMessage());
            throw new MalformedException(
                    message.startsWith("Unsupported class file")
                            ? "the class file's version is newer than Lanewise can read"
                            : "the class file is truncated or damaged");
        }
        return node;
    }
}
