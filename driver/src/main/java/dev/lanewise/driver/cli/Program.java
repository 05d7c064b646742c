package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.ClassPathLinkage;
import dev.lanewise.core.bytecode.Linkage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The classes to examine, and the path on which the rest are found. No class is ever loaded. */
final class Program implements AutoCloseable {
    private final SortedMap<String, InputClass> classes = new TreeMap<>();
    private final Map<String, Optional<ClassFile>> dependencies = new ConcurrentHashMap<>();
    private final Map<String, List<String>> directSubtypes = new HashMap<>();
    private final URLClassLoader resources;
    private final List<IrFile> irFiles;

    /** Of two classes with one name the first counts, as on a class path. */
    Program(List<InputClass> inputs, List<IrFile> irFiles, List<Path> searchPath) {
        this.irFiles = irFiles;
        inputs.forEach(input -> classes.putIfAbsent(input.file().internalName(), input));
        classes.forEach(
                (name, input) ->
                        input.file()
                                .directSupertypes()
                                .forEach(
                                        parent ->
                                                directSubtypes
                                                        .computeIfAbsent(
                                                                parent, _ -> new ArrayList<>())
                                                        .add(name)));
        URL[] urls = searchPath.stream().map(Program::url).toArray(URL[]::new);
        resources = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
    }

    /** The classes that the user gave, by name. */
    List<InputClass> classes() {
        return List.copyOf(classes.values());
    }

    List<IrFile> irFiles() {
        return irFiles;
    }

    Linkage linkage() {
        return new ClassPathLinkage(this::find, this::subtypes);
    }

    /** The inputs that extend or implement a type, by way of other inputs if at all. */
    private List<String> subtypes(String type) {
        return Graphs.reversePostorder(type, it -> directSubtypes.getOrDefault(it, List.of()));
    }

    /** A class of the inputs, the class path or the JDK, by its name with slashes. */
    private Optional<ClassFile> find(String internalName) {
        InputClass input = classes.get(internalName);
        return input != null
                ? Optional.of(input.file())
                : dependencies.computeIfAbsent(internalName + ".class", this::readDependency);
    }

    List<String> sourceLines(Origin origin) {
        return switch (origin) {
            case InputClass input -> classSource(input);
            case IrFile file -> file.lines();
        };
    }

    /** A class's source, from beside it or from the search path; no lines, if it is in neither. */
    private List<String> classSource(InputClass input) {
        return input.file()
                .sourceFile()
                .filter(name -> name.matches("[^/\\\\\\x00]+"))
                .flatMap(name -> readBeside(input, name).or(() -> readInPackage(input, name)))
                .map(bytes -> new String(bytes, UTF_8).lines().toList())
                .orElse(List.of());
    }

    private static Optional<byte[]> readBeside(InputClass input, String name) {
        Path neighbour = input.neighbour();
        if (neighbour == null || !Files.isRegularFile(neighbour.resolveSibling(name))) {
            return Optional.empty();
        }
        try {
            return Optional.of(Files.readAllBytes(neighbour.resolveSibling(name)));
        } catch (IOException e) {
            throw Failure.of(neighbour.resolveSibling(name), "read", e);
        }
    }

    private Optional<byte[]> readInPackage(InputClass input, String name) {
        String className = input.file().internalName();
        return read(className.substring(0, className.lastIndexOf('/') + 1) + name);
    }

    private Optional<ClassFile> readDependency(String name) {
        return read(name).map(bytes -> InputClass.of(bytes, name, null).file());
    }

    private Optional<byte[]> read(String name) {
        try (InputStream stream = resources.getResourceAsStream(name)) {
            return stream == null ? Optional.empty() : Optional.of(stream.readAllBytes());
        } catch (IOException e) {
            throw Failure.of(name, "read", e);
        }
    }

    private static URL url(Path path) {
        try {
            return path.toUri().toURL();
        } catch (MalformedURLException e) {
            throw Failure.of(path, "read", e);
        }
    }

    @Override
    public void close() {
        try {
            resources.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
