package dev.lanewise.driver.cli;

import dev.lanewise.core.Refusal;
import dev.lanewise.driver.report.Report;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.transforms.Choice;
import java.util.EnumMap;
import java.util.Formatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** The text of {@code explain}: a paragraph for each loop, then a summary. */
final class Explanation {
    private final Formatter text = new Formatter(Locale.ROOT);

    private Explanation() {}

    static String of(
            List<Finding> findings, Function<Origin, List<String>> sources, String target) {
        Explanation explanation = new Explanation();
        Map<Origin, List<String>> lines = new HashMap<>();
        for (Finding finding : findings) {
            explanation.describe(finding, lines.computeIfAbsent(finding.owner(), sources));
        }
        explanation.summarize(findings, target);
        return explanation.text.toString();
    }

    private void describe(Finding finding, List<String> source) {
        int header = finding.report().line();
        Verdict verdict = finding.report().verdict();
        text.format("%s\n", finding.place());
        quote(source, header);
        switch (verdict) {
            case Verdict.Vectorized(var choice, double speedup, var assumptions, _) -> {
                text.format("  vectorized: %s\n", describe(choice));
                if (!assumptions.isEmpty()) {
                    text.format("  when: %s\n", String.join(" and ", assumptions));
                }
                text.format(
                        "  expected: %.1fx the speed of %s\n", speedup, finding.owner().rival());
            }
            case Verdict.Scalar(var refusal) -> {
                int line = refusal.line();
                boolean elsewhere = line > 0 && line != header;
                String[] causeAndHelp = finding.report().reason(refusal).split("; ", 2);
                if (elsewhere) {
                    quote(source, line);
                }
                text.format(
                        "  scalar: %s%s\n",
                        causeAndHelp[0], elsewhere ? " (line " + line + ")" : "");
                if (causeAndHelp.length > 1) {
                    text.format("  help: %s\n", causeAndHelp[1]);
                }
            }
            case Verdict.Failed(Throwable bug) ->
                    text.format(
                            "  error: a bug in Lanewise leaves it scalar: %s\n",
                            Report.describe(bug));
            case Verdict.Cold() -> throw new IllegalArgumentException("only the agent sees heat");
        }
        text.format("\n");
    }

    private void quote(List<String> source, int line) {
        if (line > 0 && line <= source.size()) {
            text.format("%6d | %s\n", line, source.get(line - 1).strip());
        }
    }

    private static String describe(Choice choice) {
        String tail =
                switch (choice.tail()) {
                    case EXPLICIT_LENGTH -> "no tail";
                    case SCALAR -> "a scalar tail";
                    case EPILOGUE -> "a tail of narrower vectors";
                    case MASKED -> "a masked tail";
                };
        return "%s lanes, %s per iteration, %s"
                .formatted(choice.lanes(), count(choice.unroll(), "vector"), tail);
    }

    private void summarize(List<Finding> findings, String target) {
        int candidates = 0;
        int vectorized = 0;
        int otherVectorized = 0;
        int errors = 0;
        Map<Refusal.Kind, Integer> reasons = new EnumMap<>(Refusal.Kind.class);
        for (Finding finding : findings) {
            candidates += finding.isCandidate() ? 1 : 0;
            switch (finding.report().verdict()) {
                case Verdict.Vectorized _ when finding.isCandidate() -> vectorized++;
                case Verdict.Vectorized _ -> otherVectorized++;
                case Verdict.Scalar(var refusal) when finding.isCandidate() ->
                        reasons.merge(refusal.kind(), 1, Integer::sum);
                case Verdict.Failed _ -> errors++;
                case Verdict.Scalar _, Verdict.Cold _ -> {}
            }
        }
        text.format("%s, compiled for %s.\n", count(findings.size(), "loop"), target);
        if (candidates > 0) {
            text.format(
                    "Vectorized %d of %s over primitive memory (%.1f%%)%s.\n",
                    vectorized,
                    count(candidates, "innermost loop"),
                    100.0 * vectorized / candidates,
                    otherVectorized > 0 ? ", and " + count(otherVectorized, "other") : "");
        } else if (!findings.isEmpty()) {
            text.format(
                    "Vectorized %d; none is an innermost loop over primitive memory.\n",
                    otherVectorized);
        }
        if (!reasons.isEmpty()) {
            text.format("The rest stay scalar because of:\n");
        }
        reasons.entrySet().stream()
                .sorted(Map.Entry.<Refusal.Kind, Integer>comparingByValue().reversed())
                .forEach(
                        reason ->
                                text.format(
                                        "%6d  %s\n", reason.getValue(), describe(reason.getKey())));
        if (errors > 0) {
            text.format("%s in Lanewise; --trace shows where.\n", count(errors, "internal error"));
        }
    }

    private static String describe(Refusal.Kind kind) {
        return switch (kind) {
            case OUTER_LOOP -> "inner loops";
            case SHAPE -> "control flow";
            case CALL -> "calls";
            case OBJECTS -> "objects and references";
            case FIELD -> "fields";
            case OPERATION -> "operations with no vector form";
            case TRIP_COUNT -> "an unknown number of iterations";
            case CARRIED_VALUE -> "values carried between iterations";
            case FLOATING_POINT_ORDER -> "the order of floating-point operations";
            case ACCESS -> "irregular array indexes";
            case DEPENDENCE -> "dependences through memory";
            case LIMIT -> "size limits";
            case HOST -> "no native code on this JVM";
            case COST -> "no expected gain";
        };
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
