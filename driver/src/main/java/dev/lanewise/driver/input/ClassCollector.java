package dev.lanewise.driver.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the classes of jars and folders, as long as they leave the compiler room in the heap. */
final class ClassCollector {
    /** A class's outline takes about as much again as its bytes. */
    private final long mostBytes = Runtime.getRuntime().maxMemory() / 3;

    private final List<InputClass> classes = new ArrayList<>();
    private long bytesRead;

    List<InputClass> classes() {
        return classes;
    }

    void addClass(Path file) {
        add(Contents.of(file), file, file.toString(), file);
    }

    void addFolder(Path folder) {
        List<Path> files =
                filesIn(folder, Integer.MAX_VALUE, "class").stream()
                        .filter(file -> !file.startsWith(folder.resolve("META-INF")))
                        .toList();
        for (Path file : some(files, folder)) {
            add(Contents.of(file), folder, file.toString(), file);
        }
    }

    void addJar(Path path) {
        try (Archive jar = new Archive(path)) {
            for (JarEntry entry : some(jar.classes(), path)) {
                add(jar.read(entry), path, jar.origin(entry), null);
            }
        }
    }

    private static <T> List<T> some(List<T> classFiles, Path input) {
        if (classFiles.isEmpty()) {
            throw Failure.of(input, "holds no class file");
        }
        return classFiles;
    }

    private void add(byte[] bytes, Path input, String origin, @Nullable Path neighbour) {
        bytesRead += bytes.length;
        if (bytesRead > mostBytes) {
            throw Failure.of(
                    input,
                    "the classes unpack to more than %d MB, a third of the heap; raise it with JDK_JAVA_OPTIONS=-Xmx..."
                            .formatted(mostBytes >> 20));
        }
        classes.add(InputClass.of(bytes, origin, neighbour));
    }

    static List<Path> filesIn(Path folder, int depth, String extension) {
        try (Stream<Path> files = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(file -> InputKind.extension(file).equals(extension))
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw Failure.of(folder, "read", e);
        } catch (UncheckedIOException e) {
            throw Failure.of(
                    folder, "read all that it holds", Objects.requireNonNull(e.getCause()));
        }
    }
}
