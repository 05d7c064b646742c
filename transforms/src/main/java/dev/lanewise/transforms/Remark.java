package dev.lanewise.transforms;

import dev.lanewise.core.Outcome;
import java.util.List;

/**
 * What became of one loop of a whole function.
 *
 * @param line that of the loop's first value, or 0 if unknown
 */
public record Remark(int line, boolean isInnermost, Outcome<Gain> outcome) {
    /** How a loop was vectorized. See {@link Kernel} for the parts. */
    public record Gain(Choice choice, Prediction prediction, List<String> assumptions) {}
}
