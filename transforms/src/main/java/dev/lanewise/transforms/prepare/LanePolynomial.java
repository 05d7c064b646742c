package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.carried.CarriedValue;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Lets each of {@code L} lanes run an affine recurrence over every {@code L}th element.
 *
 * <pre>
 * h = m * h + x   =>   p = per-lane(0, m^L * p + x);  h = p[0] * m^(L-1) + ... + p[L-1]
 * </pre>
 *
 * After n iterations, h is the sum of each x times m to the number of iterations that followed it,
 * and both forms give that. The start counts as an element just ahead of the first, in the last
 * lane.
 */
final class LanePolynomial {
    /** {@code scale * phi + rest}. */
    private record Linear(PlanValue scale, PlanValue rest) {}

    private LanePolynomial() {}

    static void rewrite(Draft draft, CarriedValue.Affine<PlanValue> affine) {
        PlanValue phi = affine.phi();
        Carried carried = (Carried) phi.recipe();
        Scalar type = phi.type().element();
        PlanEditor out = PlanEditor.before(draft.plan(), carried.next());
        Linear next = expand(out, affine, carried.next());

        PlanEditor ahead = PlanEditor.atEnd(draft.plan(), draft.loop().preheader());
        PlanValue lastLane =
                ahead.resize(ahead.binary(SUB, ahead.add(LaneCount.ALL), 1), type, true);
        PlanValue isLast = ahead.compare(Relation.EQ, ahead.add(new LaneIndex(type)), lastLane);
        PlanValue lanes =
                out.carry(
                        Sharing.PER_LANE,
                        ahead.select(isLast, carried.start(), ahead.constant(type, 0)));
        PlanValue scaled = out.mul(lanes, ahead.add(new LanePower(next.scale())));
        PlanEditor.setNext(lanes.describedAs(phi.name(), phi.line()), out.add(scaled, next.rest()));

        PlanEditor after = PlanEditor.atStart(draft.plan(), draft.loop().exit());
        phi.replaceUses(
                after.add(new Polynomial(lanes, next.scale())),
                user -> !draft.loop().defines(user));
    }

    private static Linear expand(
            PlanEditor out, CarriedValue.Affine<PlanValue> affine, PlanValue next) {
        PlanValue zero = out.constant(next.type(), 0);
        Map<PlanValue, Linear> forms = new HashMap<>();
        forms.put(affine.phi(), new Linear(out.constant(next.type(), 1), zero));
        for (PlanValue link : affine.chain()) {
            if (link.op() instanceof Binary(var op, var left, var right, _)) {
                Linear a = forms.getOrDefault(left, new Linear(zero, left));
                Linear b = forms.getOrDefault(right, new Linear(zero, right));
                PlanValue scale =
                        op == ADD || op == SUB
                                ? out.binary(op, a.scale(), b.scale())
                                : forms.containsKey(left)
                                        ? out.binary(op, a.scale(), right)
                                        : out.mul(b.scale(), left);
                forms.put(link, new Linear(scale, out.binary(op, a.rest(), b.rest())));
            }
        }
        return Objects.requireNonNull(forms.get(next));
    }
}
