package dev.lanewise.core.text;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps text from the input from steering a terminal, breaking a line or hiding its neighbours. */
public final class Printable {
    static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}&&[^\\t]]");

    private Printable() {}

    /** Spells each such character as in a Java string. */
    public static String of(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(it -> Matcher.quoteReplacement(spell(it.group())));
    }

    private static String spell(String character) {
        StringBuilder escapes = new StringBuilder();
        character
                .chars()
                .forEach(c -> escapes.append("\\u" + HexFormat.of().toHexDigits((char) c)));
        return escapes.toString();
    }
}
