package dev.lanewise.driver.aot;

import dev.lanewise.driver.input.Archive;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Copies a jar with changes. Its entries keep their order, times, modes and storage methods. */
final class JarWriter {
    /** Fixed, and without a zone, so that the output depends on the input alone. */
    private static final LocalDateTime NEW_ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private JarWriter() {}

    /** A change that replaces no entry goes to the end. */
    static void write(Archive input, SortedMap<String, byte[]> changes, OutputStream stream)
            throws IOException {
        SortedMap<String, byte[]> pending = new TreeMap<>(changes);
        try (ZipOutputStream out = new ZipOutputStream(stream)) {
            input.comment().ifPresent(out::setComment);
            for (JarEntry entry : input.entries()) {
                byte[] replacement = pending.remove(entry.getName());
                if (replacement != null) {
                    put(new ZipEntry(entry), replacement, out);
                } else {
                    out.putNextEntry(new ZipEntry(entry));
                    input.copy(entry, out);
                }
            }
            for (Map.Entry<String, byte[]> added : pending.entrySet()) {
                ZipEntry entry = new ZipEntry(added.getKey());
                entry.setTimeLocal(NEW_ENTRY_TIME);
                put(entry, added.getValue(), out);
            }
        }
    }

    private static void put(ZipEntry entry, byte[] contents, ZipOutputStream out)
            throws IOException {
        if (entry.getMethod() == ZipEntry.STORED) {
            CRC32 checksum = new CRC32();
            checksum.update(contents);
            entry.setCrc(checksum.getValue());
            entry.setSize(contents.length);
            entry.setCompressedSize(contents.length);
        }
        out.putNextEntry(entry);
        out.write(contents);
    }
}
