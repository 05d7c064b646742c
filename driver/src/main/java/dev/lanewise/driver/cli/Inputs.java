package dev.lanewise.driver.cli;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Reads the files that a command names. */
final class Inputs {
    private static final String METADATA = "META-INF";

    /** The kinds of input. */
    enum Kind {
        FOLDER,
        JAR,
        CLASS,
        JAVA,
        LLVM_IR;

        static Kind of(Path input) {
            BasicFileAttributes attributes;
            try {
                attributes = Files.readAttributes(input, BasicFileAttributes.class);
            } catch (IOException e) {
                throw Failure.of(input, "read", e);
            }
            if (attributes.isDirectory()) {
                return FOLDER;
            }
            if (attributes.isRegularFile() && attributes.size() == 0) {
                throw Failure.of(input, "the file is empty");
            }
            return switch (extension(input.toString())) {
                case "jar", "zip" -> JAR;
                case "class" -> CLASS;
                case "java" -> JAVA;
                case "ll" -> LLVM_IR;
                default ->
                        throw Failure.of(
                                input,
                                "not a jar, a folder of classes, a .class, a .java or a .ll file");
            };
        }

        boolean holdsPackages() {
            return this == FOLDER || this == JAR;
        }
    }

    private Inputs() {}

    /** Sources are compiled together, against the class path and the other inputs. */
    static Program read(List<Path> inputs, String classPath) {
        List<Path> searchPath = new ArrayList<>();
        List<Path> sources = new ArrayList<>();
        List<IrFile> irFiles = new ArrayList<>();
        List<InputClass> classes = new ArrayList<>();
        for (Path input : inputs) {
            Kind kind = Kind.of(input);
            int before = classes.size();
            switch (kind) {
                case FOLDER -> readFolder(input, classes);
                case JAR -> readJar(input, classes);
                case CLASS -> classes.add(readClass(input));
                case JAVA -> sources.add(input);
                case LLVM_IR -> irFiles.add(new IrFile(input));
            }
            if (kind.holdsPackages()) {
                if (classes.size() == before) {
                    throw Failure.of(input, "holds no class file");
                }
                searchPath.add(input);
            }
        }
        searchPath.addAll(expand(classPath));
        if (!sources.isEmpty()) {
            classes.addAll(0, JavaSources.compile(sources, searchPath));
        }
        return new Program(classes, irFiles, searchPath);
    }

    private static InputClass readClass(Path file) {
        try {
            return InputClass.of(Files.readAllBytes(file), file.toString(), file);
        } catch (IOException e) {
            throw Failure.of(file, "read", e);
        }
    }

    private static void readFolder(Path folder, List<InputClass> classes) {
        for (Path file : filesIn(folder, Integer.MAX_VALUE, "class")) {
            if (!file.startsWith(folder.resolve(METADATA))) {
                classes.add(readClass(file));
            }
        }
    }

    /** Of a multi-release jar, takes the classes that this JVM would load. */
    private static void readJar(Path path, List<InputClass> classes) {
        try (JarFile jar =
                new JarFile(path.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
            for (JarEntry entry : jar.versionedStream().toList()) {
                String name = entry.getName();
                if (name.endsWith(".class") && !name.startsWith(METADATA + "/")) {
                    try (InputStream bytes = jar.getInputStream(entry)) {
                        String origin = path + "!/" + entry.getRealName();
                        classes.add(InputClass.of(bytes.readAllBytes(), origin, null));
                    }
                }
            }
        } catch (ZipException e) {
            throw Failure.of(path, "not a jar, or a damaged one (" + e.getMessage() + ")");
        } catch (IOException e) {
            throw Failure.of(path, "read", e);
        }
    }

    /** As for {@code java}, an entry that ends in {@code *} stands for a folder's jars. */
    private static List<Path> expand(String classPath) {
        List<Path> entries = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            if (entry.equals("*") || entry.endsWith(File.separator + "*")) {
                entries.addAll(filesIn(Path.of(entry.substring(0, entry.length() - 1)), 1, "jar"));
            } else if (!entry.isEmpty()) {
                if (!Kind.of(Path.of(entry)).holdsPackages()) {
                    throw Failure.of(entry, "a class path holds only jars and folders");
                }
                entries.add(Path.of(entry));
            }
        }
        return entries;
    }

    private static List<Path> filesIn(Path folder, int depth, String extension) {
        try (Stream<Path> files = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(file -> extension(file.toString()).equals(extension))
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

    private static String extension(String name) {
        return name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    }
}
