package dev.lanewise.driver.report;

import static dev.lanewise.driver.report.Wording.count;

import dev.lanewise.core.Refusal;
import java.util.EnumMap;
import java.util.Formatter;
import java.util.Locale;
import java.util.Map;

/** Counts verdicts, for the summary that ends the text. */
final class Tally {
    private final Map<Refusal.Kind, Integer> reasons = new EnumMap<>(Refusal.Kind.class);
    private int loops;
    private int candidates;
    private int vectorized;
    private int otherVectorized;
    private int errors;

    void add(Verdict verdict, boolean isCandidate) {
        loops++;
        candidates += isCandidate ? 1 : 0;
        switch (verdict) {
            case Verdict.Vectorized _ when isCandidate -> vectorized++;
            case Verdict.Vectorized _ -> otherVectorized++;
            case Verdict.Scalar(var refusal) when isCandidate ->
                    reasons.merge(refusal.kind(), 1, Integer::sum);
            case Verdict.Failed _ -> errors++;
            case Verdict.Scalar _, Verdict.Cold _ -> {}
        }
    }

    String summary(String target) {
        Formatter text = new Formatter(Locale.ROOT);
        text.format("%s, compiled for %s.\n", count(loops, "loop"), target);
        if (candidates > 0) {
            text.format(
                    "Vectorized %d of %s over primitive memory (%.1f%%)%s.\n",
                    vectorized,
                    count(candidates, "innermost loop"),
                    100.0 * vectorized / candidates,
                    otherVectorized > 0 ? ", and " + count(otherVectorized, "other") : "");
        } else if (loops > 0) {
            text.format(
                    "Vectorized %d; none is an innermost loop over primitive memory.\n",
                    otherVectorized);
        }
        if (!reasons.isEmpty()) {
            text.format("The rest stay scalar because of:\n");
        }
        reasons.entrySet().stream()
                .sorted(Map.Entry.<Refusal.Kind, Integer>comparingByValue().reversed())
                .forEach(it -> text.format("%6d  %s\n", it.getValue(), Wording.of(it.getKey())));
        if (errors > 0) {
            text.format("%s in Lanewise; --trace shows where.\n", count(errors, "internal error"));
        }
        return text.toString();
    }
}
