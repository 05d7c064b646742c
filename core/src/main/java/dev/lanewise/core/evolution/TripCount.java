package dev.lanewise.core.evolution;

import dev.lanewise.core.analysis.LoopScope;
import dev.lanewise.core.evolution.Margins.Margin;
import dev.lanewise.core.evolution.Scev.Term;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A number of iterations in which no counted exit is taken and every assumption holds.
 *
 * <p>Vector code only advances a loop, and the original finishes it. So a lower bound is enough,
 * and exits, bounds checks and "does not wrap" are all one kind of thing: a limit on the count.
 */
public final class TripCount<V extends Node<V>> {
    private final ScevAlgebra<V> algebra;
    private final LoopScope loop;
    private final List<Margin<V>> margins = new ArrayList<>();
    private final Set<Scev<V>> guards = new LinkedHashSet<>();

    public TripCount(ScevAlgebra<V> algebra, LoopScope loop) {
        this.algebra = algebra;
        this.loop = loop;
    }

    /** A blank set of claims, to {@link #adopt} or to test with {@link #implies}. */
    public Margins<V> propose() {
        return new Margins<>(algebra, loop);
    }

    /** Limits the count so that a condition holds throughout. False if it cannot be counted. */
    public boolean require(Scev<V> condition) {
        Margins<V> claims = propose();
        boolean countable = claims.ensure(condition);
        if (countable) {
            adopt(claims);
        }
        return countable;
    }

    public void adopt(Margins<V> claims) {
        for (Scev<V> guard : claims.guards()) {
            if (!guard.is(-1)) {
                guards.add(guard);
            }
        }
        for (Margin<V> margin : claims.margins()) {
            if (!implies(margin)) {
                margins.removeIf(weaker -> covers(margin, weaker));
                margins.add(margin);
            }
        }
    }

    /** Whether the claims hold in every counted iteration already. */
    public boolean implies(Margins<V> claims) {
        return claims.guards().stream().allMatch(guard -> guard.is(-1) || guards.contains(guard))
                && claims.margins().stream().allMatch(this::implies);
    }

    /** Whether anything limits the count. */
    public boolean isBounded() {
        return margins.stream().anyMatch(margin -> !margin.step().is(0));
    }

    /** The conditions without which no iteration may be run. */
    public List<Scev<V>> guards() {
        List<Scev<V>> all = new ArrayList<>(guards);
        // One sign test serves for all the margins that do not shrink.
        margins.stream()
                .filter(margin -> margin.step().is(0))
                .map(Margin::start)
                .reduce(algebra::or)
                .ifPresent(signs -> all.add(algebra.compare(Relation.SGE, signs, 0)));
        return all;
    }

    /** The count as an {@code i64}, given the guards. It may be zero or negative. */
    public Scev<V> count() {
        Map<Scev<V>, List<Scev<V>>> byRate = new LinkedHashMap<>();
        for (Margin<V> margin : margins) {
            if (!margin.step().is(0)) {
                byRate.computeIfAbsent(algebra.negate(margin.step()), _ -> new ArrayList<>())
                        .add(margin.start());
            }
        }
        return byRate.entrySet().stream()
                .map(group -> iterations(smallest(group.getValue()), group.getKey()))
                .reduce((a, b) -> algebra.binary(BinaryOp.SMIN, a, b))
                .orElseThrow();
    }

    /** A margin whose rate is known only at run time may turn out not to shrink at all. */
    private Scev<V> iterations(Scev<V> slack, Scev<V> rate) {
        if (rate.isConstant()) {
            return iterations(slack, rate.constant().orElseThrow());
        }
        Scev<V> lasts =
                algebra.binary(BinaryOp.UDIV, slack, algebra.binary(BinaryOp.SMAX, rate, 1));
        Scev<V> count =
                algebra.select(
                        algebra.compare(Relation.SGT, rate, 0),
                        algebra.binary(BinaryOp.ADD, lasts, 1),
                        algebra.i64(Integer.MAX_VALUE));
        return algebra.select(
                algebra.compare(Relation.SGE, slack, 0),
                algebra.binary(BinaryOp.SMIN, count, Integer.MAX_VALUE),
                algebra.i64(0));
    }

    private Scev<V> iterations(Scev<V> slack, long rate) {
        Scev<V> room = algebra.binary(BinaryOp.ADD, slack, rate);
        return Long.bitCount(rate) == 1
                ? algebra.binary(BinaryOp.ASHR, room, Long.numberOfTrailingZeros(rate))
                : algebra.binary(BinaryOp.SDIV, room, rate);
    }

    /** The minimum, with what all have in common taken out: {@code min(n, length) - i}. */
    private Scev<V> smallest(List<Scev<V>> values) {
        Scev.Sum<V> first = algebra.asSum(values.getFirst());
        List<Term<V>> shared = new ArrayList<>(first.terms());
        values.forEach(value -> shared.retainAll(algebra.asSum(value).terms()));
        Scev<V> common =
                algebra.combine(
                        new Scev.Sum<>(Scalar.I64, shared, first.constant()), Scalar.I64, it -> it);
        Scev<V> least =
                values.stream()
                        .map(value -> algebra.sub(value, common))
                        .reduce((a, b) -> algebra.binary(BinaryOp.SMIN, a, b))
                        .orElseThrow();
        return algebra.add(least, common);
    }

    private boolean implies(Margin<V> margin) {
        if (margin.step().is(0) && algebra.rangeOf(margin.start()).isNonNegative()) {
            return true;
        }
        for (Margin<V> known : margins) {
            if (covers(known, margin)) {
                return true;
            }
        }
        return false;
    }

    /** A margin that starts no higher and shrinks no slower runs out first. */
    private boolean covers(Margin<V> stronger, Margin<V> weaker) {
        return isAtLeast(weaker.step(), stronger.step())
                && isAtLeast(weaker.start(), stronger.start());
    }

    private boolean isAtLeast(Scev<V> a, Scev<V> b) {
        return a.equals(b) || algebra.isAtLeast(a, b);
    }
}
