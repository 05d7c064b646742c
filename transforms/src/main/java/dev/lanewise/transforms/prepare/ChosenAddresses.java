package dev.lanewise.transforms.prepare;

import dev.lanewise.core.ir.Op;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/**
 * Takes apart an access that a C compiler made of two, since no vector holds pointers.
 *
 * <pre>
 * (c ? a : b)[i] = x   =>   if (c) a[i] = x;  if (!c) b[i] = x
 * </pre>
 */
public final class ChosenAddresses {
    /** Nested choices could otherwise double the accesses at each level. */
    private static final int MOST_SPLITS = 16;

    private ChosenAddresses() {}

    public static void run(Draft draft) {
        Deque<MemoryAccess> pending = new ArrayDeque<>(MemoryAccess.among(draft.loop().values()));
        for (int splits = 0; splits < MOST_SPLITS && !pending.isEmpty(); ) {
            List<PlanValue> halves = split(draft, pending.remove().current());
            pending.addAll(MemoryAccess.among(halves));
            splits += halves.isEmpty() ? 0 : 1;
        }
    }

    /** The two accesses that replace one; none, if its pointer is no choice. */
    private static List<PlanValue> split(Draft draft, MemoryAccess access) {
        Deque<Op.Offset<PlanValue>> offsets = new ArrayDeque<>();
        PlanValue pointer = access.address();
        while (pointer.op() instanceof Op.Offset<PlanValue> offset) {
            offsets.push(offset);
            pointer = offset.base();
        }
        if (!draft.loop().defines(pointer)
                || !(pointer.op() instanceof Op.Select(var test, var first, var second))) {
            return List.of();
        }
        PlanEditor out = PlanEditor.before(draft.plan(), access.value());
        PlanValue data = access.data();
        List<PlanValue> halves = new ArrayList<>();
        for (PlanValue address : List.of(first, second)) {
            for (Op.Offset<PlanValue> offset : offsets) {
                address = out.offset(address, offset.index(), offset.scale());
            }
            PlanValue mask =
                    out.and(
                            Objects.requireNonNullElse(access.mask(), out.always()),
                            halves.isEmpty() ? test : out.not(test));
            halves.add(
                    out.emit(
                            data == null
                                    ? new Op.Load<>(access.element(), address, mask)
                                    : new Op.Store<>(address, data, mask)));
        }
        if (data == null) {
            access.value().replaceWith(out.select(test, halves.getFirst(), halves.getLast()));
        } else {
            access.value().remove();
        }
        return halves;
    }
}
