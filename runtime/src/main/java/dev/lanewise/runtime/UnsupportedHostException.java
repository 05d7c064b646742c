package dev.lanewise.runtime;

/** This JVM cannot run native code from Lanewise. The message says why, in the user's terms. */
public final class UnsupportedHostException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnsupportedHostException(String message) {
        super(message);
    }

    UnsupportedHostException(String message, Throwable cause) {
        super(message, cause);
    }
}
