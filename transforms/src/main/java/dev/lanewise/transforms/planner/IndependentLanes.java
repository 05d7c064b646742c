package dev.lanewise.transforms.planner;

import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.Sharing;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes the wide loops whose unrolled code is just several copies of their vector
 * instructions: no register of a split value needs another, and no lane is handled alone.
 */
final class IndependentLanes {
    private IndependentLanes() {}

    static boolean holdFor(Draft wide) {
        for (PlanValue value : wide.loop().values()) {
            if (!holdFor(value, wide)) {
                return false;
            }
        }
        return wide.loop().inner() == null;
    }

    private static boolean holdFor(PlanValue value, Draft wide) {
        return switch (value.recipe()) {
            case Recipe.Instruction(var op) -> holdFor(op, wide);
            case Recipe.Counter _, Recipe.Address _, Recipe.LaneCount _ -> true;
            case Recipe.Carried(var sharing, _, _) ->
                    value.type() instanceof Type.Vector && sharing != Sharing.FROM_PREVIOUS_LANE;
            default -> false;
        };
    }

    private static boolean holdFor(Op<PlanValue> op, Draft wide) {
        return switch (op) {
            case Op.ElementWise<PlanValue> _,
                    Op.ActiveLanes<PlanValue> _,
                    Op.Reverse<PlanValue> _,
                    Op.Lookup<PlanValue> _,
                    Op.DotProduct<PlanValue> _ ->
                    true;
            // An access of several registers takes no displacement, so each needs its own address.
            case Op.Unzip<PlanValue> _, Op.Zip<PlanValue> _ ->
                    wide.target().registersThatRepeat() == 1;
            case Op.Load(var type, _, var mask) -> isOneAccess(type, mask, wide);
            case Op.Store(_, var data, var mask) -> isOneAccess(data.type(), mask, wide);
            default -> false;
        };
    }

    private static boolean isOneAccess(Type type, @Nullable PlanValue mask, Draft wide) {
        return type instanceof Type.Vector
                && (mask == null
                        || mask.op() instanceof Op.ActiveLanes<PlanValue>
                        || wide.canMask(type.element()));
    }
}
