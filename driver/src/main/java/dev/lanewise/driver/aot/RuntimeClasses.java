package dev.lanewise.driver.aot;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.runtime.aot.Entry;
import dev.lanewise.runtime.aot.JarLinker;
import dev.lanewise.runtime.aot.Stored;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/**
 * The part of Lanewise that a rewritten jar carries: {@link Entry}, and all that {@link JarLinker}
 * refers to. The latter are too new for the tools and JDKs that may read the jar, so they travel in
 * a resource, from which the entry class defines them.
 */
final class RuntimeClasses {
    private static final String PREFIX = "dev/lanewise/runtime/";
    private static final String ENTRY = Type.getInternalName(Entry.class);
    private static final String LINKER = Type.getInternalName(JarLinker.class);

    private final SortedMap<String, byte[]> files = new TreeMap<>();
    private final byte[] entry = read(ENTRY);

    RuntimeClasses() {
        var _ = Graphs.reversePostorder(LINKER, this::load);
    }

    /** Keeps a class, and returns those of the runtime that it names. */
    private List<String> load(String name) {
        byte[] file = files.computeIfAbsent(name, RuntimeClasses::read);
        List<String> named = new ArrayList<>();
        Remapper collector =
                new Remapper(Opcodes.ASM9) {
                    @Override
                    public String map(String type) {
                        if (type.startsWith(PREFIX)) {
                            named.add(type);
                        }
                        return type;
                    }
                };
        new ClassReader(file).accept(new ClassRemapper(new ClassNode(), collector), 0);
        return named;
    }

    private static byte[] read(String name) {
        try {
            return Stored.contentsOf(Entry.class, "/" + name + ".class");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Stream<byte[]> classFiles() {
        return Stream.concat(Stream.of(entry), files.values().stream());
    }

    static String entryName(Names names) {
        return relocate(ENTRY, names);
    }

    private static String relocate(String type, Names names) {
        return type.startsWith(PREFIX)
                ? names.inRuntime(type.substring(type.lastIndexOf('/') + 1))
                : type;
    }

    private static void copy(byte[] file, ClassVisitor to, Names names, int options) {
        Remapper relocation =
                new Remapper(Opcodes.ASM9) {
                    @Override
                    public String map(String type) {
                        return relocate(type, names);
                    }
                };
        new ClassReader(file)
                .accept(new ClassRemapper(to, relocation), options | ClassReader.SKIP_DEBUG);
    }

    /** The entry class in the given version, naming nothing but itself and the JDK. */
    byte[] entryClass(Names names, int version) {
        ClassNode node = new ClassNode();
        copy(entry, node, names, HolderWriter.hasFrames(version) ? 0 : ClassReader.SKIP_FRAMES);
        node.version = version;
        node.innerClasses.removeIf(inner -> !inner.name.startsWith("java/"));
        node.fields.forEach(field -> field.visibleTypeAnnotations = null);
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);
        return writer.toByteArray();
    }

    /** The other classes, in the order in which they can be defined. */
    byte[] resource(Names names) {
        return Stored.resourceOf(
                files.entrySet().stream()
                        .sorted(Comparator.comparingInt(RuntimeClasses::turnOf))
                        .map(file -> relocated(file.getValue(), names))
                        .toList());
    }

    /**
     * Defining a class verifies it, which loads interfaces and exceptions. So no interface of the
     * runtime may create its own implementations.
     */
    private static int turnOf(Map.Entry<String, byte[]> file) {
        ClassReader type = new ClassReader(file.getValue());
        if ((type.getAccess() & Opcodes.ACC_INTERFACE) != 0) {
            return type.getInterfaces().length == 0 ? 0 : 1;
        }
        if (type.getSuperName().endsWith("Exception")) {
            return 0;
        }
        return file.getKey().equals(LINKER) ? 3 : 2;
    }

    private static Stored relocated(byte[] file, Names names) {
        ClassWriter writer = new ClassWriter(0);
        copy(file, writer, names, 0);
        return out -> Stored.writeBytes(out, writer.toByteArray());
    }
}
