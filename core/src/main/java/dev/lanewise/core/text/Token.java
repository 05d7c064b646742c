package dev.lanewise.core.text;

/**
 * A word of LLVM IR.
 *
 * @param text without sigil, quotes or colon; a string has one character for each byte
 * @param numbered whether it is a name that is a bare number, which differs from one in quotes
 */
record Token(Kind kind, String text, boolean numbered, int line, int column, boolean startsLine) {
    private static final int LONGEST_QUOTE = 60;

    enum Kind {
        WORD(""),
        NUMBER(""),
        STRING("\""),
        PUNCTUATION(""),
        LABEL(""),
        LOCAL("%"),
        GLOBAL("@"),
        METADATA("!"),
        GROUP("#"),
        COMDAT("$"),
        END("");

        final String sigil;

        Kind(String sigil) {
            this.sigil = sigil;
        }
    }

    /** Whether this is the given keyword or punctuation. */
    boolean is(String spelling) {
        return (kind == Kind.WORD || kind == Kind.PUNCTUATION) && text.equals(spelling);
    }

    /** What tells local names apart. */
    String key() {
        return numbered ? text : '"' + text;
    }

    /** The name that a value or a block keeps. */
    String sourceName() {
        return numbered ? "" : text;
    }

    IrSyntaxException error(String problem) {
        return new IrSyntaxException(line, column, problem);
    }

    IrSyntaxException expected(String what) {
        return error("expected " + what + ", but found " + this);
    }

    /** The error for a construct outside the subset, such as "the instruction". */
    IrSyntaxException unsupported(String construct) {
        return error(construct + " " + this + " is not supported");
    }

    @Override
    public String toString() {
        if (kind == Kind.END) {
            return "the end of the file";
        }
        String shown =
                text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        String closing = kind == Kind.STRING ? "\"" : kind == Kind.LABEL ? ":" : "";
        return "`" + kind.sigil + shown.replaceAll("\\p{Cntrl}", "?") + closing + "`";
    }
}
