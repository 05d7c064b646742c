package dev.lanewise.transforms.nest;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Dominators;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.ScalarLoops;
import dev.lanewise.core.evolution.Margins;
import dev.lanewise.core.evolution.ScalarEvolution;
import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.evolution.ScevAlgebra;
import dev.lanewise.core.evolution.TripCount;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides ahead of each outer iteration of a Java nest every exit that it could meet halfway.
 *
 * <p>Java can take over only at the outer loop's header, so an iteration that has stored anything
 * must run to its end. The inner loop's own test bounds its iterations, and an index that is linear
 * in them is in range throughout if it is at both ends. Where those conditions are in turn linear
 * in the outer loop's iterations, they become a limit on how many of those one call runs.
 */
final class NestChecks {
    /** The inner iterations that one call may run, so that the JVM soon reaches a safepoint. */
    private static final long BUDGET = 1 << 19;

    /** Where the inner loop's length changes from row to row, the longest that is taken on. */
    private static final long LONGEST_UNEVEN_ROW = 1 << 12;

    final Loop outer;
    final Loop inner;
    final ScevAlgebra<Value> algebra;
    final TripCount<Value> outerTrips;

    /** The blocks whose exit to Java is decided ahead. */
    final Set<Block> decided = new HashSet<>();

    /** What each outer iteration must still test, on its way into the inner loop. */
    final Set<Scev<Value>> perIteration = new LinkedHashSet<>();

    private final ScalarEvolution<Value> evolution;
    private final Dominators<Block> dominators;
    private Scev<Value> innerTrips;

    NestChecks(Function function) {
        ScalarLoops structure = new ScalarLoops(function);
        outer = structure.forest().loops().getFirst();
        inner = structure.forest().loops().getLast();
        dominators = structure.forest().dominators();
        evolution = new ScalarEvolution<>(structure);
        algebra = evolution.algebra();
        outerTrips = new TripCount<>(algebra, outer);
        innerTrips = algebra.i64(0);
    }

    /** The most iterations of the inner loop. */
    Scev<Value> innerTrips() {
        return innerTrips;
    }

    /**
     * Whether every row has the same bound. Lanes that run rows side by side need that: one whose
     * row has ended keeps loading, and its indexes have been checked only up to its own bound.
     */
    boolean rowsShareBound() {
        return innerTrips.isInvariantIn(outer);
    }

    Scev<Value> evolutionOf(Value value) {
        return evolution.of(value);
    }

    /** Null if every exit can be decided in time, and otherwise why not. */
    @Nullable String decide() {
        if (!dominators.dominates(inner.header(), outer.latches().getFirst())) {
            return "its inner loop runs in only some iterations";
        }
        Block bound = boundInnerLoop();
        if (bound == null) {
            return "no counter bounds the iterations of its inner loop";
        }
        Set<Block> afterStores = blocksFromStoresOn();
        for (Block block : outer.blocks()) {
            boolean hasStored = afterStores.contains(block);

            Scev<Value> stays = stayCondition(block, outer);
            if (stays == null) {
                continue;
            }
            if (inner.contains(block)
                    ? holdsThroughout(stays, block, bound)
                    : decidesAhead(stays, block, hasStored)) {
                decided.add(block);
            } else if (inner.contains(block) || hasStored) {
                return "it could fail or leave halfway through an iteration";
            }
        }
        if (storesAheadOfInnerLoop() && !perIteration.isEmpty()) {
            return "it stores before its inner loop's bounds are known";
        }
        return outerTrips.isBounded() ? null : "no counter bounds the number of iterations";
    }

    /** The blocks at whose end an outer iteration may have stored. */
    private Set<Block> blocksFromStoresOn() {
        List<Block> storing = outer.blocks().stream().filter(NestChecks::stores).toList();
        return new HashSet<>(Graphs.postorder(storing, this::nextInIteration));
    }

