package dev.lanewise.core.bytecode;

import java.lang.classfile.ClassFile.ClassHierarchyResolverOption;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassHierarchyResolver.ClassHierarchyInfo;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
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
        private final RawMethod raw;

        private Method(RawMethod raw) {
            this.raw = raw;
        }

        public String name() {
            return raw.name();
        }

        public String descriptor() {
            return raw.descriptor();
        }

        public List<BytecodeLoop> findLoops() {
            return raw.jumpsBack() ? LoopFinder.find(raw) : List.of();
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

    /** The methods that this class itself declares. */
    public List<Member> methods() {
        return outline.methods.stream()
                .map(it -> new Member(outline.name, it.name, it.desc))
                .toList();
    }

    /** Whether one of the {@link #methods} is static, and other classes' source could call it. */
    public boolean isEntryPoint(Member method) {
        int flags = Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC;
        return !method.name().equals("<clinit>")
                && (method(method.name(), method.descriptor()).orElseThrow().access & flags)
                        == Opcodes.ACC_STATIC;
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
        return new MethodCode(new RawClass(bytes).method(method.name(), method.descriptor()));
    }

    /** Finds one method, which must have code, in a class file that is well formed. */
    public static Method readMethod(byte[] bytes, String method, String descriptor) {
        return new Method(new RawClass(bytes).method(method, descriptor));
    }

    /** The methods that have code. Those that may loop are parsed, so that damage shows here. */
    public List<Method> readMethods() throws MalformedException {
        try {
            List<RawMethod> methods = new RawClass(bytes).methods();
            methods.stream().filter(RawMethod::jumpsBack).forEach(RawMethod::tree);
            return methods.stream().map(Method::new).toList();
        } catch (RuntimeException e) {
            throw malformed(e);
        }
    }

    /**
     * Checks the code as a JVM would, except for how classes are related. It is slow, and serves to
     * tell damaged code from a bug. Code that predates stack maps is only parsed.
     */
    public void verify() throws MalformedException {
        parse(0);
        if ((outline.version & 0xFFFF) < Opcodes.V1_7) {
            return;
        }
        // The verifier lets any object stand for an interface.
        ClassHierarchyResolver lenient = _ -> ClassHierarchyInfo.ofInterface();
        List<VerifyError> errors =
                java.lang.classfile.ClassFile.of(ClassHierarchyResolverOption.of(lenient))
                        .verify(bytes);
        if (!errors.isEmpty()) {
            throw new MalformedException(
                    "the class file is damaged: its code does not pass verification");
        }
    }

    private ClassNode parse(int options) throws MalformedException {
        ClassNode node = new ClassNode();
        try {
            new ClassReader(bytes).accept(node, options);
        } catch (RuntimeException e) {
            throw malformed(e);
        }
        return node;
    }

    /** ASM does not validate; it fails in whatever way the damage leads it to. */
    private static MalformedException malformed(RuntimeException e) {
        return new MalformedException(
                String.valueOf(e.getMessage()).startsWith("Unsupported class file")
                        ? "the class file's version is newer than Lanewise can read"
                        : "the class file is truncated or damaged");
    }
}
