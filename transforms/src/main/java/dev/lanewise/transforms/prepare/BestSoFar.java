package dev.lanewise.transforms.prepare;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.Pointees;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Carries the best element beside its index, where a search loads it again in each iteration.
 *
 * <pre>
 * if (f(a[i]) < f(a[best])) best = i;
 *   =>   key = f(a[best]);  for (...) if (f(a[i]) < key) { key = f(a[i]); best = i; }
 * </pre>
 *
 * A check of {@code best} that {@code i} passes too is needed only for its first value.
 */
public final class BestSoFar {
    private final Draft draft;
    private final LoopRegion loop;
    private final PlanValue best;

    /**
     * What is computed from {@code best}, to the same computation on the index that may replace it.
     */
    private final Map<PlanValue, PlanValue> twins = new IdMap<>();

    private BestSoFar(Draft draft, PlanValue best) {
        this.draft = draft;
        this.best = best;
        loop = draft.loop();
    }

    public static void run(Draft draft) {
        if (draft.mayFault() || draft.loop().values().anyMatch(it -> it.recipe().writes())) {
            return;
        }
        for (PlanValue phi : draft.view().phis()) {
            if (((Carried) phi.recipe()).next().op() instanceof Select(_, var a, var b)
                    && a.equals(phi) != b.equals(phi)
                    && phi.type().element().isInteger()) {
                new BestSoFar(draft, phi).rewrite();
            }
        }
    }

    /** The update compares the key, perhaps as one of two conditions. */
    private void rewrite() {
        findTwins();
        PlanValue test = update().condition();
        for (PlanValue part :
                test.op() instanceof Binary<PlanValue> ? test.operands() : List.of(test)) {
            if (part.op() instanceof Compare(_, var left, var right)) {
                carryIfTwins(left, right);
                carryIfTwins(right, left);
            }
        }
    }

    private Select<PlanValue> update() {
        return (Select<PlanValue>) Objects.requireNonNull(((Carried) best.recipe()).next().op());
    }

    /** With no store in the loop, even equal loads give one value. */
    private void findTwins() {
        Map<Op<PlanValue>, PlanValue> computed = new HashMap<>();
        for (PlanValue value : loop.values()) {
            if (value.op() instanceof Op<PlanValue> op
                    && canRunAhead(op)
                    && computed.putIfAbsent(op, value) instanceof PlanValue earlier) {
                value.replaceWith(earlier);
            }
        }
        twins.put(best, update().ifTrue().equals(best) ? update().ifFalse() : update().ifTrue());
        for (PlanValue value : loop.values()) {
            if (value.op() instanceof Op<PlanValue> op
                    && value.operands().anyMatch(twins::containsKey)
                    && value.operands().allMatch(it -> twins.containsKey(it) || !loop.defines(it))
                    && computed.get(op.map(it -> twins.getOrDefault(it, it)))
                            instanceof PlanValue twin) {
                twins.put(value, twin);
            }
        }
    }

    /** Memory of a known length has an exit for each index that is out of range. */
    private boolean canRunAhead(Op<PlanValue> op) {
        return op instanceof Load(_, var address, var mask)
                ? mask == null
                        && draft.pointees().extentOf(draft.plan(), Pointees.rootOf(address)) != null
                : op.isSpeculatable();
    }

    private void carryIfTwins(PlanValue key, PlanValue candidate) {
        if (!candidate.equals(twins.get(key)) || !loads(key)) {
            return;
        }
        List<PlanValue> checks = loop.values().filter(this::checksBest);
        if (!checks.stream().allMatch(this::holdsAfterFirst)) {
            return;
        }
        Carried carried = (Carried) best.recipe();
        PlanValue first = Objects.requireNonNull(Classification.firstValueOf(best));
        PlanEditor entry = PlanEditor.atEnd(draft.plan(), draft.plan().entry());
        for (PlanValue check : checks) {
            draft.guard(entry.not(evaluate(conditionOf(check), first, entry)));
            check.remove();
        }
        PlanEditor ahead = PlanEditor.atEnd(draft.plan(), loop.preheader());
        PlanEditor end = PlanEditor.atEnd(draft.plan(), loop.latch());
        PlanValue phi = end.carry(Sharing.SINGLE, evaluate(key, carried.start(), ahead));
        key.replaceWith(phi.describedAs(best.name(), best.line()));
        Select<PlanValue> update = update();
        boolean takesIf = update.ifFalse().equals(best);
        PlanEditor.setNext(
                phi,
                end.select(
                        update.condition(), takesIf ? candidate : phi, takesIf ? phi : candidate));
    }

    private boolean checksBest(PlanValue value) {
        return value.recipe() instanceof ExitIf(var condition, var mask)
                && (inputsOf(condition).contains(best) || inputsOf(mask).contains(best));
    }

    private boolean holdsAfterFirst(PlanValue check) {
        return twins.get(conditionOf(check)) instanceof PlanValue twin
                && isUnmaskedExit(check)
                && twin.users().stream().anyMatch(BestSoFar::isUnmaskedExit)
                && !loads(conditionOf(check))
                && inputsOf(conditionOf(check)).stream().allMatch(this::isKnownAtEntry);
    }

    private boolean isKnownAtEntry(PlanValue value) {
        return value.equals(best) || value.op() != null || value.recipe() instanceof LiveIn;
    }

    private static boolean isUnmaskedExit(PlanValue value) {
        return value.recipe() instanceof ExitIf(_, var mask) && mask.is(-1);
    }

    private static PlanValue conditionOf(PlanValue exit) {
        return ((ExitIf) exit.recipe()).condition();
    }

    private boolean loads(PlanValue value) {
        return inputsOf(value).stream().anyMatch(it -> it.recipe().touchesMemory());
    }

    /** All that one iteration's value is computed from. */
    private static List<PlanValue> inputsOf(PlanValue root) {
        return Graphs.postorder(List.of(root), BestSoFar::operandsOf);
    }

    private static List<PlanValue> operandsOf(PlanValue value) {
        return value.op() == null ? List.of() : value.operands();
    }

    /** Computes a value of the loop for a given {@code best}. */
    private PlanValue evaluate(PlanValue root, PlanValue index, PlanEditor out) {
        Map<PlanValue, PlanValue> copies = new IdMap<>();
        copies.put(best, index);
        return Graphs.evaluate(
                root,
                copies,
                BestSoFar::operandsOf,
                value ->
                        value.op() instanceof Op<PlanValue> op
                                ? out.emit(op.map(it -> copies.getOrDefault(it, it)))
                                : value);
    }
}
