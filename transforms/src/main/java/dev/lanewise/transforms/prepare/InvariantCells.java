package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.transforms.pass.Pointees;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Keeps an element at a fixed address in a register while the loop runs.
 *
 * <pre>
 * for (...) total[k] += a[i];   =>   t = total[k]; for (...) t += a[i]; if (any ran) total[k] = t;
 * </pre>
 *
 * The two agree if no other access touches the element, which the dependence checks see to: they
 * count the accesses ahead of and after the loop as made in every iteration.
 */
public final class InvariantCells {
    private final Draft draft;
    private final LoopRegion loop;
    private final PlanEditor ahead;

    private InvariantCells(Draft draft) {
        this.draft = draft;
        loop = draft.loop();
        ahead = PlanEditor.atEnd(draft.plan(), loop.preheader());
    }

    public static void run(Draft draft) {
        Map<PlanValue, List<MemoryAccess>> cells = new LinkedHashMap<>();
        for (MemoryAccess access : MemoryAccess.among(draft.loop().values())) {
            if (access.strided() instanceof Address address && address.stride() == 0) {
                cells.computeIfAbsent(access.address(), _ -> new ArrayList<>()).add(access);
            }
        }
        cells.values().forEach(accesses -> new InvariantCells(draft).promote(accesses));
    }

    private void promote(List<MemoryAccess> accesses) {
        MemoryAccess first = accesses.getFirst();
        boolean reads = accesses.stream().anyMatch(access -> !access.writes());
        if (accesses.stream().anyMatch(access -> access.element() != first.element())
                || (reads && !isSureToBeValid(accesses))) {
            return;
        }
        Address address = Objects.requireNonNull(first.strided());
        PlanValue cell = ahead.offset(address.base(), ahead.i64(address.displacement()), 1);
        PlanValue initial =
                reads
                        ? ahead.atLine(first.value().line()).load(first.element(), cell)
                        : ahead.constant(first.element(), 0);
        if (accesses.stream().noneMatch(MemoryAccess::writes)) {
            accesses.forEach(load -> load.value().replaceWith(initial));
        } else {
            carry(accesses, cell, initial);
        }
    }

    /** The guards have shown that the first iteration runs, at least as far as any tested exit. */
    private boolean isSureToBeValid(List<MemoryAccess> accesses) {
        return accesses.getFirst().isInBounds()
                || (accesses.stream().anyMatch(access -> access.mask() == null)
                        && loop.values().stream().noneMatch(it -> it.recipe() instanceof ExitIf));
    }

    private void carry(List<MemoryAccess> accesses, PlanValue cell, PlanValue initial) {
        PlanEditor end = PlanEditor.atEnd(draft.plan(), loop.latch());
        PlanValue held = end.carry(Sharing.SINGLE, initial);
        String array = Pointees.rootOf(cell).name();
        held.describedAs(array.isEmpty() ? "" : array + "[]", accesses.getFirst().value().line());
        PlanValue contents = held;
        PlanValue written = end.not(end.always());
        for (MemoryAccess original : accesses) {
            MemoryAccess access = original.current();
            PlanValue data = access.data();
            if (data == null) {
                access.value().replaceWith(contents);
                continue;
            }
            PlanEditor out = PlanEditor.before(draft.plan(), access.value());
            PlanValue mask = Objects.requireNonNullElse(access.mask(), out.always());
            contents = out.select(mask, data, contents);
            written = out.or(written, mask);
            access.value().remove();
        }
        PlanValue result = held.users().isEmpty() ? phiThatTakes(contents, held) : held;
        PlanEditor.setNext(held, contents);

        PlanEditor after = PlanEditor.atEnd(draft.plan(), loop.exit());
        PlanValue happened = draft.hasAdvanced(after);
        if (!written.is(-1)) {
            happened = end.carry(Sharing.SINGLE, end.not(end.always()));
            PlanEditor.setNext(happened, end.or(happened, written));
        }
        after.emit(new Store<>(cell, result, happened));
    }

    /** An accumulator that is stored in each iteration already holds the cell's last value. */
    private PlanValue phiThatTakes(PlanValue next, PlanValue otherwise) {
        for (PlanValue phi : loop.phis()) {
            if (!phi.equals(otherwise)
                    && phi.recipe() instanceof Carried it
                    && it.next().equals(next)) {
                return phi;
            }
        }
        return otherwise;
    }
}
