package dev.lanewise.jmh;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The published jars on which the compiler and the agent are timed. */
final class Libraries {
    private static final List<String> NAMES = List.of("boofcv-ip", "commons-math3", "lucene-core");

    private Libraries() {}

    /** BoofCV, Commons Math and Lucene. */
    static List<Path> jars() {
        return withDependencies().stream()
                .filter(jar -> NAMES.stream().anyMatch(jar.toFile().getName()::startsWith))
                .toList();
    }

    /** Every jar that the build has copied for the benchmarks. */
    static List<Path> withDependencies() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(entry -> entry.resolveSibling("").endsWith("dependency"))
                .sorted()
                .toList();
    }

    /** The class files by binary name. */
    static Map<String, byte[]> classes(List<Path> jars) throws IOException {
        Map<String, byte[]> classes = new LinkedHashMap<>();
        for (Path path : jars) {
            try (ZipFile jar = new ZipFile(path.toFile())) {
                for (ZipEntry entry : jar.stream().toList()) {
                    String file = entry.getName();
                    if (file.endsWith(".class") && !file.contains("-")) {
                        String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
                        classes.put(name, jar.getInputStream(entry).readAllBytes());
                    }
                }
            }
        }
        return classes;
    }
}
