package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The code that the loop gets without us, which is what a plan has to beat.
 *
 * @param scalar one iteration of the scalar loop
 * @param vectors what the other compiler's own vectorizer makes of it
 */
record Rival(Cycles scalar, Vectors vectors) {
    enum Vectors {
        NONE,
        /** Vector code with a long sequence for an operation that we do in a short one. */
        CLUMSY,
        AS_GOOD
    }

    /** Unrolling takes most of the counting and branching out of a scalar loop. */
    private static final double LEFT_AFTER_UNROLLING = 0.75;

    /** From a store to a load of the same element, on processors that are quick at it and not. */
    private static final Cycles THROUGH_MEMORY = new Cycles(2);

    /**
     * A branch on data is taken to cost 16 cycles in one iteration out of 16; noise costs 8 in
     * each.
     */
    private static final Cycles MISPREDICTIONS = new Cycles(1);

    static Rival of(Function function, Loop loop, Draft prepared, Planner.Host host) {
        Cycles scalar = scalarCost(function, loop, prepared.target());
        boolean carriesThroughMemory =
                prepared.loop()
                        .preheader()
                        .values()
                        .anyMatch(it -> it.recipe() instanceof StateIn(var index, _) && index < 0);
        return new Rival(
                carriesThroughMemory ? scalar.max(THROUGH_MEMORY) : scalar,
                host == Planner.Host.JVM ? HotSpotVectors.of(loop, prepared) : Vectors.NONE);
    }

    /** The scalar loop as an optimizing compiler leaves it, with its range checks hoisted. */
    private static Cycles scalarCost(Function function, Loop loop, TargetTransformInfo target) {
        List<Estimate.LoopCost> loops =
                target.estimate(new Isolation(function, loop).isolate()).loops();
        Estimate.LoopCost cost = loops.getFirst();
        return cost.throughput()
                .times(LEFT_AFTER_UNROLLING * shareThatRuns(loop))
                .max(cost.carriedLatency())
                .plus(branchesOnData(loop) ? MISPREDICTIONS : Cycles.ZERO);
    }

    private static boolean branchesOnData(Loop loop) {
        return Graphs.postorder(testsWithin(loop), Value::operands).stream()
                .anyMatch(it -> it.op() instanceof Load<Value> && loop.contains(it.block()));
    }

    /** The conditions of the branches that stay in the loop either way. */
    static List<Value> testsWithin(Loop loop) {
        List<Value> tests = new ArrayList<>();
        for (Block block : loop.blocks()) {
            if (block.terminator() instanceof Terminator.Branch(var test, _, _)
                    && block.successors().allMatch(loop::contains)) {
                tests.add(test);
            }
        }
        return tests;
    }

    /**
     * The estimate covers every path through an iteration, but scalar code takes one, and an
     * encoder's data mostly takes the shortest. Twice its length allows for mispredicted branches.
     */
    private static double shareThatRuns(Loop loop) {
        Map<Block, Integer> before = new HashMap<>(Map.of(loop.header(), 0));
        int all = 0;
        int shortest = 0;
        for (Block block : loop.blocks()) {
            int size = block.body().size() + 1;
            int through = Objects.requireNonNull(before.get(block)) + size;
            block.successors().forEach(next -> before.merge(next, through, Math::min));
            all += size;
            shortest = loop.latches().contains(block) ? through : shortest;
        }
        return Math.min(1, 2.0 * shortest / all);
    }
}
