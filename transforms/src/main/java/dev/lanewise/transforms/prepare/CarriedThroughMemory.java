package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.transforms.pass.Pointees;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;
import java.util.Objects;

/**
 * Carries in a register what one iteration stores and the next one loads.
 *
 * <pre>
 * a[i] += a[i - 1];   =>   p = a[first - 1];  for (...) { p += a[i]; a[i] = p; }
 * </pre>
 *
 * No other store may reach that memory. The dependence through memory would rule vectors out; the
 * carried value may turn out to be a scan.
 */
public final class CarriedThroughMemory {
    private CarriedThroughMemory() {}

    public static void run(Draft draft) {
        List<MemoryAccess> accesses = MemoryAccess.among(draft.loop().values());
        List<MemoryAccess> stores = accesses.stream().filter(MemoryAccess::writes).toList();
        int state = -1;
        for (MemoryAccess load : accesses) {
            List<MemoryAccess> rivals =
                    stores.stream()
                            .filter(it -> draft.pointees().mayAlias(it.address(), load.address()))
                            .toList();
            if (!load.writes() && rivals.size() == 1 && follows(draft, load, rivals.getFirst())) {
                carry(draft, load, rivals.getFirst(), state--);
            }
        }
    }

    private static boolean follows(Draft draft, MemoryAccess load, MemoryAccess store) {
        boolean mayExit = draft.loop().values().anyMatch(it -> it.recipe() instanceof ExitIf);
        return load.strided() instanceof Address from
                && store.strided() instanceof Address to
                && from.base().equals(to.base())
                && from.stride() == to.stride()
                && Math.abs(from.stride()) >= load.element().bytes()
                && to.displacement() - from.displacement() == to.stride()
                && load.element() == store.element()
                && store.mask() == null
                && load.value().precedes(store.value())
                && (from.inBounds() || (load.mask() == null && !mayExit));
    }

    private static void carry(Draft draft, MemoryAccess load, MemoryAccess store, int state) {
        Address address = Objects.requireNonNull(load.strided());
        PlanEditor ahead = PlanEditor.atEnd(draft.plan(), draft.loop().preheader());
        PlanValue first =
                ahead.load(
                        load.element(),
                        ahead.offset(address.base(), ahead.i64(address.displacement()), 1));
        PlanValue phi =
                PlanEditor.atEnd(draft.plan(), draft.loop().header())
                        .carry(Sharing.SINGLE, ahead.add(new StateIn(state, first)));
        load.value()
                .replaceWith(
                        phi.describedAs(
                                Pointees.rootOf(address.base()).name() + "[]",
                                load.value().line()));
        PlanEditor.setNext(phi, Objects.requireNonNull(store.current().data()));
        PlanEditor after = PlanEditor.atEnd(draft.plan(), draft.loop().exit());
        after.add(new StateOut(state, after.constant(phi.type(), 0), phi));
    }
}
