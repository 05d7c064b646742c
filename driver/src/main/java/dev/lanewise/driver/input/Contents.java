package dev.lanewise.driver.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a class or a text whole, up to a size that no real one reaches. */
public final class Contents {
    private static final int MOST_MEGABYTES = 32;

    private Contents() {}

    public static byte[] of(Path file) {
        try (InputStream stream = Files.newInputStream(file)) {
            return of(stream, file.toString());
        } catch (IOException e) {
            throw Failure.of(file, "read", e);
        }
    }

    /** Counts what arrives, since a jar may understate an entry's size. */
    static byte[] of(InputStream stream, String origin) throws IOException {
        byte[] bytes = stream.readNBytes(MOST_MEGABYTES << 20);
        if (stream.read() >= 0) {
            throw Failure.of(origin, "larger than the limit of " + MOST_MEGABYTES + " MB");
        }
        return bytes;
    }
}
