package dev.lanewise.codegen.cost;

import java.util.ArrayList;
import java.util.List;

/**
 * What one instruction costs.
 *
 * @param latency cycles from the inputs to the result
 * @param tiedLatency cycles from a tied input, which an accumulating instruction may read late
 * @param microOps the dispatch slots that it takes
 */
public record Timing(double latency, double tiedLatency, double microOps, List<Demand> demands) {
    /** Cycles of work that any of a set of ports can do; bit {@code n} is port {@code n}. */
    public record Demand(long ports, double cycles) {}

    /**
     * This with the slots and ports of a memory access that is folded into it. The latency stays,
     * since the access does not wait for the instruction's other inputs.
     */
    public Timing plus(Timing folded) {
        List<Demand> both = new ArrayList<>(demands);
        both.addAll(folded.demands);
        return new Timing(latency, tiedLatency, microOps + folded.microOps, both);
    }
}
