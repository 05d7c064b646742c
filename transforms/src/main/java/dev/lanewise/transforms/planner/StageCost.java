package dev.lanewise.transforms.planner;

import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.Estimate;
import java.util.Optional;

/**
 * What a loop of whole vectors costs at one lane count.
 *
 * @param around the code that sets up its vectors, and that collapses them afterwards
 * @param stall what each iteration waits for the stores of the one before
 */
record StageCost(Estimate.LoopCost loop, Cycles around, Cycles stall) {
    /**
     * No scheduler hides the lesser of a loop's two bounds entirely. Even a loop that carries only
     * its counter pays for the branch, so that unrolling gains where the ports show no gain.
     */
    private static final double EXPOSED_OF_LESSER_BOUND = 0.25;

    /** A carried latency of this share of the ports' time leaves the scheduler too little slack. */
    private static final double TIGHT_LATENCY = 0.75;

    private static final double LEAST_GAIN_OF_DOUBLING = 0.025;

    /** The code around a loop is a chain of latencies, and other work runs beside it. */
    private static final double EXPOSED_OF_SETUP = 0.5;

    /** A store and a load, for each register too many. */
    private static final Cycles SPILL = new Cycles(0.75);

    /** Combining two registers of an accumulator. */
    private static final Cycles COLLAPSING_STEP = new Cycles(2);

    /** Fewer lanes take fewer steps to collapse, and as many to set up. */
    private static final double LEAST_SHARE_OF_SETUP = 0.5;

    /** The least that a loop of a fraction of the lanes could cost. */
    StageCost atBest(int divisor) {
        Estimate.LoopCost share =
                new Estimate.LoopCost(loop.throughput().times(1.0 / divisor), Cycles.ZERO, 0);
        return new StageCost(share, around.times(LEAST_SHARE_OF_SETUP), Cycles.ZERO);
    }

    /** One iteration under a perfect scheduler. */
    Cycles ideal() {
        return loop.perIteration().plus(stall).plus(SPILL.times(loop.spills()));
    }

    /** One iteration, as the planner weighs it. */
    Cycles expected() {
        double lesser = Math.min(loop.throughput().count(), loop.carriedLatency().count());
        return ideal().plus(new Cycles(lesser * EXPOSED_OF_LESSER_BOUND));
    }

    /** Entering and leaving the loop. */
    Cycles once() {
        return around.times(EXPOSED_OF_SETUP);
    }

    boolean waitsForItself() {
        return loop.carriedLatency().compareTo(loop.throughput().times(TIGHT_LATENCY)) >= 0;
    }

    /** Whether twice the lanes under one counter and branch might save a share worth their code. */
    boolean gainsByDoubling() {
        double twice = 2 * expected().count();
        return unrolled(2, false)
                .map(doubled -> doubled.expected().count() < twice * (1 - LEAST_GAIN_OF_DOUBLING))
                .orElse(true);
    }

    /**
     * The cost with two, four or eight times the lanes, if those run side by side without meeting
     * and surely find registers. Each doubling adds a step to the collapsing of what they carry.
     */
    Optional<StageCost> unrolled(int factor, boolean carriesVectors) {
        int doublings = Integer.numberOfTrailingZeros(factor);
        if (doublings > loop.unrolled().size()) {
            return Optional.empty();
        }
        Cycles collapsing = COLLAPSING_STEP.times(carriesVectors ? doublings : 0);
        return Optional.of(
                new StageCost(
                        new Estimate.LoopCost(
                                loop.unrolled().get(doublings - 1),
                                loop.carriedLatency(),
                                0,
                                loop.unrolled().subList(doublings, loop.unrolled().size())),
                        around.plus(collapsing),
                        stall));
    }
}
