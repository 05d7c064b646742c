package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The code that the loop gets without us, which is what a plan has to beat.
 *
 * @param scalar one iteration of the scalar loop
 * @param vectorizes whether the other compiler turns it into vector code itself
 */
public record Rival(Cycles scalar, boolean vectorizes) {
    /** Unrolling takes most of the counting and branching out of a scalar loop. */
    private static final double LEFT_AFTER_UNROLLING = 0.75;

    /** From a store to a load of the same element, on processors that are quick at it and not. */
    private static final Cycles THROUGH_MEMORY = new Cycles(2);

    static Rival of(Function function, Loop loop, Draft prepared, Planner.Host host) {
        Cycles scalar = scalarCost(function, loop, prepared.target());
        boolean carriesThroughMemory =
                prepared.loop()
                        .preheader()
                        .values()
                        .anyMatch(it -> it.recipe() instanceof StateIn(var index, _) && index < 0);
        return new Rival(
                carriesThroughMemory ? scalar.max(THROUGH_MEMORY) : scalar,
                host == Planner.Host.JVM
                        && loop.isInnermost()
                        && hotSpotVectorizes(loop, prepared));
    }

    /** The scalar loop as an optimizing compiler leaves it, with its range checks hoisted. */
    private static Cycles scalarCost(Function function, Loop loop, TargetTransformInfo target) {
        List<Estimate.LoopCost> loops =
                target.estimate(new Isolation(function, loop).isolate()).loops();
        Estimate.LoopCost cost = loops.getFirst();
        return cost.throughput()
                .times(LEFT_AFTER_UNROLLING * shareThatRuns(loop))
                .max(cost.carriedLatency());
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

    /**
     * Whether HotSpot's C2 vectorizes a bytecode loop. It takes straight bodies that walk forward
     * through arrays in step. It has no overlap checks and no casts to or from subword lanes, and
     * leaves a sum alone unless there is arithmetic in front of it.
     */
    private static boolean hotSpotVectorizes(Loop loop, Draft prepared) {
        boolean branches =
                loop.blocks().stream()
                        .anyMatch(
                                it -> it.successors().stream().filter(loop::contains).count() > 1);
        List<MemoryAccess> accesses = MemoryAccess.among(prepared.loop().values());
        if (branches || accesses.isEmpty() || !prepared.loop().values().allMatch(Rival::isPlain)) {
            return false;
        }
        int size = narrowestAccess(loop);
        for (MemoryAccess access : accesses) {
            Address address = access.strided();
            int bytes = access.element().bytes();
            if (address == null
                    || address.stride() != bytes
                    || (bytes != size && Math.min(bytes, size) < Integer.BYTES)
                    || accesses.stream()
                            .anyMatch(other -> needsOverlapCheck(prepared, access, other))) {
                return false;
            }
        }
        if (prepared.view().phis().anyMatch(phi -> phi.type().element().bytes() > size)) {
            return false; // Its code for a sum of widened elements is half as fast as it could be.
        }
        boolean stores = accesses.stream().anyMatch(MemoryAccess::writes);
        return size >= Integer.BYTES
                ? stores || accesses.size() > 1
                : stores && staysInSubwords(prepared);
    }

    /** In bytes, as the source has it, before any were combined into words. */
    private static int narrowestAccess(Loop loop) {
        int bytes = Long.BYTES;
        for (Block block : loop.blocks()) {
            for (Value value : block.body()) {
                if (value.op() instanceof Offset(_, _, var scale, _)) {
                    bytes = Math.min(bytes, scale);
                }
            }
        }
        return bytes;
    }

    private static boolean isPlain(PlanValue value) {
        return switch (value.recipe()) {
            case ExitIf _, InOrder _, InTurn _ -> false;
            case Steps(_, var step) -> step.is(1);
            case Carried(var sharing, _, _) -> sharing == Sharing.POOLED && !isFloatingSum(value);
            case Instruction(Binary(var op, _, _, _)) -> !op.isDivision();
            case Instruction(Select<PlanValue> _) -> false;
            default -> true;
        };
    }

    /** C2 keeps the order of these, whatever we are allowed to do. */
    private static boolean isFloatingSum(PlanValue phi) {
        return phi.type().element().isFloat()
                && !(((Carried) phi.recipe()).next().op() instanceof Binary(var op, _, _, _)
                        && op.isAssociative());
    }

    private static boolean needsOverlapCheck(Draft draft, MemoryAccess store, MemoryAccess other) {
        return store.writes()
                && draft.pointees().mayAlias(store.address(), other.address())
                && store.strided() instanceof Address a
                && other.strided() instanceof Address b
                && !(a.displacement() == b.displacement() && indexOf(a).equals(indexOf(b)));
    }

    private static Optional<PlanValue> indexOf(Address address) {
        return address.base().op() instanceof Offset(_, var index, _, _)
                ? Optional.of(index)
                : Optional.empty();
    }

    private static boolean staysInSubwords(Draft draft) {
        for (PlanValue value : draft.loop().values()) {
            boolean modular =
                    switch (value.op()) {
                        case Binary(var op, _, _, _) ->
                                op == ADD || op == SUB || op == MUL || op == SHL || op.isBitwise();
                        case Cast(var op, _, _) -> op == CastOp.SEXT || op == CastOp.TRUNC;
                        case Unary<PlanValue> _ -> false;
                        case null, default -> true;
                    };
            if (!modular) {
                return false;
            }
        }
        return true;
    }
}
