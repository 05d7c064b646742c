package dev.lanewise.core.evolution;

import dev.lanewise.core.analysis.LoopScope;
import dev.lanewise.core.evolution.Scev.Recurrence;
import dev.lanewise.core.evolution.Scev.Sum;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Relation.Domain;
import dev.lanewise.core.ir.Type.Scalar;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Restates facts about wrapping integers as linear inequalities over the true integers, which is
 * what {@link TripCount} solves.
 *
 * <p>The key step: for a recurrence {@code r} of any width, pick a 64-bit recurrence {@code w} that
 * agrees with it in the low bits and is too small to overflow. As long as {@code w} stays in the
 * range of {@code r}'s type, the two are equal. So "does not wrap" is two more inequalities.
 */
public final class Margins<V extends Node<V>> {
    /** The claim that {@code start + k * step >= 0} in each iteration {@code k} that is run. */
    public record Margin<V extends Node<V>>(Scev<V> start, Scev<V> step) {}

    /** With 64-bit unknowns held to this, and sums to the next, no margin overflows. */
    private static final long LARGEST_UNKNOWN = 1L << 52;

    private static final long LARGEST_SUM = 1L << 60;
    private static final long LARGEST_STEP = 1L << 31;

    private final ScevAlgebra<V> algebra;
    private final LoopScope loop;
    private final List<Margin<V>> margins = new ArrayList<>();
    private final List<Scev<V>> guards = new ArrayList<>();

    Margins(ScevAlgebra<V> algebra, LoopScope loop) {
        this.algebra = algebra;
        this.loop = loop;
    }

    List<Margin<V>> margins() {
        return margins;
    }

    /** Invariant conditions that must hold as well. */
    List<Scev<V>> guards() {
        return guards;
    }

    /** The conditions under which the claims hold up to the given iteration, which is small. */
    public List<Scev<V>> upTo(Scev<V> last) {
        List<Scev<V>> conditions = new ArrayList<>(guards);
        for (Margin<V> margin : margins) {
            conditions.add(algebra.compare(Relation.SGE, margin.start(), 0));
            conditions.add(
                    algebra.compare(
                            Relation.SGE,
                            algebra.add(margin.start(), algebra.mul(margin.step(), last)),
                            0));
        }
        return conditions;
    }

    /** Adds what makes a condition true in every iteration. False if it cannot be stated. */
    public boolean ensure(Scev<V> condition) {
        if (condition.isInvariantIn(loop)) {
            if (!(condition.op() instanceof Compare(var relation, var a, var b))
                    || relation.domain() != Domain.UNSIGNED
                    || a.type() != Scalar.I32) {
                guards.add(condition);
                return true;
            }
            return ensure(relation, a, b);
        }
        return switch (condition.op()) {
            case Compare(var relation, var a, var b) -> ensure(relation, a, b);
            case Binary(var op, var a, var b, _) when op == BinaryOp.AND -> ensure(a) && ensure(b);
            case Binary(var op, var either, var ones, _)
                    when op == BinaryOp.XOR
                            && ones.is(-1)
                            && either.op() instanceof Binary(var inner, var a, var b, _)
                            && inner == BinaryOp.OR ->
                    ensure(algebra.not(a)) && ensure(algebra.not(b));
            case null, default -> false;
        };
    }

    private boolean ensure(Relation relation, Scev<V> a, Scev<V> b) {
        if (relation == Relation.NE) {
            return ensureDifferent(a, b);
        }
        if (relation == Relation.EQ || relation.isFloat()) {
            return false;
        }
        boolean signed = relation.domain() == Domain.SIGNED;
        Scev<V> low = exact(relation.holdsIfLess() ? a : b, signed);
        Scev<V> high = exact(relation.holdsIfLess() ? b : a, signed);
        if (low == null || high == null) {
            return false;
        }
        Scev<V> slack = algebra.sub(high, low);
        return atLeast(slack, relation.holdsIfEqual() ? 0 : 1);
    }

    /** Two values differ as long as the gap that is closing between them stays positive. */
    private boolean ensureDifferent(Scev<V> a, Scev<V> b) {
        Scev<V> gap = linearize(algebra.sub(a, b));
        Recurrence<V> closing = gap == null ? null : gap.recurrenceIn(loop);
        if (gap == null || closing == null || !closing.step().isConstant()) {
            return false;
        }
        boolean falls = closing.step().constant().orElse(0) < 0;
        return ensure(Relation.SGT, falls ? gap : algebra.negate(gap), algebra.sub(gap, gap));
    }

    /** Adds what keeps an expression in a range of signed values. False if it cannot be stated. */
    public boolean ensureWithin(Scev<V> expression, long low, long high) {
        Scev<V> exact = exact(expression, true);
        return exact != null && within(exact, low, high);
    }

