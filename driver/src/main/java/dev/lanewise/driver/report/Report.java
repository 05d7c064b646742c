package dev.lanewise.driver.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** What became of a program's loops on one target, as the agent and {@code explain} write it. */
public record Report(String target, List<LoopReport> loops) {
    /** The report as JSON in ASCII, one loop a line, ending in a line break. */
    public String toJson() {
        String entries = loops.stream().map(loop -> "\n  " + toJson(loop)).collect(joining(","));
        return "{\"target\": " + quote(target) + ", \"loops\": [" + entries + "]}\n";
    }

    private static String toJson(LoopReport loop) {
        Members json =
                new Members()
                        .text("class", loop.className())
                        .text("method", loop.method())
                        .number("line", loop.line())
                        .text("status", loop.verdict().status());
        switch (loop.verdict()) {
            case Verdict.Vectorized(
                            var choice,
                            double speedup,
                            var assumptions,
                            long compileNanos) ->
                    json.text("vf", choice.lanes().toString())
                            .number("uf", choice.unroll())
                            .word("tail", choice.tail())
                            .fraction("speedup", speedup)
                            .number("compileNanos", compileNanos)
                            .texts("assumptions", assumptions);
            case Verdict.Scalar(var refusal) ->
                    json.text("reason", loop.reason(refusal))
                            .word("kind", refusal.kind())
                            .number("reasonLine", refusal.line());
            case Verdict.Failed(Throwable cause) -> json.text("reason", describe(cause));
            case Verdict.Cold() -> {}
        }
        loop.nativeCalls().ifPresent(calls -> json.number("nativeCalls", calls));
        return json.members.toString();
    }

    /** A bug and where it was noticed, in one line. */
    public static String describe(Throwable cause) {
        StackTraceElement[] trace = cause.getStackTrace();
        return trace.length == 0 ? cause.toString() : cause + " at " + trace[0];
    }

    /** Escapes all but printable ASCII, since a name in a class file may be half a code point. */
    private static String quote(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                json.append('\\').append(c);
            } else if (c < ' ' || c > '~') {
                json.append("\\u%04x".formatted((int) c));
            } else {
                json.append(c);
            }
        }
        return json.append('"').toString();
    }

    private static final class Members {
        final StringJoiner members = new StringJoiner(", ", "{", "}");

        Members text(String name, String value) {
            return add(name, quote(value));
        }

        /** Leaves an empty list out. */
        Members texts(String name, List<String> values) {
            String array = values.stream().map(Report::quote).collect(joining(", ", "[", "]"));
            return values.isEmpty() ? this : add(name, array);
        }

        Members word(String name, Enum<?> value) {
            return text(name, value.name().toLowerCase(Locale.ROOT).replace('_', '-'));
        }

        Members number(String name, long value) {
            return add(name, Long.toString(value));
        }

        Members fraction(String name, double value) {
            return add(
                    name,
                    Double.isFinite(value) ? String.format(Locale.ROOT, "%.2f", value) : "null");
        }

        private Members add(String name, String json) {
            members.add(quote(name) + ": " + json);
            return this;
        }
    }
}
