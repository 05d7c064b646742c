package dev.lanewise.driver.input;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Objects;
import java.util.UUID;

/** Writes a file whole or not at all, so that a failed run leaves an older one as it was. */
public final class OutputFile {
    /** Writes the contents. It may also throw {@link UncheckedIOException} for the stream. */
    public interface Writing {
        void to(OutputStream stream) throws IOException;
    }

    private OutputFile() {}

    /** A file that cannot be written is a {@link Failure} before any writing starts. */
    public static void write(Path file, Writing writing) {
        try {
            if (!Files.exists(file)) {
                replace(file, writing);
            } else if (Files.isRegularFile(file)) {
                file.getFileSystem().provider().checkAccess(file, AccessMode.WRITE);
                replace(file.toRealPath(), writing);
            } else {
                // A device or a pipe has no contents to lose, and must not be replaced.
                fill(Files.newOutputStream(file), writing);
            }
        } catch (IOException e) {
            throw Failure.of(file, "write", e);
        } catch (UncheckedIOException e) {
            throw Failure.of(file, "write", Objects.requireNonNull(e.getCause()));
        }
    }

    private static void replace(Path file, Writing writing) throws IOException {
        Path draft = file.resolveSibling(".lanewise-" + UUID.randomUUID());
        draft.toFile().deleteOnExit();
        OutputStream stream = Files.newOutputStream(draft, CREATE_NEW);
        try (stream) {
            var permissions = Files.getFileAttributeView(file, PosixFileAttributeView.class);
            if (permissions != null && Files.exists(file)) {
                Files.setPosixFilePermissions(draft, permissions.readAttributes().permissions());
            }
            fill(stream, writing);
            Files.move(draft, file, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void fill(OutputStream file, Writing writing) throws IOException {
        try (OutputStream stream = new BufferedOutputStream(file)) {
            writing.to(stream);
        }
    }
}
