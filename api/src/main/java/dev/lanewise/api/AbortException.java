package dev.lanewise.api;

/** The function behind a handle has reached Java's {@code throw} or LLVM's {@code unreachable}. */
public final class AbortException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The source line, or 0 if unknown. */
    private final int line;

    public AbortException(int line) {
        super("the compiled function gives up" + (line > 0 ? " at line " + line : ""));
        this.line = line;
    }

    /** The source line, or 0 if unknown. */
    public int line() {
        return line;
    }
}
