package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.evolution.Expander;
import dev.lanewise.core.evolution.ScalarEvolution;
import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.evolution.ScevAlgebra;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;

/**
 * Gives the accesses of an inner loop a stride across the lanes, and a base that is the same for
 * all.
 *
 * <pre>
 * x[i + j], with lanes over i   =>   address(x + (i0 + j), stride 1 element)
 * </pre>
 *
 * Every index of the nest has been checked ahead of it. Two valid indexes whose low 32 bits differ
 * by a small constant do differ by that constant, so the lanes are evenly spaced.
 */
final class InnerAddresses {
    private static final long LARGEST_STRIDE = 1 << 16;

    private final Draft draft;
    private final LoopRegion inner;
    private final ScalarEvolution<PlanValue> evolution;
    private final ScevAlgebra<PlanValue> algebra;

    InnerAddresses(Draft draft, LoopRegion inner, ScalarEvolution<PlanValue> evolution) {
        this.draft = draft;
        this.inner = inner;
        this.evolution = evolution;
        algebra = evolution.algebra();
    }

    void rewrite() {
        PlanEditor top = PlanEditor.atStart(draft.plan(), inner.header());
        Expander<PlanValue> uniform = new Expander<>(top, this::counter);
        LoopRegion outer = draft.loop();
        for (MemoryAccess access : MemoryAccess.among(inner.values())) {
            if (!(access.address().op() instanceof Offset(var array, var wide, var scale, _))
                    || array.loop() != null
                    || !(wide.op() instanceof Cast(var op, var narrow, _) && op == CastOp.SEXT)) {
                continue;
            }
            Scev<PlanValue> index = evolution.of(narrow);
            Scev<PlanValue> first = algebra.atIteration(index, outer, algebra.i64(0));
            Scev<PlanValue> travel = algebra.sub(index, first);
            long stride =
                    travel.recurrenceIn(outer) instanceof Scev.Recurrence<PlanValue> it
                            ? it.step().constant().orElse(LARGEST_STRIDE)
                            : 0;
            if ((stride != 0 || travel.is(0))
                    && Math.abs(stride) < LARGEST_STRIDE
                    && isSameInAllLanes(first)) {
                PlanValue base =
                        top.offset(
                                array, top.resize(uniform.expand(first), Scalar.I64, true), scale);
                access.redirect(
                        top.add(new Address(base, stride * scale, 0, true)),
                        access.writes() ? access.mask() : null);
            }
        }
    }

    private boolean isSameInAllLanes(Scev<PlanValue> index) {
        return Graphs.postorder(List.of(index), Scev::parts).stream()
                .noneMatch(
                        part ->
                                part.form() instanceof Scev.Unknown(var value)
                                        && value.loop() != null);
    }

    private PlanValue counter(Scev.Recurrence<PlanValue> recurrence) {
        Expander<PlanValue> ahead =
                new Expander<>(PlanEditor.atEnd(draft.plan(), draft.loop().preheader()));
        PlanEditor end = PlanEditor.atEnd(draft.plan(), inner.latch());
        PlanValue phi = end.carry(Sharing.SINGLE, ahead.expand(recurrence.start()));
        PlanEditor.setNext(phi, end.add(phi, ahead.expand(recurrence.step())));
        return phi;
    }
}
