package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import org.jspecify.annotations.Nullable;

/**
 * Runs a minimum, maximum or bitwise reduction in the type that its terms are extended from, and a
 * sum in the type that its terms are truncated from.
 *
 * <pre>
 * m = max(m, zext(x))   =>   n = umax(n, x);  m = any iteration ran ? zext(n) : the identity
 * </pre>
 *
 * Extension keeps order and commutes with bitwise operations. Only the identities differ.
 * Truncation commutes with addition.
 */
public final class AccumulatorWidths {
    private AccumulatorWidths() {}

    public static void run(Draft draft) {
        for (Accumulator wide : Accumulator.of(draft.loop())) {
            if (wide.term().op() instanceof Cast(var cast, var term, _)
                    && cast == CastOp.TRUNC
                    && (wide.op() == ADD || wide.op().isBitwise())) {
                runIn(draft, wide, wide.op(), term, cast);
            }
            if (wide.term().op() instanceof Cast(var cast, var term, _)
                    && cast.isExtension()
                    && term.type() != Scalar.I1) {
                BinaryOp op = narrowOp(wide.op(), cast == CastOp.SEXT);
                if (op != null) {
                    runIn(draft, wide, op, term, cast);
                }
            }
        }
    }

    private static @Nullable BinaryOp narrowOp(BinaryOp op, boolean signed) {
        return switch (op) {
            case SMIN -> signed ? SMIN : UMIN;
            case SMAX -> signed ? SMAX : UMAX;
            case UMIN, UMAX, AND, OR, XOR -> op;
            default -> null;
        };
    }

    private static void runIn(
            Draft draft, Accumulator wide, BinaryOp op, PlanValue term, CastOp cast) {
        PlanEditor end = PlanEditor.atEnd(draft.plan(), draft.loop().latch());
        Scalar type = term.type().element();
        PlanValue phi = end.carry(Sharing.POOLED, end.constant(type, op.identity(type)));
        PlanEditor.setNext(phi.describedAs(wide.phi().name(), 0), end.binary(op, phi, term));

        PlanEditor after = PlanEditor.before(draft.plan(), wide.total());
        PlanValue total =
                after.cast(cast, after.add(new AcrossLanes(op, phi)), wide.phi().type().element());
        PlanValue identity = ((Carried) wide.phi().recipe()).start();
        wide.total().replaceWith(after.select(draft.hasAdvanced(after), total, identity));
    }
}
