package dev.lanewise.driver.cli;

import dev.lanewise.driver.input.Failure;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Stdout, whose errors end the command even through a {@code PrintWriter}. */
final class StandardOutput extends OutputStream {
    /** The reader has seen enough, as {@code head} does. */
    static final class ClosedPipe extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static final int FILE_TYPE = 0xF000;
    private static final int PIPE = 0x1000;
    private static final int SOCKET = 0xC000;

    private final OutputStream stream = new FileOutputStream(FileDescriptor.out);

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
        try {
            stream.write(bytes, start, length);
        } catch (IOException e) {
            throw isPipe() ? new ClosedPipe() : Failure.of("stdout", "write", e);
        }
    }

    /** The exception has only the system's message, which is in the user's language. */
    private static boolean isPipe() {
        try {
            int type = (int) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_TYPE;
            return type == PIPE || type == SOCKET;
        } catch (IOException | UnsupportedOperationException unknown) {
            return false;
        }
    }
}
