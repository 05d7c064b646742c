package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;

/**
 * Combines a reduction's lanes in each iteration, and carries a scalar.
 *
 * <pre>
 * t = per-lane(0, t + x);  s = across(t)   =>   s = phi(0, s + across(x))
 * </pre>
 *
 * That takes more instructions and no vector register, so it can win where accumulators would
 * spill.
 */
public final class InLoopReductions {
    private InLoopReductions() {}

    public static boolean mayPay(Draft draft) {
        return 2 * Accumulator.of(draft.loop()).size()
                > draft.target().registerCount(RegisterClass.VECTOR);
    }

    public static void run(Draft draft) {
        PlanEditor end = PlanEditor.atEnd(draft.plan(), draft.loop().latch());
        for (Accumulator lanes : Accumulator.of(draft.loop())) {
            PlanValue single = end.carry(Sharing.SINGLE, ((Carried) lanes.phi().recipe()).start());
            PlanValue term = end.add(new AcrossLanes(lanes.op(), lanes.term()));
            PlanEditor.setNext(single, end.binary(lanes.op(), single, term));
            lanes.total().replaceWith(single.describedAs(lanes.phi().name(), 0));
        }
    }
}
