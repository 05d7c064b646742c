package dev.lanewise.core.opt;

import static dev.lanewise.core.ir.BinaryOp.*;
import static dev.lanewise.core.opt.Folder.bits;

import dev.lanewise.core.analysis.Conditions;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Relation.Domain;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import org.jspecify.annotations.Nullable;

/** The {@link Simplifier}'s rules for what branches leave behind: selects and compares. */
final class SelectRules<V extends Node<V>> {
    private final Emitter<V> out;

    SelectRules(Emitter<V> out) {
        this.out = out;
    }

    @Nullable V select(V test, V a, V b) {
        if (test.op() instanceof Binary(var op, var inverse, var ones, _)
                && op == XOR
                && ones.is(-1)) {
            return out.select(inverse, b, a);
        }
        if (a.type().element() == Scalar.I1) {
            return asLogic(test, a, b);
        }
        if (test.op() instanceof Binary(var op, var x, var y, _)
                && op == OR
                && x.op() instanceof Compare<V>
                && y.op() instanceof Compare<V>) {
            // A compare under a mask gives a conjunction for free.
            return out.select(out.and(out.not(x), out.not(y)), b, a);
        }
        V result = asArithmetic(test, a, b);
        return result != null ? result : flattened(test, a, b);
    }

    private V asLogic(V test, V a, V b) {
        if (a.is(-1) || a.equals(test)) {
            return out.or(test, b);
        }
        if (b.is(-1)) {
            return out.or(out.not(test), a);
        }
        return out.or(out.and(test, a), out.and(out.not(test), b));
    }

    /** Minimum, maximum and absolute value, spelled as compare and select. */
    private @Nullable V asArithmetic(V test, V a, V b) {
        if (!(test.op() instanceof Compare(var relation, var x, var y)) || relation.isFloat()) {
            return null;
        }
        if (relation.domain() == Domain.BITS) {
            return null;
        }
        if (!x.equals(a) && !x.equals(b)) {
            relation = relation.swapped();
            V first = y;
            y = x;
            x = first;
        }
        if (x.equals(b)) {
            relation = relation.negated();
            b = a;
            a = x;
        }
        if (!x.equals(a)) {
            return null;
        }
        // Now the select reads "x relation y ? x : b".
        boolean signed = relation.domain() == Domain.SIGNED;
        if (y.equals(b) || isSameBound(relation, y, b)) {
            return out.binary(relation.extremum(), x, b);
        }
        if (signed && y.is(0) && b.op() instanceof Binary(var op, var zero, var negated, _)) {
            if (op == SUB && zero.is(0) && negated.equals(x) && relation.holdsIfGreater()) {
                return out.unary(UnaryOp.ABS, x);
            }
        }
        return null;
    }

    /** {@code x < 256 ? x : 255} tests the same as {@code x <= 255 ? x : 255}. */
    private boolean isSameBound(Relation relation, V tested, V chosen) {
        if (!tested.isConstant() || !chosen.isConstant()) {
            return false;
        }
        long step = relation.holdsIfLess() == relation.holdsIfEqual() ? 1 : -1;
        boolean keepsSign = (bits(tested) ^ bits(chosen)) >= 0;
        boolean crossesZero = relation.domain() == Domain.SIGNED && (tested.is(0) || tested.is(-1));
        return bits(tested) + step == bits(chosen) && (keepsSign || crossesZero);
    }

    private @Nullable V flattened(V test, V a, V b) {
        V clamp = clamp(test, a, b);
        if (clamp != null) {
            return clamp;
        }
        if (a.op() instanceof Select(var inner, var x, var y)) {
            if (inner.equals(test) || Conditions.areOpposite(inner, test)) {
                return out.select(test, inner.equals(test) ? x : y, b);
            }
            if (y.equals(b) || x.equals(b)) {
                return y.equals(b)
                        ? out.select(out.and(test, inner), x, b)
                        : out.select(out.and(test, out.not(inner)), y, b);
            }
        }
        if (b.op() instanceof Select(var inner, var x, var y)) {
            if (inner.equals(test) || Conditions.areOpposite(inner, test)) {
                return out.select(test, a, inner.equals(test) ? y : x);
            }
            if (x.equals(a) || y.equals(a)) {
                return x.equals(a)
                        ? out.select(out.or(test, inner), a, y)
                        : out.select(out.or(test, out.not(inner)), a, x);
            }
        }
        return null;
    }

    /** {@code x < low ? low : min(x, high)} with {@code low <= high}, and its mirror images. */
    private @Nullable V clamp(V test, V a, V b) {
        if (!(test.op() instanceof Compare(var tested, var x, var limit))
                || tested.domain() != Domain.SIGNED) {
            return null;
        }
        Relation relation = a.isConstant() ? tested.negated() : tested;
        V bound = a.isConstant() ? a : b;
        V rest = a.isConstant() ? b : a;
        // Now the select reads "x relation limit ? rest : bound".
        if (bound.isConstant()
                && (limit.equals(bound) || isSameBound(relation, limit, bound))
                && rest.op() instanceof Binary(var op, var same, var other, _)
                && same.equals(x)
                && other.isConstant()) {
            if (relation.holdsIfGreater() && op == SMIN && bits(bound) <= bits(other)) {
                return out.binary(SMAX, rest, bound);
            }
            if (relation.holdsIfLess() && op == SMAX && bits(bound) >= bits(other)) {
                return out.binary(SMIN, rest, bound);
            }
        }
        return null;
    }

    /** Bytecode turns a condition into 0 or 1, or -1, 0 or 1, and then tests that number. */
    @Nullable V compare(Relation relation, V a, V b) {
        if (!b.isConstant() || relation.isFloat()) {
            return null;
        }
        if (a.op() instanceof Select(var test, var x, var y) && isChoiceOfConstants(x, y)) {
            return out.select(test, out.compare(relation, x, b), out.compare(relation, y, b));
        }
        if (a.op() instanceof Cast(var op, var test, _)
                && op.isExtension()
                && test.type() == Scalar.I1) {
            V whenSet = out.cast(op, out.constant(Scalar.I1, -1), a.type().element());
            return out.select(
                    test,
                    out.compare(relation, whenSet, b),
                    out.compare(relation, out.constant(a.type(), 0), b));
        }
        return null;
    }

    private boolean isChoiceOfConstants(V x, V y) {
        V other = x.isConstant() ? y : x;
        return (x.isConstant() || y.isConstant())
                && (other.isConstant()
                        || (other.op() instanceof Select(_, var p, var q)
                                && p.isConstant()
                                && q.isConstant()));
    }
}
