package dev.lanewise.driver.report;

import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;

/** Writes a JSON object, in ASCII. */
final class Json {
    private final StringJoiner members = new StringJoiner(", ", "{", "}");

    Json text(String name, String value) {
        return add(name, quote(value));
    }

    /** Leaves an empty list out. */
    Json texts(String name, List<String> values) {
        return array(name, values, Json::quote);
    }

    /** Leaves an empty list out. */
    <T> Json objects(String name, List<T> values, Function<T, Json> describe) {
        return array(name, values, describe.andThen(Json::toString));
    }

    Json object(String name, Json value) {
        return add(name, value.toString());
    }

    Json word(String name, Enum<?> value) {
        return text(name, word(value));
    }

    Json flag(String name, boolean value) {
        return add(name, Boolean.toString(value));
    }

    Json number(String name, long value) {
        return add(name, Long.toString(value));
    }

    Json fraction(String name, double value) {
        return fraction(name, value, 2);
    }

    Json fraction(String name, double value, int decimals) {
        String digits = String.format(Locale.ROOT, "%." + decimals + "f", value);
        return add(name, Double.isFinite(value) ? digits : "null");
    }

    /** Leaves an empty list out. */
    <T> Json array(String name, List<T> values, Function<T, String> json) {
        return values.isEmpty()
                ? this
                : add(name, values.stream().map(json).collect(joining(", ", "[", "]")));
    }

    private Json add(String name, String json) {
        members.add(quote(name) + ": " + json);
        return this;
    }

    static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Escapes all but printable ASCII, since a name in a class file may be half a code point. */
    static String quote(String text) {
        StringBuilder json = new StringBuilder(text.length() + 2).append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                json.append('\\').append(c);
            } else if (c < ' ' || c > '~') {
                json.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                json.append(c);
            }
        }
        return json.append('"').toString();
    }

    @Override
    public String toString() {
        return members.toString();
    }
}
