package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Relation.Domain;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings two common ways to write a minimum or maximum to the form that lanes can follow.
 *
 * <pre>
 * max = max > x ? max : x;                 =>   leave at a NaN;  if (x >= max) max = x;
 * if (x < min) min = x; else if (x > max) max = x;   =>   the same without else, given min <= max
 * </pre>
 *
 * The first takes a NaN, and then whatever follows it. In the second the two only move apart.
 */
public final class Extremes {
    private final Draft draft;
    private final PlanEditor entry;

    private Extremes(Draft draft) {
        this.draft = draft;
        entry = PlanEditor.atEnd(draft.plan(), draft.plan().entry());
    }

    public static void run(Draft draft) {
        Extremes pass = new Extremes(draft);
        List<PlanValue> body = draft.loop().values();
        // An exit would rule out loads that no test guards.
        if (!draft.mayFault() && body.stream().noneMatch(it -> it.recipe().writes())) {
            draft.view().phis().forEach(pass::leaveAtNan);
        }
        body.forEach(pass::dropElse);
    }

    private void leaveAtNan(PlanValue phi) {
        if (!(nextOf(phi).op() instanceof Select(var test, var a, var b))
                || a.equals(phi) == b.equals(phi)
                || !(Classification.firstValueOf(phi) instanceof PlanValue first)) {
            return;
        }
        PlanValue x = a.equals(phi) ? b : a;
        if (relationOf(test, x, phi) instanceof Relation tested
                && tested.isFloat()
                && tested.holdsIfLess() != tested.holdsIfGreater()
                && tested.holdsIfUnordered() == x.equals(a)) {
            draft.guard(entry.compare(Relation.FORD, first, first));
            PlanEditor out = PlanEditor.before(draft.plan(), test);
            out.add(new ExitIf(out.compare(Relation.FUNO, x, x), out.always()));
            Relation keepsAtNan =
                    Relation.of(
                            Domain.FLOAT,
                            tested.holdsIfLess(),
                            tested.holdsIfEqual(),
                            tested.holdsIfGreater(),
                            !tested.holdsIfUnordered());
            test.replaceWith(out.compare(keepsAtNan, x, phi));
        }
    }

    private void dropElse(PlanValue value) {
        switch (value.op()) {
            case Binary(var op, var a, var b, _) when op == AND -> {
                if (implies(b, a)) {
                    value.replaceWith(b);
                } else if (implies(a, b)) {
                    value.replaceWith(a);
                }
            }
            case Select(var test, var extreme, var phi)
                    when extreme.op() instanceof Binary(var op, var a, var b, _)
                            && (op == SMIN || op == SMAX)
                            && extreme.operands().contains(phi) -> {
                Relation beats = op == SMAX ? Relation.SGT : Relation.SLT;
                if (implies(a.equals(phi) ? b : a, beats, phi, test)) {
                    value.replaceWith(extreme);
                }
            }
            case null, default -> {}
        }
    }

    private boolean implies(PlanValue premise, PlanValue test) {
        return premise.op() instanceof Compare(var relation, var a, var b)
                && (implies(a, relation, b, test) || implies(b, relation.swapped(), a, test));
    }

    /**
     * Whether an {@code x} that beats one extreme passes a test against the other. If so, this adds
     * the guard that they start in order.
     */
    private boolean implies(PlanValue x, Relation beats, PlanValue phi, PlanValue test) {
        PlanValue other = test.op() instanceof Compare(_, var a, var b) ? (a.equals(x) ? b : a) : x;
        if (!isOrdering(beats)
                || other.equals(phi)
                || !(relationOf(test, x, other) instanceof Relation tested)
                || tested.domain() != beats.domain()
                || !(beats.holdsIfGreater() ? tested.holdsIfGreater() : tested.holdsIfLess())
                || (beats.holdsIfEqual() && !tested.holdsIfEqual())) {
            return false;
        }
        PlanValue low = firstIfOnly(false, beats.holdsIfGreater() ? other : phi);
        PlanValue high = firstIfOnly(true, beats.holdsIfGreater() ? phi : other);
        if (low == null || high == null) {
            return false;
        }
        draft.guard(entry.compare(beats.isFloat() ? Relation.FOLE : Relation.SLE, low, high));
        return true;
    }

    /** The first value of a phi that moves in one direction only; else null. */
    private static @Nullable PlanValue firstIfOnly(boolean rises, PlanValue phi) {
        if (!(phi.recipe() instanceof Carried)) {
            return null;
        }
        boolean isMonotonic =
                nextOf(phi).op() instanceof Select(var test, var a, var b)
                        ? (isNoWorse(a, phi, rises) || isTakenIfBetter(a, test, true, phi, rises))
                                && (isNoWorse(b, phi, rises)
                                        || isTakenIfBetter(b, test, false, phi, rises))
                        : isNoWorse(nextOf(phi), phi, rises);
        return isMonotonic ? Classification.firstValueOf(phi) : null;
    }

    private static boolean isNoWorse(PlanValue value, PlanValue phi, boolean rises) {
        return value.equals(phi)
                || (value.op() instanceof Binary(var op, _, _, _)
                        && op == (rises ? SMAX : SMIN)
                        && value.operands().contains(phi));
    }

    private static boolean isTakenIfBetter(
            PlanValue x, PlanValue test, boolean takenIf, PlanValue phi, boolean rises) {
        boolean isConjunction =
                takenIf && test.op() instanceof Binary(var op, _, _, _) && op == AND;
        for (PlanValue part : isConjunction ? test.operands() : List.of(test)) {
            if (relationOf(part, x, phi) instanceof Relation tested) {
                Relation beats = takenIf ? tested : tested.negated();
                if (isOrdering(beats) && beats.holdsIfGreater() == rises) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isOrdering(Relation relation) {
        return (relation.domain() == Domain.SIGNED || relation.isFloat())
                && relation.holdsIfLess() != relation.holdsIfGreater()
                && !relation.holdsIfUnordered();
    }

    /** What a test says of {@code a} against {@code b}, if it compares those two. */
    private static @Nullable Relation relationOf(PlanValue test, PlanValue a, PlanValue b) {
        if (!(test.op() instanceof Compare(var relation, var left, var right))) {
            return null;
        }
        if (left.equals(a) && right.equals(b)) {
            return relation;
        }
        return left.equals(b) && right.equals(a) ? relation.swapped() : null;
    }

    private static PlanValue nextOf(PlanValue phi) {
        return ((Carried) phi.recipe()).next();
    }
}
