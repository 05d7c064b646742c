package dev.lanewise.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrModule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A function {@code i64 t_name(ptr a, ptr b, ptr out, i64 n)} of a test file, and what the comments
 * above it say.
 *
 * @param refusal from {@code ; expect: scalar, TEXT}; empty for {@code ; expect: vectorized}
 * @param bytes from {@code ; bytes: 4 4 4}: the size of each array, in multiples of {@code n}
 * @param mayOverlap false after {@code ; overlap: never}
 * @param scales false after {@code ; lanes: fixed}
 */
record IrCase(
        String name, String refusal, List<Integer> bytes, boolean mayOverlap, boolean scales) {
    static final List<String> FILES = List.of("inductions", "reductions", "memory", "calls");

    private static final Pattern DEFINITION = Pattern.compile("((?:;.*\n)+)define i64 @(t_\\w+)");

    static String resource(String name) {
        try (InputStream in = IrCase.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<IrCase> in(String text) {
        return DEFINITION.matcher(text).results().map(it -> of(it.group(2), it.group(1))).toList();
    }

    static Function function(IrModule module, String name) {
        return module.definitions().stream()
                .map(IrModule.Definition::function)
                .filter(it -> it.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static IrCase of(String name, String comments) {
        return new IrCase(
                name,
                note(comments, "expect: scalar, ").orElse(""),
                Stream.of(note(comments, "bytes: ").orElse("4 4 4").split(" "))
                        .map(Integer::valueOf)
                        .toList(),
                note(comments, "overlap: never").isEmpty(),
                note(comments, "lanes: fixed").isEmpty());
    }

    private static Optional<String> note(String comments, String key) {
        return comments.lines()
                .filter(it -> it.startsWith("; " + key))
                .map(it -> it.substring(key.length() + 2))
                .findFirst();
    }
}
