package dev.lanewise.core.carried;

import dev.lanewise.core.analysis.LinearLoop;
import dev.lanewise.core.analysis.LoopStructure.Carry;
import dev.lanewise.core.carried.CarriedValue.Induction;
import dev.lanewise.core.evolution.Margins;
import dev.lanewise.core.evolution.ScalarEvolution;
import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.evolution.ScevAlgebra;
import dev.lanewise.core.evolution.TripCount;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Flags.Flag;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the phis that are functions of the iteration number. Where that holds only under an
 * assumption, the trip count is limited to match and the evolution is told.
 */
public final class Inductions<V extends Node<V>> {
    private final LinearLoop<V> loop;
    private final ScalarEvolution<V> evolution;
    private final ScevAlgebra<V> algebra;
    private final TripCount<V> trips;

    private Inductions(LinearLoop<V> loop, ScalarEvolution<V> evolution, TripCount<V> trips) {
        this.loop = loop;
        this.evolution = evolution;
        this.algebra = evolution.algebra();
        this.trips = trips;
    }

    public static <V extends Node<V>> List<Induction<V>> find(
            LinearLoop<V> loop, ScalarEvolution<V> evolution, TripCount<V> trips) {
        Inductions<V> finder = new Inductions<>(loop, evolution, trips);
        List<Induction<V>> found = new ArrayList<>();
        for (V phi : loop.phis()) {
            Scev<V> closedForm = finder.closedForm(phi);
            if (closedForm != null) {
                found.add(new Induction<>(phi, closedForm));
            }
        }
        return found;
    }

    private @Nullable Scev<V> closedForm(V phi) {
        Carry<V> carry = loop.carryOf(phi);
        Scev<V> plain = evolution.of(phi);
        if (plain.isInvariantIn(loop.scope()) || plain.recurrenceIn(loop.scope()) != null) {
            return plain;
        }
        if (carry == null || plain.type() == Scalar.I1 || phi.type() == Scalar.PTR) {
            return null;
        }
        Scev<V> start = evolution.of(carry.start());
        Scev<V> next = evolution.overPhis(carry.next());
        Scev<V> form;
        if (plain.type().isFloat()) {
            form = floating(phi, start, carry.next());
        } else if (next.op() instanceof Cast(var op, var narrow, _) && op.isExtension()) {
            form = wrapping(plain, start, op, narrow);
        } else {
            form = throughCasts(plain, start, next);
        }
        if (form != null) {
            evolution.assume(plain, form);
        }
        return form;
    }

    /** {@code x = (short) (x + c)}: a narrow recurrence, extended, if it starts in range. */
    private @Nullable Scev<V> wrapping(Scev<V> phi, Scev<V> start, CastOp extend, Scev<V> next) {
        Scev<V> step = algebra.sub(next, algebra.resize(phi, next.type(), true));
        if (next.type() == Scalar.I1 || !step.isInvariantIn(loop.scope())) {
            return null;
        }
        Scev<V> first = algebra.resize(start, next.type(), true);
        trips.require(algebra.compare(Relation.EQ, algebra.cast(extend, first, phi.type()), start));
        return algebra.cast(extend, algebra.recurrence(first, step, loop.scope()), phi.type());
    }

    /** {@code x = (short) x + c}: the casts do nothing for as long as {@code x} fits. */
    private @Nullable Scev<V> throughCasts(Scev<V> phi, Scev<V> start, Scev<V> next) {
        for (Scev.Term<V> term : algebra.asSum(next).terms()) {
            Scev<V> step = algebra.sub(next, term.factor());
            if (term.factor().op() instanceof Cast(var extend, var narrow, _)
                    && extend.isExtension()
                    && narrow.type() != Scalar.I1
                    && narrow.equals(algebra.resize(phi, narrow.type(), true))
                    && step.isInvariantIn(loop.scope())) {
                Scev<V> form = algebra.recurrence(start, step, loop.scope());
                Scalar type = narrow.type();
                boolean signed = extend == CastOp.SEXT;
                long low = signed ? type.signedMin() : 0;
                if (!holdWithin(form, low, signed ? type.signedMax() : type.unsigned(-1))) {
                    return null;
                }
                Scev<V> cut = algebra.resize(form, type, true);
                evolution.assume(algebra.cast(extend, cut, phi.type()), form);
                return form;
            }
        }
        return null;
    }

    /** A sum that the loop reads on its way. Any other is a reduction, and is left for that. */
    private @Nullable Scev<V> floating(V phi, Scev<V> start, V next) {
        if (!(next.op() instanceof Binary(var op, var left, var right, var flags))
                || !((op == BinaryOp.FADD && right.equals(phi))
                        || ((op == BinaryOp.FADD || op == BinaryOp.FSUB) && left.equals(phi)))) {
            return null;
        }
        Scev<V> step = evolution.of(left.equals(phi) ? right : left);
        if (!step.isInvariantIn(loop.scope())) {
            return null;
        }
        Scalar type = start.type();
        if (flags.has(Flag.REASSOC)) {
            Scev<V> k = algebra.cast(CastOp.SITOFP, algebra.iteration(loop.scope()), type);
            return algebra.binary(op, start, algebra.binary(BinaryOp.FMUL, k, step));
        }
        double by = type.decode(step.constant().orElse(0));
        return by == 0 ? null : exactFloating(start, op == BinaryOp.FADD ? by : -by);
    }

    /** Multiples of a power of two add without rounding while they fit the significand. */
    private @Nullable Scev<V> exactFloating(Scev<V> start, double step) {
        double unit = 1;
        while (step % unit != 0 && unit > 0x1p-8) {
            unit /= 2;
        }
        if (step % unit != 0 || Math.abs(step / unit) > 1 << 16) {
            return null;
        }
        Scalar type = start.type();
        Scev<V> scaled =
                algebra.binary(BinaryOp.FMUL, start, algebra.floatConstant(type, 1 / unit));
        Scev<V> first = algebra.cast(CastOp.FPTOSI_SAT, scaled, Scalar.I32);
        Scev<V> by = algebra.constant(Scalar.I32, (long) (step / unit));
        Scev<V> units = algebra.recurrence(first, by, loop.scope());
        long limit = type == Scalar.F32 ? 1 << 23 : 1 << 30;
        Scev<V> form =
                algebra.binary(
                        BinaryOp.FMUL,
                        algebra.cast(CastOp.SITOFP, units, type),
                        algebra.floatConstant(type, unit));
        Scalar bits = Scalar.integer(type.bits());
        Scev<V> atFirst = algebra.atIteration(form, loop.scope(), algebra.i64(0));
        Scev<V> startsExactly =
                algebra.compare(
                        Relation.EQ,
                        algebra.cast(CastOp.BITCAST, atFirst, bits),
                        algebra.cast(CastOp.BITCAST, start, bits));
        return !startsExactly.is(0)
                        && holdWithin(units, -limit, limit)
                        && trips.require(startsExactly)
                ? form
                : null;
    }

    private boolean holdWithin(Scev<V> value, long low, long high) {
        Margins<V> claims = trips.propose();
        boolean possible = claims.ensureWithin(value, low, high);
        if (possible) {
            trips.adopt(claims);
        }
        return possible;
    }
}
