package dev.lanewise.maven;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.maven.plugin.MojoFailureException;

/**
 * A project's classes, which are rewritten in place. Two jars in the work folder have them as they
 * were before and after the last run. So each run first undoes that one, in the files that the
 * compiler has not replaced since, and then sees all the classes as they were compiled.
 */
final class ClassFolder {
    /** In the name of each class that Lanewise adds beside one of the project's. */
    private static final String HOLDER_MARK = "$$Lanewise";

    private final Path folder;
    private final Path work;

    ClassFolder(Path folder, Path work) {
        this.folder = folder;
        this.work = work;
    }

    Path before() {
        return work.resolve("before.jar");
    }

    Path after() {
        return work.resolve("after.jar");
    }

    /** Undoes {@link #apply}, also one that was cut short. */
    void restore() throws IOException, MojoFailureException {
        if (!Files.exists(after())) {
            return;
        }
        Map<String, byte[]> originals = read(before());
        SortedMap<String, byte[]> changes = changesFrom(originals);
        for (Map.Entry<String, byte[]> change : changes.entrySet()) {
            Path file = folder.resolve(change.getKey());
            byte[] original = originals.get(change.getKey());
            if (original != null && Files.exists(file)) {
                restore(file, change.getValue(), original);
            }
        }
        for (String name : changes.keySet()) {
            if (!originals.containsKey(name)) {
                delete(folder.resolve(name));
            }
        }
        Files.delete(after());
    }

    private void restore(Path file, byte[] written, byte[] original)
            throws IOException, MojoFailureException {
        byte[] found = Files.readAllBytes(file);
        if (Arrays.equals(found, written)) {
            write(file, original);
        } else if (!Arrays.equals(found, original)
                && new String(found, ISO_8859_1).contains(HOLDER_MARK)) {
            throw new MojoFailureException(
                    "Another tool has changed "
                            + file
                            + " since it was optimized. Run `mvn clean`, and let Lanewise come"
                            + " after every other tool that rewrites classes.");
        }
    }

    /** Also deletes the folders that it leaves empty. */
    private void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
        File parent = file.toFile().getParentFile();
        while (!parent.toPath().equals(folder) && parent.delete()) {
            parent = parent.getParentFile();
        }
    }

    /** Writes {@link #before}. It takes along the runtime of any library that was unpacked here. */
    void pack() throws IOException {
        Files.createDirectories(work);
        try (Stream<Path> files = Files.walk(folder);
                var jar =
                        new ZipOutputStream(
                                new BufferedOutputStream(Files.newOutputStream(before())))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
                if (name.endsWith(".class") || name.startsWith("dev/lanewise/")) {
                    jar.putNextEntry(new ZipEntry(name));
                    Files.copy(file, jar);
                }
            }
        }
    }

    /** Writes the files in which {@link #after} differs. */
    void apply() throws IOException {
        for (Map.Entry<String, byte[]> change : changesFrom(read(before())).entrySet()) {
            write(folder.resolve(change.getKey()), change.getValue());
        }
    }

    private SortedMap<String, byte[]> changesFrom(Map<String, byte[]> originals)
            throws IOException {
        SortedMap<String, byte[]> changes = read(after());
        changes.entrySet().removeIf(it -> Arrays.equals(it.getValue(), originals.get(it.getKey())));
        return changes;
    }

    /** A file keeps its time, by which the compiler tells whether its source is newer. */
    private void write(Path file, byte[] contents) throws IOException {
        Path draft = Files.write(folder.resolve(".lanewise-draft"), contents);
        if (Files.exists(file)) {
            Files.setLastModifiedTime(draft, Files.getLastModifiedTime(file));
        }
        Files.createDirectories(file.getParent());
        Files.move(draft, file, ATOMIC_MOVE);
    }

    private static SortedMap<String, byte[]> read(Path jar) throws IOException {
        SortedMap<String, byte[]> entries = new TreeMap<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                entries.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
            }
        }
        return entries;
    }
}
