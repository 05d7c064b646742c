package dev.lanewise.driver.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** A command cannot go on, through no fault of Lanewise's. The user sees only the message. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure(String message) {
        super(message);
    }

    /** A problem with a file, or with an entry of a jar. */
    static Failure of(Object file, String cause) {
        return new Failure(file + ": " + cause);
    }

    static Failure of(Object file, String attempt, IOException cause) {
        String reason =
                switch (cause) {
                    case NoSuchFileException _ -> "no such file or folder";
                    case AccessDeniedException _ -> "permission denied";
                    case FileSystemException e when e.getReason() != null -> e.getReason();
                    default -> String.valueOf(cause.getMessage());
                };
        return of(file, "cannot " + attempt + ": " + reason);
    }
}
