package dev.lanewise.core.interpret;

import dev.lanewise.core.ir.Type.Scalar;
import java.util.List;

/**
 * What came of interpreting a function.
 *
 * @param lanes the returned value in the form of {@link Scalar#wrap}; empty for {@code void}
 * @param vectorOperations how many operations ran that take or give a vector or mask
 */
public record Execution(List<Long> lanes, long vectorOperations) {
    /** The scalar that the function returned. */
    public long result() {
        if (lanes.size() != 1) {
            throw new IllegalStateException("the function returned no scalar but " + lanes);
        }
        return lanes.getFirst();
    }
}
