package dev.lanewise.driver.report;

import java.util.List;

/** What became of a program's loops on one target, as the agent and {@code explain} write it. */
public record Report(String target, List<LoopReport> loops) {
    /** The report as JSON in ASCII, one loop a line, ending in a line break. */
    public String toJson() {
        StringBuilder text = new StringBuilder();
        JsonFormat format = new JsonFormat(target, text::append);
        loops.forEach(format::write);
        format.finish();
        return text.toString();
    }

    static Json toJson(LoopReport loop) {
        Json json =
                new Json()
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
        return json;
    }

    /** A bug and where it was noticed, in one line. */
    public static String describe(Throwable cause) {
        StackTraceElement[] trace = cause.getStackTrace();
        return trace.length == 0 ? cause.toString() : cause + " at " + trace[0];
    }
}
