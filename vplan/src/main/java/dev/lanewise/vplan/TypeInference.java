package dev.lanewise.vplan;

import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.vplan.Recipe.*;
import org.jspecify.annotations.Nullable;

/**
 * Infers a recipe's type from the types that its operands keep, so one recipe takes constant time
 * and no chain, however long, is followed.
 */
public final class TypeInference {
    private TypeInference() {}

    public static Type infer(Recipe recipe) {
        return switch (recipe) {
            case Instruction(var op) -> op.type();
            case HeaderPhi phi -> phi.start().type();
            case InTurn(var op) -> op.type();
            case Address _, PackedAddress _, SharedAddress _ -> Scalar.PTR;
            case UpToLane(_, var value) -> value.type();
            case FromLane(var value, _) -> value.type();
            case LaneIndex(var integer) -> integer;
            case FromTable(var table, _) -> table.type().element();
            case LanePower(var base) -> base.type();
            case Polynomial(_, var x) -> x.type();
            case LiveIn(var type, _) -> type;
            case StateIn(_, var first) -> first.type();
            case Phi(var incoming) -> incoming.getFirst().type();
            case Steps(var start, _) -> start.type();
            case AcrossLanes(_, var value) -> value.type();
            case InOrder(var sum, _) -> sum.type();
            case Accumulate(var sum, _, _, _, _) -> sum.type();
            case LoadGroup(var element, _, _, _) -> element;
            case Field(var group, _) -> group.type();
            case LaneCount _, LaneNumber _, LanesWhere _ -> Scalar.I64;
            case Lane(var vector) -> vector.type().element();
            case Pack(_, var type) -> type;
            case LastActive(var vector) -> vector.type();
            case StateOut _,
                    Guard _,
                    Undo _,
                    LaneLimit _,
                    Branch _,
                    ExitIf _,
                    Leave _,
                    StoreGroup _ ->
                    Scalar.VOID;
        };
    }

    /** Infers every type of a plan afresh, and finds the first value that keeps another. */
    public static @Nullable PlanValue firstStale(Plan plan) {
        for (BasicBlock block : plan.basicBlocks()) {
            for (PlanValue value = block.first; value != null; value = value.next) {
                if (!infer(value.recipe()).equals(value.type())) {
                    return value;
                }
            }
        }
        return null;
    }
}
