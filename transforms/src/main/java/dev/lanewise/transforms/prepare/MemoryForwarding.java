package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.Conditions;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Removes accesses that repeat another of the same iteration.
 *
 * <pre>
 * x = a[i]; y = a[i]                       =>   y = x
 * a[i] = x; y = a[i]                       =>   y = x
 * if (c) a[i] = x; if (!c) a[i] = y        =>   a[i] = c ? x : y
 * </pre>
 *
 * Nothing between the two may touch that element on the same path. A merged store writes exactly
 * where one of the two did.
 */
public final class MemoryForwarding {
    private final Draft draft;
    private final List<PlanValue> effects = new ArrayList<>();

    private MemoryForwarding(Draft draft) {
        this.draft = draft;
        for (PlanValue value : draft.loop().values()) {
            if (value.recipe().touchesMemory() || value.recipe() instanceof ExitIf) {
                effects.add(value);
            }
        }
    }

    public static void run(Draft draft) {
        MemoryForwarding pass = new MemoryForwarding(draft);
        for (int i = 0; i < pass.effects.size(); i++) {
            MemoryAccess access = pass.accessAt(i);
            if (access != null && !access.writes()) {
                pass.forwardTo(access, i);
            }
        }
        // The two arms of one choice merge first, so that nested choices keep their shape.
        pass.mergeStores(true);
        pass.mergeStores(false);
    }

    private void mergeStores(boolean onlyArms) {
        for (int i = 0; i < effects.size(); i++) {
            MemoryAccess access = accessAt(i);
            if (access != null && access.writes()) {
                mergeInto(access, i, onlyArms);
            }
        }
    }

    private static boolean areArmsOfOneChoice(MemoryAccess a, MemoryAccess b) {
        Conditions<PlanValue> logic = new Conditions<>();
        long rows = logic.table(a.mask()) | logic.table(b.mask());
        return rows == -1 || logic.simplest(rows, -1) != null;
    }

    private @Nullable MemoryAccess accessAt(int position) {
        PlanValue value = effects.get(position);
        return value.block() == null ? null : MemoryAccess.of(value);
    }

    private void forwardTo(MemoryAccess load, int position) {
        for (int i = position - 1; i >= 0; i--) {
            MemoryAccess earlier = accessAt(i);
            if (earlier == null) {
                if (effects.get(i).recipe() instanceof ExitIf && load.mask() != null) {
                    return; // The exit may be what makes this load safe where the other is not.
                }
            } else if (isSameElement(earlier, load) && supplies(earlier, load)) {
                PlanValue stored = earlier.data();
                load.value().replaceWith(stored != null ? stored : earlier.value());
                return;
            } else if (earlier.conflictsWith(load, draft.pointees())) {
                return;
            }
        }
    }

    /** Of two loads that between them happen always, the first can serve for both. */
    private static boolean supplies(MemoryAccess earlier, MemoryAccess load) {
        if (Conditions.implies(load.mask(), earlier.mask())) {
            return true;
        }
        Conditions<PlanValue> logic = new Conditions<>();
        boolean always = (logic.table(earlier.mask()) | logic.table(load.mask())) == -1;
        if (earlier.writes() || !always || !logic.isExact()) {
            return false;
        }
        earlier.redirect(earlier.address(), null);
        return true;
    }

    private void mergeInto(MemoryAccess store, int position, boolean onlyArms) {
        for (int i = position - 1; i >= 0; i--) {
            MemoryAccess earlier = accessAt(i);
            if (earlier == null) {
                continue; // An iteration that exits is not run at all, so stores pass exits freely.
            }
            if (earlier.writes()
                    && isSameElement(earlier, store)
                    && (!onlyArms || areArmsOfOneChoice(earlier, store))
                    && canDelay(earlier, i, position)) {
                merge(earlier, store);
                store = store.current();
            }
        }
    }

    private boolean canDelay(MemoryAccess store, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            MemoryAccess between = accessAt(i);
            if (between != null && store.conflictsWith(between, draft.pointees())) {
                return false;
            }
        }
        return true;
    }

    private void merge(MemoryAccess earlier, MemoryAccess later) {
        PlanValue first = earlier.mask();
        PlanValue second = later.mask();
        if (second != null) {
            PlanEditor out = PlanEditor.before(draft.plan(), later.value());
            Conditions<PlanValue> logic = new Conditions<>();
            long secondRows = logic.table(second);
            long rows = logic.table(first) | secondRows;
            PlanValue choice = Objects.requireNonNullElse(logic.simplest(secondRows, rows), second);
            PlanValue mask = null;
            if (first != null && (rows != -1 || !logic.isExact())) {
                PlanValue known = logic.simplest(rows, -1);
                mask = known != null ? known : out.or(first, second);
            }
            PlanValue data =
                    choose(
                            out,
                            choice,
                            Objects.requireNonNull(later.data()),
                            Objects.requireNonNull(earlier.data()));
            later.value().setRecipe(new Instruction(new Store<>(later.address(), data, mask)));
        }
        earlier.value().remove();
    }

    /** Chooses ahead of a truncation, where a clamp is still plain to see. */
    private static PlanValue choose(PlanEditor out, PlanValue condition, PlanValue a, PlanValue b) {
        PlanValue wideA = untruncated(a);
        PlanValue wideB = untruncated(b);
        Scalar wide = (a.isConstant() ? wideB : wideA).type().element();
        if (condition.op() instanceof Compare(_, var x, var y) && !wide.isFloat()) {
            wideA = a.isConstant() ? widenLike(out, a, wide, x, y) : wideA;
            wideB = b.isConstant() ? widenLike(out, b, wide, x, y) : wideB;
        }
        return wideA.type().equals(wideB.type())
                ? out.resize(out.select(condition, wideA, wideB), a.type().element(), true)
                : out.select(condition, a, b);
    }

    /** Any wide constant with the same low bits will do; the one that is compared with is best. */
    private static PlanValue widenLike(
            PlanEditor out, PlanValue constant, Scalar wide, PlanValue x, PlanValue y) {
        PlanValue unsigned = out.resize(constant, wide, false);
        return unsigned.equals(x) || unsigned.equals(y)
                ? unsigned
                : out.resize(constant, wide, true);
    }

    private static PlanValue untruncated(PlanValue value) {
        return value.op() instanceof Cast(var op, var wide, _) && op == CastOp.TRUNC ? wide : value;
    }

    private static boolean isSameElement(MemoryAccess a, MemoryAccess b) {
        return a.address().equals(b.address()) && a.element() == b.element();
    }
}
