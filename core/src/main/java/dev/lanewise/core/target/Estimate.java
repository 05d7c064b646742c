package dev.lanewise.core.target;

import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * The predicted time of a function whose data is in the first-level cache.
 *
 * @param straightLine one pass through all the code outside loops
 * @param loops the innermost loops, in the reverse postorder of their headers
 */
public record Estimate(Cycles straightLine, List<LoopCost> loops) {
    /** The simplest model, for a target of one's own: operations run one after the other. */
    public static Estimate ofOperations(Function function, ToDoubleFunction<Value> cycles) {
        LoopForest forest = new LoopForest(function);
        Cycles once = Cycles.ZERO;
        Map<Loop, Cycles> repeated = new LinkedHashMap<>();
        for (Block block : forest.dominators().order()) {
            Cycles time = new Cycles(block.body().stream().mapToDouble(cycles).sum());
            Loop loop = forest.loopOf(block);
            if (loop == null) {
                once = once.plus(time);
            } else if (loop.isInnermost()) {
                repeated.merge(loop, time, Cycles::plus);
            }
        }
        return new Estimate(
                once,
                repeated.values().stream().map(it -> new LoopCost(it, Cycles.ZERO, 0)).toList());
    }

    /**
     * One iteration of a loop in its steady state, with every block of the loop run.
     *
     * @param throughput the bound set by the busiest execution resource or the front end
     * @param carriedLatency the longest chain from one iteration's phi to the next one's
     * @param spills how many more vector and predicate registers it needs than there are; the times
     *     leave out what that costs
     * @param unrolled the throughput bound with 2, 4 and 8 copies of its vector work under one
     *     counter and branch. The list ends where the registers might not suffice
     */
    public record LoopCost(
            Cycles throughput, Cycles carriedLatency, int spills, List<Cycles> unrolled) {
        /** A loop of which nothing is known but what it costs as it stands. */
        public LoopCost(Cycles throughput, Cycles carriedLatency, int spills) {
            this(throughput, carriedLatency, spills, List.of());
        }

        public Cycles perIteration() {
            return throughput.max(carriedLatency);
        }
    }
}
