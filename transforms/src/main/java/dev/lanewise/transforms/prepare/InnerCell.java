package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;
import java.util.Objects;

/**
 * Keeps in a register the element into which an inner loop accumulates.
 *
 * <pre>
 * for (k ...) c[i] += a[i + k];   =>   t = c[i];  for (k ...) t += a[i + k];  if (it ran) c[i] = t;
 * </pre>
 *
 * The dependence checks keep the store after the loop away from all that the inner loop loads.
 */
final class InnerCell {
    private InnerCell() {}

    /** Does nothing unless that takes every store out of the inner loop. */
    static void promote(Plan plan, LoopRegion inner) {
        List<MemoryAccess> accesses = MemoryAccess.among(inner.values());
        List<MemoryAccess> stores = accesses.stream().filter(MemoryAccess::writes).toList();
        if (stores.size() != 1 || !isFixedInLoop(inner, stores.getFirst())) {
            return;
        }
        MemoryAccess store = stores.getFirst();
        Address cell = Objects.requireNonNull(store.strided());
        PlanEditor ahead = PlanEditor.atEnd(plan, inner.preheader());
        PlanEditor end = PlanEditor.atEnd(plan, inner.latch());
        PlanValue held = end.carry(Sharing.SINGLE, ahead.load(store.element(), ahead.add(cell)));
        for (MemoryAccess load : accesses) {
            if (!load.writes()
                    && cell.equals(load.strided())
                    && load.element() == store.element()) {
                load.value()
                        .replaceWith(
                                load.value().precedes(store.value())
                                        ? held
                                        : Objects.requireNonNull(store.current().data()));
            }
        }
        PlanEditor.setNext(held, Objects.requireNonNull(store.current().data()));
        store.value().remove();

        PlanValue hasRun = end.carry(Sharing.SINGLE, end.not(end.always()));
        PlanEditor.setNext(hasRun, end.always());
        PlanEditor after = PlanEditor.atStart(plan, inner.exit());
        after.emit(new Store<>(after.add(cell), held, hasRun));
    }

    /**
     * An iteration that leaves must not have stored, since the loop leaves with its header's state.
     */
    private static boolean isFixedInLoop(LoopRegion inner, MemoryAccess store) {
        return store.mask() == null
                && store.strided() instanceof Address it
                && it.base().loop() == null
                && it.stride() != 0
                && inner.values().stream()
                        .noneMatch(
                                exit ->
                                        exit.recipe() instanceof ExitIf
                                                && store.value().precedes(exit));
    }
}
