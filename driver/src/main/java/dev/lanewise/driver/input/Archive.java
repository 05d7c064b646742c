package dev.lanewise.driver.input;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** A jar whose damage shows as a {@link Failure}. Several threads may read it. */
public final class Archive implements AutoCloseable {
    private final Path path;
    private final JarFile jar;

    public Archive(Path path) {
        this.path = path;
        try {
            jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ, Runtime.version());
        } catch (ZipException | EOFException e) {
            throw Failure.of(path, "not a jar, or a damaged one" + detailOf(e));
        } catch (IOException e) {
            throw Failure.of(path, "read", e);
        }
    }

    /** Of a multi-release jar, the classes that this JVM would load. */
    List<JarEntry> classes() {
        return jar.versionedStream()
                .filter(it -> it.getName().endsWith(".class"))
                .filter(it -> !it.getName().startsWith("META-INF/"))
                .toList();
    }

    /** Every entry under its own name, in the jar's order. */
    public List<JarEntry> entries() {
        return jar.stream().toList();
    }

    public Optional<String> comment() {
        return Optional.ofNullable(jar.getComment());
    }

    /** Copies an entry of any size. Only a failure to write is an {@link IOException}. */
    public void copy(JarEntry entry, OutputStream out) throws IOException {
        try (var stream = new CheckedInputStream(jar.getInputStream(entry), new CRC32())) {
            stream.transferTo(out);
            requireChecksum(stream.getChecksum(), entry);
        } catch (ZipException | EOFException e) {
            throw damaged(entry, e);
        }
    }

    private static void requireChecksum(Checksum actual, JarEntry entry) throws ZipException {
        if (actual.getValue() != entry.getCrc()) {
            throw new ZipException("wrong checksum");
        }
    }

    private Failure damaged(JarEntry entry, IOException cause) {
        return Failure.of(origin(entry), "the entry is damaged" + detailOf(cause));
    }

    private static String detailOf(IOException damage) {
        return " (" + Objects.requireNonNullElse(damage.getMessage(), "it ends too soon") + ")";
    }

    Optional<JarEntry> find(String name) {
        return Optional.ofNullable(jar.getJarEntry(name));
    }

    /** An entry's name in messages. */
    public String origin(JarEntry entry) {
        return path + "!/" + entry.getRealName();
    }

    /** The contents of a class or a text, within the limit of {@link Contents}. */
    public byte[] read(JarEntry entry) {
        try (InputStream stream = jar.getInputStream(entry)) {
            byte[] bytes = Contents.of(stream, origin(entry));
            CRC32 checksum = new CRC32();
            checksum.update(bytes);
            requireChecksum(checksum, entry);
            return bytes;
        } catch (ZipException | EOFException e) {
            throw damaged(entry, e);
        } catch (IOException e) {
            throw Failure.of(origin(entry), "read", e);
        }
    }

    @Override
    public void close() {
        try {
            jar.close();
        } catch (IOException e) {
            throw Failure.of(path, "close", e);
        }
    }
}
