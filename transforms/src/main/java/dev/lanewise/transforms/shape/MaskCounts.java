package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;

/**
 * Counts by the population of a mask.
 *
 * <pre>
 * n += c ? 1 : 0   =>   n += the number of lanes where c
 * </pre>
 *
 * The count is one scalar, so narrow lanes need no widening.
 */
public final class MaskCounts {
    private MaskCounts() {}

    public static boolean mayApply(Draft draft) {
        return Accumulator.of(draft.loop()).stream().anyMatch(MaskCounts::isCount);
    }

    private static boolean isCount(Accumulator sum) {
        return sum.op() == ADD
                && switch (sum.term().op()) {
                    case Select(_, var a, var b) -> (a.is(1) && b.is(0)) || (a.is(0) && b.is(1));
                    case Cast(var op, var condition, _) ->
                            op == CastOp.ZEXT && condition.type() == Scalar.I1;
                    case null, default -> false;
                };
    }

    public static void run(Draft draft) {
        PlanEditor end = PlanEditor.atEnd(draft.plan(), draft.loop().latch());
        for (Accumulator sum : Accumulator.of(draft.loop())) {
            if (isCount(sum)) {
                PlanValue count =
                        end.carry(Sharing.SINGLE, end.i64(0)).describedAs(sum.phi().name(), 0);
                PlanValue counted =
                        end.add(new LanesWhere(end.compare(Relation.NE, sum.term(), 0)));
                PlanEditor.setNext(count, end.add(count, counted));
                PlanEditor after = PlanEditor.before(draft.plan(), sum.total());
                sum.total().replaceWith(after.resize(count, sum.phi().type().element(), true));
            }
        }
    }
}
