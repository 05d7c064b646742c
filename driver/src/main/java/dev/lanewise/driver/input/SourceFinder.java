package dev.lanewise.driver.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Finds the source of a class, to quote from it. Several threads may use it. */
public final class SourceFinder implements AutoCloseable {
    /** A class file may name any source, but only one in a JVM language is ever quoted. */
    private static final Pattern SOURCE_NAME =
            Pattern.compile("(?i)[^/]+\\.(java|kt|scala|groovy|clj)");

    /** Each gives the contents of a file, by its name below the root. */
    private final List<Function<String, Optional<byte[]>>> roots = new ArrayList<>();

    private final List<Archive> archives = new ArrayList<>();

    /** Searches the jars and folders, and the {@code -sources.jar} beside each jar, in order. */
    public SourceFinder(List<Path> searchPath) {
        for (Path root : searchPath) {
            Program.requirePackages(root);
            if (Files.isDirectory(root)) {
                roots.add(name -> readBelow(root, name));
                continue;
            }
            addJar(root);
            Path beside = Path.of(root.toString().replaceFirst("(?i)(\\.jar)?$", "-sources.jar"));
            if (Files.isRegularFile(beside)) {
                addJar(beside);
            }
        }
    }

    private void addJar(Path path) {
        Archive jar = new Archive(path);
        archives.add(jar);
        roots.add(name -> jar.find(name).map(jar::read));
    }

    /** The lines of a class's source; none, if it is not found. */
    public List<String> linesOf(InputClass input) {
        return input.file()
                .sourceFile()
                .filter(SOURCE_NAME.asMatchPredicate())
                .flatMap(name -> readBeside(input, name).or(() -> readInPackage(input, name)))
                .map(bytes -> new String(bytes, UTF_8).lines().toList())
                .orElse(List.of());
    }

    private static Optional<byte[]> readBeside(InputClass input, String name) {
        return Optional.ofNullable(input.neighbour())
                .map(file -> file.toAbsolutePath().getParent())
                .flatMap(folder -> readBelow(folder, name));
    }

    private Optional<byte[]> readInPackage(InputClass input, String name) {
        String className = input.file().internalName();
        String path = className.substring(0, className.lastIndexOf('/') + 1) + name;
        return roots.stream().flatMap(root -> root.apply(path).stream()).findFirst();
    }

    private static Optional<byte[]> readBelow(Path folder, String name) {
        try {
            Path file = folder.resolve(name);
            boolean isBelow =
                    file.toAbsolutePath()
                            .normalize()
                            .startsWith(folder.toAbsolutePath().normalize());
            return isBelow && Files.isRegularFile(file)
                    ? Optional.of(Contents.of(file))
                    : Optional.empty();
        } catch (InvalidPathException noFileHasThatName) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        archives.forEach(Archive::close);
    }
}