    private List<Block> nextInIteration(Block block) {
        return block.terminator().edges().stream()
                .map(Edge::target)
                .filter(next -> outer.contains(next) && !next.equals(outer.header()))
                .toList();
    }

    private static boolean stores(Block block) {
        return block.body().anyMatch(value -> value.op().hasSideEffect());
    }

    private boolean storesAheadOfInnerLoop() {
        return outer.blocks().stream()
                .filter(block -> !dominators.dominates(inner.header(), block))
                .anyMatch(NestChecks::stores);
    }

    /** Finds an exit of the inner loop that every iteration meets and that is sure to be taken. */
    private @Nullable Block boundInnerLoop() {
        for (Block block : inner.blocks()) {
            Scev<Value> stays =
                    stayCondition(block, outer) == null ? stayCondition(block, inner) : null;
            TripCount<Value> trips = new TripCount<>(algebra, inner);
            if (stays != null
                    && dominators.dominates(block, inner.latches().getFirst())
                    && trips.require(stays)
                    && trips.isBounded()) {
                innerTrips = algebra.binary(SMAX, trips.count(), 0);
                // The count is a lower bound; this shows that it is the end.
                Scev<Value> ends = algebra.not(algebra.atIteration(stays, inner, innerTrips));
                long longest = rowsShareBound() ? BUDGET / 2 : LONGEST_UNEVEN_ROW;
                return require(ends) && require(algebra.compare(Relation.SLE, innerTrips, longest))
                        ? block
                        : null;
            }
        }
        return null;
    }

    /** The outer iterations that one call runs: none if a guard fails. */
    Scev<Value> allowedTrips() {
        Scev<Value> row =
                rowsShareBound()
                        ? algebra.binary(ADD, innerTrips, 1)
                        : algebra.i64(LONGEST_UNEVEN_ROW);
        Scev<Value> trips =
                algebra.binary(
                        SMIN, outerTrips.count(), algebra.binary(UDIV, algebra.i64(BUDGET), row));
        Scev<Value> guards =
                outerTrips.guards().stream().reduce(algebra.constant(Scalar.I1, -1), algebra::and);
        return algebra.select(guards, trips, algebra.i64(0));
    }

    private boolean holdsThroughout(Scev<Value> stays, Block block, Block bound) {
        // A check ahead of the inner loop's test also runs in the iteration that leaves.
        boolean followsTest = dominators.dominates(bound, block);
        Margins<Value> claims = new TripCount<>(algebra, inner).propose();
        return claims.ensure(stays)
                && claims
                        .upTo(followsTest ? algebra.binary(SUB, innerTrips, 1) : innerTrips)
                        .stream()
                        .allMatch(this::require);
    }

    private boolean decidesAhead(Scev<Value> stays, Block block, boolean hasStored) {
        boolean always = dominators.dominates(block, outer.latches().getFirst());
        return ((always || hasStored) && outerTrips.require(stays))
                || (hasStored && require(stays));
    }

    /** False if the condition is not known by the time that the inner loop is entered. */
    private boolean require(Scev<Value> condition) {
        if (outerTrips.require(condition)) {
            return true;
        }
        for (Scev<Value> part : Graphs.postorder(List.of(condition), Scev::parts)) {
            boolean isLate =
                    part.recurrenceIn(inner) != null
                            || (part.form() instanceof Scev.Unknown(var value)
                                    && value.block() instanceof Block home
                                    && !dominators.dominates(home, inner.entries().getFirst()));
            if (isLate) {
                return false;
            }
        }
        perIteration.add(condition);
        return true;
    }

    /** The condition for staying in a loop, if the block has an edge that leaves it. */
    private @Nullable Scev<Value> stayCondition(Block block, Loop loop) {
        if (!(block.terminator() instanceof Terminator.Branch(var test, var ifTrue, var ifFalse))
                || (loop.contains(ifTrue.target()) && loop.contains(ifFalse.target()))) {
            return null;
        }
        return loop.contains(ifTrue.target())
                ? evolution.of(test)
                : algebra.not(evolution.of(test));
    }
}
