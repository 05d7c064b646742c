package dev.lanewise.transforms.widen;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;

/**
 * Pulls reversals out of element-wise work, so that those of loads meet those of stores and cancel.
 *
 * <pre>
 * reverse(reverse(a) + reverse(b) * splat(c))   =>   a + b * splat(c)
 * </pre>
 *
 * An operation is rewritten only if that leaves no more reversals than there were.
 */
public final class Permutations {
    private Permutations() {}

    public static void run(Draft draft) {
        for (PlanValue value : draft.loop().values()) {
            PlanEditor out = PlanEditor.before(draft.plan(), value);
            if (value.op() instanceof Reverse(var inner)
                    && inner.op() instanceof Reverse(var original)) {
                value.replaceWith(original);
            } else if (value.op() instanceof ElementWise<PlanValue> op
                    && isReversedThroughout(op)) {
                PlanValue inner = out.emit(op.map(operand -> out.emit(new Reverse<>(operand))));
                value.replaceWith(out.emit(new Reverse<>(inner)));
            }
        }
    }

    private static boolean isReversedThroughout(Op<PlanValue> op) {
        boolean anyReversed = false;
        for (PlanValue operand : op.operands()) {
            boolean reversed = operand.op() instanceof Reverse<PlanValue>;
            if (!reversed && !isReversedForFree(operand)) {
                return false;
            }
            anyReversed |= reversed && isOnlyUsedLaneWise(operand);
        }
        return anyReversed;
    }

    /** A mask of active lanes costs a reversal only in a tail. */
    private static boolean isReversedForFree(PlanValue operand) {
        return operand.isConstant()
                || operand.op() instanceof Splat<PlanValue>
                || operand.op() instanceof ActiveLanes<PlanValue>;
    }

    private static boolean isOnlyUsedLaneWise(PlanValue reversal) {
        return reversal.users().stream()
                .allMatch(
                        user ->
                                user.op() instanceof ElementWise<PlanValue>
                                        || user.op() instanceof Reverse<PlanValue>);
    }
}
