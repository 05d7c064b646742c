package dev.lanewise.driver.input;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.ClassPathLinkage;
import dev.lanewise.core.bytecode.Linkage;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The classes to examine, and the path on which the rest are found. No class is ever loaded.
 * Several threads may use it.
 */
public final class Program implements AutoCloseable {
    private final SortedMap<String, InputClass> classes = new TreeMap<>();
    private final Map<String, Optional<ClassFile>> found = new ConcurrentHashMap<>();
    private final Map<String, List<String>> directSubtypes = new HashMap<>();
    private final List<Path> searchPath;
    private final URLClassLoader resources;

    /** Of two classes with one name the first counts, as on a class path. */
    private Program(List<InputClass> inputs, List<Path> searchPath) {
        this.searchPath = List.copyOf(searchPath);
        inputs.forEach(input -> classes.putIfAbsent(input.file().internalName(), input));
        for (InputClass input : classes.values()) {
            String name = input.file().internalName();
            found.put(name, Optional.of(input.file()));
            for (String parent : input.file().directSupertypes()) {
                directSubtypes.computeIfAbsent(parent, _ -> new ArrayList<>()).add(name);
            }
        }
        URL[] urls = searchPath.stream().map(Program::url).toArray(URL[]::new);
        resources = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
    }

    /**
     * Reads jars, folders and class files, and compiles sources against them and the class path.
     *
     * @throws Failure if a file is missing, damaged or too large
     */
    public static Program read(List<Path> inputs, List<Path> classPath) {
        List<Path> searchPath = new ArrayList<>();
        List<Path> sources = new ArrayList<>();
        ClassCollector collector = new ClassCollector();
        for (Path input : inputs) {
            InputKind kind = InputKind.of(input);
            switch (kind) {
                case FOLDER -> collector.addFolder(input);
                case JAR -> collector.addJar(input);
                case CLASS -> collector.addClass(input);
                case JAVA -> sources.add(input);
                case LLVM_IR -> throw Failure.of(input, "LLVM IR holds no class");
            }
            if (kind.holdsPackages()) {
                searchPath.add(input);
            }
        }
        classPath.forEach(Program::requirePackages);
        searchPath.addAll(classPath);
        List<InputClass> classes = new ArrayList<>(collector.classes());
        if (!sources.isEmpty()) {
            classes.addAll(0, JavaSources.compile(sources, searchPath));
        }
        return new Program(classes, searchPath);
    }

    /** As for {@code java}, an entry that ends in {@code *} stands for a folder's jars. */
    public static List<Path> parsePath(String path) {
        List<Path> entries = new ArrayList<>();
        for (String entry : path.split(File.pathSeparator, -1)) {
            if (entry.equals("*") || entry.endsWith(File.separator + "*")) {
                Path folder = Path.of(entry.substring(0, entry.length() - 1));
                entries.addAll(ClassCollector.filesIn(folder, 1, "jar"));
            } else if (!entry.isEmpty()) {
                entries.add(Path.of(entry));
            }
        }
        return entries;
    }

    /** A class loader would pass over a damaged jar in silence. */
    static void requirePackages(Path entry) {
        switch (InputKind.of(entry)) {
            case FOLDER -> {}
            case JAR -> new Archive(entry).close();
            case CLASS, JAVA, LLVM_IR ->
                    throw Failure.of(entry, "a search path holds only jars and folders");
        }
    }

    /** The classes that the user gave, by name. */
    public List<InputClass> classes() {
        return List.copyOf(classes.values());
    }

    /** The jars and folders among the inputs, and then the class path. */
    public List<Path> searchPath() {
        return searchPath;
    }

    public Linkage linkage() {
        return new ClassPathLinkage(this::find, this::subtypes);
    }

    /** A class of the inputs, the class path or the JDK, by its name with slashes. */
    public Optional<ClassFile> find(String internalName) {
        return found.computeIfAbsent(internalName, this::readDependency);
    }

    /** The inputs that extend or implement a type, by way of other inputs if at all. */
    private List<String> subtypes(String type) {
        return Graphs.reversePostorder(type, it -> directSubtypes.getOrDefault(it, List.of()));
    }

    private Optional<ClassFile> readDependency(String internalName) {
        String name = internalName + ".class";
        try (InputStream stream = resources.getResourceAsStream(name)) {
            return stream == null
                    ? Optional.empty()
                    : Optional.of(InputClass.of(Contents.of(stream, name), name, null).file());
        } catch (IOException e) {
            throw Failure.of(resources.getResource(name), "read", e);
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
