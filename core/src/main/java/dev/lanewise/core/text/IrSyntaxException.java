package dev.lanewise.core.text;

/** Text that is not LLVM IR, or is outside the subset that Lanewise reads. */
public final class IrSyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int line;
    private final int column;

    IrSyntaxException(int line, int column, String problem) {
        super(line + ":" + column + ": " + problem);
        this.line = line;
        this.column = column;
    }

    /** Counted from 1, as is the column. */
    public int line() {
        return line;
    }

    public int column() {
        return column;
    }
}
