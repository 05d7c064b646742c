package dev.lanewise.driver.input;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;

/** A command cannot go on, through no fault of Lanewise's. The user sees only the message. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Failure(String message) {
        super(message);
    }

    /** A problem with a file, or with an entry of a jar. */
    public static Failure of(Object file, String cause) {
        return new Failure(file + ": " + cause);
    }

    public static Failure of(Object file, String attempt, IOException cause) {
        String reason =
                switch (cause) {
                    case NoSuchFileException _ -> "no such file or folder";
                    case AccessDeniedException _ -> "permission denied";
                    case FileSystemLoopException e -> e.getFile() + " links to a folder above it";
                    case FileSystemException e when e.getReason() != null -> e.getReason();
                    default -> String.valueOf(cause.getMessage());
                };
        return of(file, "cannot " + attempt + ": " + reason);
    }
}
