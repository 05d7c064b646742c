package dev.lanewise.core.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.core.text.Token.Kind;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Cuts text into tokens. */
final class Lexer {
    private static final String PUNCTUATION = "()[]{}<>,=*|:";
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    private final String text;
    private final List<Token> tokens = new ArrayList<>();
    private int at;
    private int line = 1;
    private int lineStart;
    private int start;

    private Lexer(String text) {
        this.text = text;
    }

    /** The last token is {@link Kind#END}. */
    static List<Token> tokens(String text) {
        Lexer lexer = new Lexer(text);
        while (lexer.skipSpace()) {
            lexer.readToken();
        }
        lexer.add(Kind.END, "", false);
        return lexer.tokens;
    }

    private char peek() {
        return at < text.length() ? text.charAt(at) : '\n';
    }

    private boolean atLineEnd() {
        return peek() == '\n' || peek() == '\r';
    }

    /** Returns whether a token follows. */
    private boolean skipSpace() {
        boolean inComment = false;
        for (; at < text.length(); at++) {
            char c = peek();
            if (atLineEnd()) {
                line += text.startsWith("\r\n", at) ? 0 : 1;
                lineStart = at + 1;
                inComment = false;
            } else if (c == ';') {
                inComment = true;
            } else if (!inComment && c != ' ' && c != '\t' && (c != BYTE_ORDER_MARK || at > 0)) {
                break;
            }
        }
        start = at;
        return at < text.length();
    }

    private void readToken() {
        char c = peek();
        switch (c) {
            case '%' -> readName(Kind.LOCAL);
            case '@' -> readName(Kind.GLOBAL);
            case '$' -> readName(Kind.COMDAT);
            case '#' -> readName(Kind.GROUP);
            case '!' -> {
                at++;
                add(Kind.METADATA, readBare(), false);
            }
            case '"' -> {
                byte[] bytes = readQuoted();
                if (skipColon()) {
                    add(Kind.LABEL, name(bytes), false);
                } else {
                    add(Kind.STRING, new String(bytes, ISO_8859_1), false);
                }
            }
            default -> {
                if (PUNCTUATION.indexOf(c) >= 0) {
                    at++;
                    add(Kind.PUNCTUATION, Character.toString(c), false);
                } else {
                    readWord();
                }
            }
        }
    }

    private void readName(Kind kind) {
        at++;
        if (peek() == '"') {
            add(kind, name(readQuoted()), false);
            return;
        }
        String name = readBare();
        if (name.isEmpty()) {
            throw error("expected a name after `" + kind.sigil + "`");
        }
        add(kind, name, isDigits(name));
    }

    private void readWord() {
        String word = readBare();
        if (word.isEmpty()) {
            throw error("unexpected character U+%04X".formatted(text.codePointAt(at)));
        }
        boolean isNumber = word.charAt(0) == '-' || isDigits(word.substring(0, 1));
        if (isNumber && peek() == '+') {
            at++;
            word += "+" + readBare();
        }
        if (skipColon()) {
            add(Kind.LABEL, word, isDigits(word));
        } else {
            add(isNumber ? Kind.NUMBER : Kind.WORD, word, false);
        }
    }

    private boolean skipColon() {
        boolean found = peek() == ':';
        at += found ? 1 : 0;
        return found;
    }

    private String readBare() {
        int from = at;
        while (Character.isLetterOrDigit(peek()) || "-$._".indexOf(peek()) >= 0) {
            at++;
        }
        return text.substring(from, at);
    }

    private byte[] readQuoted() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (at++; peek() != '"'; ) {
            if (atLineEnd()) {
                throw error("the string has no closing quote");
            }
            if (peek() == '\\' && isHexDigit(at + 1) && isHexDigit(at + 2)) {
                bytes.write(HexFormat.fromHexDigits(text, at + 1, at + 3));
                at += 3;
            } else {
                int point = text.codePointAt(at);
                bytes.writeBytes(Character.toString(point).getBytes(UTF_8));
                at += text.startsWith("\\\\", at) ? 2 : Character.charCount(point);
            }
        }
        at++;
        return bytes.toByteArray();
    }

    private String name(byte[] bytes) {
        String name = new String(bytes, UTF_8);
        if (name.isEmpty() || name.contains("\0") || !Arrays.equals(name.getBytes(UTF_8), bytes)) {
            throw error("a name must be UTF-8 text that is not empty and has no zero byte");
        }
        return name;
    }

    private boolean isHexDigit(int index) {
        return index < text.length() && HexFormat.isHexDigit(text.charAt(index));
    }

    private static boolean isDigits(String word) {
        return word.chars().allMatch(c -> c >= '0' && c <= '9');
    }

    private void add(Kind kind, String word, boolean numbered) {
        boolean startsLine = tokens.isEmpty() || tokens.getLast().line() != line;
        tokens.add(new Token(kind, word, numbered, line, start - lineStart + 1, startsLine));
    }

    private IrSyntaxException error(String problem) {
        return new IrSyntaxException(line, start - lineStart + 1, problem);
    }
}
