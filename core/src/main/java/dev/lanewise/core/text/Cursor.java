package dev.lanewise.core.text;

import dev.lanewise.core.text.Token.Kind;
import java.util.List;
import java.util.function.Supplier;

/** A place in a list of tokens. Parts of a file are read out of order, so it can jump. */
final class Cursor {
    /** Types and constants are read by recursion, which this bounds. */
    private static final int DEEPEST_NESTING = 64;

    private final List<Token> tokens;
    private int position;
    private int depth;

    Cursor(String text) {
        tokens = Lexer.tokens(text);
    }

    int position() {
        return position;
    }

    void seek(int to) {
        position = to;
    }

    /** Reads at another place, and comes back. */
    <T> T at(int elsewhere, Supplier<T> read) {
        int resume = position;
        position = elsewhere;
        T result = read.get();
        position = resume;
        return result;
    }

    /** Reads something that may contain its like. */
    <T> T nested(Supplier<T> read) {
        if (++depth > DEEPEST_NESTING) {
            throw peek().error(
                            "a type or constant is nested more than " + DEEPEST_NESTING + " deep");
        }
        T result = read.get();
        depth--;
        return result;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(position + ahead, tokens.size() - 1));
    }

    boolean sees(Kind kind) {
        return peek().kind() == kind;
    }

    /** Fails at the end of the file, so no loop that takes tokens runs for ever. */
    Token next() {
        if (sees(Kind.END)) {
            throw peek().error("the file ends too soon");
        }
        return tokens.get(position++);
    }

    Token next(Kind kind, String what) {
        if (!sees(kind)) {
            throw peek().expected(what);
        }
        return next();
    }

    boolean accept(String spelling) {
        boolean found = peek().is(spelling);
        position += found ? 1 : 0;
        return found;
    }

    void expect(String spelling) {
        if (!accept(spelling)) {
            throw peek().expected("`" + spelling + "`");
        }
    }

    /** A size or an index. */
    long count() {
        Token token = peek();
        if (token.kind() == Kind.NUMBER && token.text().matches("[0-9]{1,18}")) {
            return Long.parseLong(next().text());
        }
        throw token.expected("a count");
    }

    /** Reads items with commas between them, and then the closing bracket. */
    void list(String closing, Runnable item) {
        if (!accept(closing)) {
            do {
                item.run();
            } while (accept(","));
            expect(closing);
        }
    }

    /** Skips one token, or all from an opening bracket to its partner. */
    void skipBalanced() {
        Token first = peek();
        int open = 0;
        do {
            if (open > 0 && sees(Kind.END)) {
                throw first.error(first + " is never closed");
            }
            Token token = next();
            if (token.kind() == Kind.PUNCTUATION) {
                open += "([{".contains(token.text()) ? 1 : ")]}".contains(token.text()) ? -1 : 0;
            }
        } while (open > 0);
    }

    /** Skips to the next line that does not start within brackets. */
    void skipLine() {
        while (!peek().startsLine() && !sees(Kind.END)) {
            skipBalanced();
        }
    }

    /** Skips a reference to metadata, or a node that is spelled out. */
    void skipMetadata() {
        Token head = next(Kind.METADATA, "metadata");
        if (head.text().isEmpty() || peek().is("(")) {
            skipBalanced();
        }
    }
}
