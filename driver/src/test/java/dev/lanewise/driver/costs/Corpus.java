package dev.lanewise.driver.costs;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.ClassPathLinkage;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.LoopReader;
import dev.lanewise.testing.JavaSource;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The kernels in a folder of Java sources: the loops of its public static methods that can be read.
 *
 * @param classes the class files by binary name
 */
record Corpus(Map<String, byte[]> classes, List<Subject> subjects) {
    /** The benchmarks' kernels, seen from this module. */
    static final Path BENCHMARKS = Path.of("../jmh/src/main/java/kernels");

    static Corpus read(Path folder) throws IOException, ClassFile.MalformedException {
        Map<String, byte[]> classes = new TreeMap<>();
        try (Stream<Path> sources = Files.list(folder)) {
            for (Path file : sources.filter(it -> it.toString().endsWith(".java")).toList()) {
                String source = Files.readString(file).replaceFirst("(?m)^public ", "");
                classes.putAll(JavaSource.compile(source, "-g", "-parameters"));
            }
        }
        Map<String, ClassFile> files = new TreeMap<>();
        for (byte[] bytes : classes.values()) {
            ClassFile file = new ClassFile(bytes);
            files.put(file.internalName(), file);
        }
        Linkage linkage =
                new ClassPathLinkage(name -> Optional.ofNullable(files.get(name)), _ -> List.of());
        List<Subject> subjects = new ArrayList<>();
        for (ClassFile file : files.values()) {
            Class<?> loaded = JavaSource.load(classes, file.name());
            for (ClassFile.Method method : file.readMethods()) {
                if (publicMethod(loaded, method.name()).isEmpty()) {
                    continue;
                }
                for (BytecodeLoop loop : method.findLoops()) {
                    if (LoopReader.read(loop, method.name(), linkage)
                            instanceof Outcome.Done(var read)) {
                        subjects.add(
                                new Subject(file.name(), method.name(), loop.isInnermost(), read));
                    }
                }
            }
        }
        return new Corpus(classes, subjects);
    }

    List<Subject> innermostLoops() {
        return subjects.stream().filter(Subject::isInnermost).toList();
    }

    static Optional<Method> publicMethod(Class<?> owner, String name) {
        return Stream.of(owner.getMethods()).filter(it -> it.getName().equals(name)).findFirst();
    }
}
