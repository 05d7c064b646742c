package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;
import java.util.Optional;

/**
 * What HotSpot's C2 makes of a bytecode loop. It vectorizes straight bodies that walk through
 * arrays in step. It has no overlap checks and no casts between subword lanes and wider integers,
 * and leaves a sum alone unless there is arithmetic in front of it.
 */
final class HotSpotVectors {
    private HotSpotVectors() {}

    static Rival.Vectors of(Loop loop, Draft prepared) {
        if (!loop.isInnermost() || !vectorizes(loop, prepared)) {
            return Rival.Vectors.NONE;
        }
        return prepared.loop().values().anyMatch(HotSpotVectors::isClumsy)
                ? Rival.Vectors.CLUMSY
                : Rival.Vectors.AS_GOOD;
    }

    /** Measured with AVX2, where its code for these takes 1.2 to 2.5 times as long as ours. */
    private static boolean isClumsy(PlanValue value) {
        return switch (value.op()) {
            case Unary(var op, _) -> op == UnaryOp.CTPOP;
            case Binary(var op, var left, _, _) ->
                    op == MUL && value.type() == Scalar.I64 && left.op() instanceof Cast<PlanValue>;
            case Cast(var op, var from, var to) ->
                    from.type().element().isFloat()
                            ? to.element().isInteger()
                            : from.type() == Scalar.I64 && op != CastOp.BITCAST;
            case null -> value.recipe() instanceof Steps;
            default -> false;
        };
    }

    private static boolean vectorizes(Loop loop, Draft prepared) {
        List<MemoryAccess> accesses = MemoryAccess.among(prepared.loop().values());
        if (!Rival.testsWithin(loop).isEmpty()
                || accesses.isEmpty()
                || !prepared.loop().values().allMatch(HotSpotVectors::isPlain)) {
            return false;
        }
        int size = narrowestAccess(loop);
        boolean descends = accesses.getFirst().strided() instanceof Address it && it.stride() < 0;
        for (MemoryAccess access : accesses) {
            Address address = access.strided();
            int bytes = access.element().bytes();
            if (address == null
                    || address.stride() != (descends ? -bytes : bytes)
                    || (bytes != size && size < Integer.BYTES && !access.element().isFloat())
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
                                op == ADD
                                        || op == SUB
                                        || op == MUL
                                        || op == SHL
                                        || op.isBitwise()
                                        || op.isFloat();
                        case Cast(var op, _, _) ->
                                op == CastOp.SEXT || op == CastOp.TRUNC || op == CastOp.SITOFP;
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
