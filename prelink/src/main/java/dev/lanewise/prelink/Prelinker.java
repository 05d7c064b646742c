package dev.lanewise.prelink;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * Makes a jar start quickly. The JVM links a lambda, a pattern switch or a record's {@code equals}
 * by generating classes when it first runs, at about a millisecond each, and one compilation meets
 * hundreds of them. This step does that work at build time, and stores the jar uncompressed.
 */
public final class Prelinker {
    /** Fixed, so that the build is reproducible. */
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private Prelinker() {}

    /** Rewrites the named jars in place. */
    public static void main(String[] jars) throws IOException {
        for (String name : jars) {
            Path jar = Path.of(name);
            write(link(read(jar)), jar);
        }
    }

    /** Takes and returns a jar's entries by name. */
    static Map<String, byte[]> link(Map<String, byte[]> entries) {
        Map<String, byte[]> linked = new LinkedHashMap<>(entries);
        Lambdas lambdas = new Lambdas();
        linked.replaceAll(
                (name, bytes) -> name.endsWith(".class") ? Host.link(bytes, lambdas) : bytes);
        for (LambdaClass shared : lambdas.classes()) {
            linked.put(shared.type().getInternalName() + ".class", shared.write());
        }
        return linked;
    }

    static Map<String, byte[]> read(Path jar) throws IOException {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        try (ZipInputStream in = new ZipInputStream(Files.newInputStream(jar))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                entries.put(entry.getName(), in.readAllBytes());
            }
        }
        return entries;
    }

    static void write(Map<String, byte[]> entries, Path jar) throws IOException {
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            for (Map.Entry<String, byte[]> file : entries.entrySet()) {
                CRC32 checksum = new CRC32();
                checksum.update(file.getValue());
                ZipEntry entry = new ZipEntry(file.getKey());
                entry.setMethod(ZipEntry.STORED);
                entry.setSize(file.getValue().length);
                entry.setCrc(checksum.getValue());
                entry.setTimeLocal(ENTRY_TIME);
                out.putNextEntry(entry);
                out.write(file.getValue());
            }
        }
    }
}
