package dev.lanewise.transforms.pass;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;

/** Picks the lanes in which to carry what follows from a condition. */
public final class LaneTypes {
    private LaneTypes() {}

    /** The integer as wide as what the condition compares, so that its mask needs no resizing. */
    public static Scalar ofCondition(PlanValue condition) {
        while (condition.op() instanceof Binary(_, var left, var right, _)) {
            condition = left.loop() != null && left.op() != null ? left : right;
        }
        return condition.op() instanceof Compare(_, var compared, _) && compared.type() != Scalar.I1
                ? Scalar.integer(compared.type().laneBits())
                : Scalar.I32;
    }
}