    /**
     * The expression as an invariant or a recurrence of its own type, assuming that whatever it
     * extends does not wrap; or null.
     */
    public @Nullable Scev<V> linearize(Scev<V> expression) {
        if (isLinear(expression)) {
            return expression;
        }
        if (expression.op() instanceof Cast(var op, var narrow, _) && op.isExtension()) {
            Scev<V> exact = exact(narrow, op == CastOp.SEXT);
            return exact == null ? null : algebra.resize(exact, expression.type(), true);
        }
        boolean isProduct =
                expression.op() instanceof Binary(var op, _, _, _) && op == BinaryOp.MUL;
        if (!isProduct && !(expression.form() instanceof Sum<V>)) {
            return null;
        }
        Scev<V> rebuilt =
                algebra.rebuild(
                        expression,
                        part -> {
                            Scev<V> linear = isShallow(part) ? linearize(part) : null;
                            return linear != null ? linear : part;
                        });
        return isLinear(rebuilt) ? rebuilt : null;
    }

    /** Only casts lead further down, which bounds the recursion by the number of widths. */
    private boolean isShallow(Scev<V> part) {
        return part.op() instanceof Cast<Scev<V>>
                || part.parts().stream().allMatch(it -> isLinear(it) || it.op() instanceof Cast<?>);
    }

    private boolean isLinear(Scev<V> expression) {
        return expression.isInvariantIn(loop) || expression.recurrenceIn(loop) != null;
    }

    /** The true integer that an expression stands for, as a small linear {@code i64}; or null. */
    private @Nullable Scev<V> exact(Scev<V> expression, boolean signed) {
        Scalar type = expression.type();
        Scev<V> linear = type == Scalar.I1 ? null : linearize(expression);
        if (linear == null) {
            return null;
        }
        Recurrence<V> recurrence = linear.recurrenceIn(loop);
        if (recurrence == null && signed && type != Scalar.I64) {
            return algebra.resize(linear, Scalar.I64, true);
        }
        Scev<V> wide = lift(recurrence == null ? linear : recurrence.start());
        if (recurrence != null) {
            Scev<V> step = algebra.resize(recurrence.step(), Scalar.I64, true);
            if (!algebra.rangeOf(step).isWithin(-LARGEST_STEP, LARGEST_STEP)) {
                return null;
            }
            wide = algebra.recurrence(wide, step, loop);
        }
        if (type == Scalar.I64) {
            return within(wide, signed ? -LARGEST_SUM : 0, LARGEST_SUM) ? wide : null;
        }
        if (signed) {
            return within(wide, type.signedMin(), type.signedMax()) ? wide : null;
        }
        // A negative constant stands for a large unsigned one; other values are taken to be small.
        Scev<V> first = recurrence == null ? linear : recurrence.start();
        if (first.isConstant() && first.constant().orElseThrow() < 0) {
            wide = algebra.binary(BinaryOp.ADD, wide, 1L << type.bits());
        }
        return within(wide, 0, type.unsigned(-1)) ? wide : null;
    }

    /**
     * A small {@code i64} with the same low bits. Extending a sum term by term is not the same as
     * extending the sum, but lets {@code i - 1}, {@code i} and {@code i + 1} share their terms.
     */
    private Scev<V> lift(Scev<V> invariant) {
        Scev<V> termwise = algebra.combine(algebra.asSum(invariant), Scalar.I64, this::small);
        boolean fits = algebra.rangeOf(termwise).isWithin(-LARGEST_SUM, LARGEST_SUM);
        return fits ? termwise : small(invariant);
    }

    private Scev<V> small(Scev<V> invariant) {
        Scev<V> wide = algebra.resize(invariant, Scalar.I64, true);
        Scev<V> capped = algebra.binary(BinaryOp.SMIN, wide, LARGEST_UNKNOWN);
        Scev<V> clamped = algebra.binary(BinaryOp.SMAX, capped, -LARGEST_UNKNOWN);
        guards.add(algebra.compare(Relation.EQ, clamped, wide));
        return clamped;
    }

    private boolean within(Scev<V> exact, long low, long high) {
        return atLeast(exact, low) && atLeast(algebra.negate(exact), -high);
    }

    private boolean atLeast(Scev<V> exact, long least) {
        Scev<V> slack = algebra.binary(BinaryOp.SUB, exact, least);
        Recurrence<V> recurrence = slack.recurrenceIn(loop);
        if (recurrence == null) {
            margins.add(new Margin<>(slack, algebra.i64(0)));
            return slack.isInvariantIn(loop);
        }
        // A margin that grows needs checking only at the start.
        boolean grows = algebra.rangeOf(recurrence.step()).isNonNegative();
        margins.add(new Margin<>(recurrence.start(), grows ? algebra.i64(0) : recurrence.step()));
        return true;
    }
}
