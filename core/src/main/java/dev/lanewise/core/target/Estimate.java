package dev.lanewise.core.target;

import java.util.List;

/**
 * The predicted time of a function whose data is in the first-level cache.
 *
 * @param straightLine one pass through all the code outside loops
 * @param loops the innermost loops, in the reverse postorder of their headers
 */
public record Estimate(Cycles straightLine, List<LoopCost> loops) {
    /**
     * One iteration of a loop in its steady state, with every block of the loop run.
     *
     * @param throughput the bound set by the busiest execution resource or the front end
     * @param carriedLatency the longest chain from one iteration's phi to the next one's
     * @param spills how many more vector and predicate registers it needs than there are; the times
     *     leave out what that costs
     */
    public record LoopCost(Cycles throughput, Cycles carriedLatency, int spills) {
        public Cycles perIteration() {
            return throughput.max(carriedLatency);
        }
    }
}
