package dev.lanewise.core.evolution;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.IdMap;
import dev.lanewise.core.analysis.BitRanges;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.KnownBits;
import dev.lanewise.core.analysis.LoopScope;
import dev.lanewise.core.analysis.LoopStructure;
import dev.lanewise.core.evolution.Scev.*;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.opt.Simplifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes expressions in canonical form: sums are flat and ordered, and a recurrence absorbs whatever
 * is invariant in its loop. Pointers are {@code i64} numbers here.
 */
public final class ScevAlgebra<V extends Node<V>> implements Emitter<Scev<V>> {
    /** A longer sum is taken as one term, so that a chain of additions stays linear in size. */
    private static final int MOST_TERMS = 16;

    private static final int USUAL_EXPRESSIONS = 96;

    private final LoopStructure<V> structure;
    private final Map<Form<V>, Scev<V>> interned = HashMap.newHashMap(USUAL_EXPRESSIONS);
    private final Simplifier<Scev<V>> simplifier = new Simplifier<>(this::operation);
    private final BitRanges<Scev<V>> ranges = new BitRanges<>(this::rangeOfForm);

    ScevAlgebra(LoopStructure<V> structure) {
        this.structure = structure;
    }

    public KnownBits rangeOf(Scev<V> expression) {
        return ranges.of(expression);
    }

    /** A value taken as it is; a pointer, as the number that is its address. */
    public Scev<V> unknown(V value) {
        Scev<V> opaque = intern(new Unknown<>(value), value.type().element());
        return opaque.type() == Scalar.PTR ? cast(CastOp.PTRTOINT, opaque, Scalar.I64) : opaque;
    }

    public Scev<V> recurrence(Scev<V> start, Scev<V> step, LoopScope loop) {
        return step.is(0) ? start : intern(new Recurrence<>(start, step, loop), start.type());
    }

    /** The iteration number of a loop, as an {@code i64}. */
    public Scev<V> iteration(LoopScope loop) {
        return recurrence(i64(0), i64(1), loop);
    }

    @Override
    public Scev<V> emit(Op<Scev<V>> op) {
        Scev<V> linear = op.type().element().isInteger() ? linear(op) : null;
        return linear != null ? linear : simplifier.emit(op);
    }

    @Override
    public Scev<V> constant(Type type, long bits) {
        return intern(new Operation<>(new Op.Constant<>(type, bits)), type.element());
    }

    /** Whether {@code a - b} is surely not negative. It spares making that expression. */
    public boolean isAtLeast(Scev<V> a, Scev<V> b) {
        if (a.form() instanceof Recurrence<V> || b.form() instanceof Recurrence<V>) {
            return rangeOf(sub(a, b)).isNonNegative();
        }
        return rangeOfSum(combination(asSum(a), asSum(b), -1)).isNonNegative();
    }

    /** An expression's value in the given iteration of a loop; after the loop, its trip count. */
    public Scev<V> atIteration(Scev<V> expression, LoopScope loop, Scev<V> iteration) {
        return substitute(
                expression,
                part -> {
                    Recurrence<V> it = part.recurrenceIn(loop);
                    return it == null
                            ? null
                            : add(it.start(), mul(it.step(), resize(iteration, part.type(), true)));
                });
    }

    /** Rebuilds an expression from the leaves up, with the parts replaced that have a stand-in. */
    public Scev<V> substitute(Scev<V> expression, Function<Scev<V>, @Nullable Scev<V>> standIn) {
        Map<Scev<V>, Scev<V>> rebuilt = new IdMap<>();
        return Graphs.evaluate(
                expression,
                rebuilt,
                Scev::parts,
                part -> {
                    Scev<V> fresh = rebuild(part, inner -> rebuilt.getOrDefault(inner, inner));
                    Scev<V> replacement = standIn.apply(fresh);
                    return replacement != null ? replacement : fresh;
                });
    }

    /** An expression of the same form, over other parts. */
    public Scev<V> rebuild(Scev<V> expression, Function<Scev<V>, Scev<V>> part) {
        return switch (expression.form()) {
            case Unknown<V> _ -> expression;
            case Recurrence(var start, var step, var loop) ->
                    recurrence(part.apply(start), part.apply(step), loop);
            case Sum<V> sum -> combine(sum, sum.type(), part);
            case Operation(var op) -> emit(op.map(part));
        };
    }

    /** A sum with the same coefficients over other factors, which have the given type. */
    public Scev<V> combine(Sum<V> sum, Scalar type, Function<Scev<V>, Scev<V>> factor) {
        Scev<V> total = constant(type, sum.constant());
        for (Term<V> term : sum.terms()) {
            total = plus(total, times(factor.apply(term.factor()), term.coefficient()));
        }
        return total;
    }

    /** Any integer expression as a sum, perhaps of one term or of none. */
    public Sum<V> asSum(Scev<V> expression) {
        if (expression.form() instanceof Sum<V> sum && sum.terms().size() <= MOST_TERMS) {
            return sum;
        }
        return expression.isConstant()
                ? new Sum<>(expression.type(), FlatList.of(), expression.constant().orElseThrow())
                : new Sum<>(expression.type(), FlatList.of(new Term<>(1, expression)), 0);
    }

    private @Nullable Scev<V> linear(Op<Scev<V>> op) {
        return switch (op) {
            case Binary(var kind, var a, var b, _) -> linear(kind, a, b);
            case Cast(var kind, var a, Scalar to) when kind == CastOp.TRUNC && to != Scalar.I1 ->
                    a.form() instanceof Recurrence<V> || a.form() instanceof Sum<V>
                            ? truncate(a, to)
                            : null;
            case Cast(var kind, var a, Scalar to) when kind == CastOp.ZEXT ->
                    rangeOf(a).isNonNegative() ? cast(CastOp.SEXT, a, to) : null;
            default -> null;
        };
    }

    private @Nullable Scev<V> linear(BinaryOp op, Scev<V> a, Scev<V> b) {
        long c = b.constant().orElse(-1);
        return switch (op) {
            case ADD -> plus(a, b);
            case SUB -> minus(a, b);
            case MUL -> product(a, b);
            case SHL -> c >= 0 && c < a.type().bits() ? times(a, 1L << c) : null;
            case XOR -> b.is(-1) && a.type() != Scalar.I1 ? plus(times(a, -1), b) : null;
            case OR -> areDisjoint(a, b) ? plus(a, b) : null;
            case AND -> {
                Scev<V> reduced = c > 0 && (c & (c + 1)) == 0 ? modulo(a, c) : a;
                if (!reduced.equals(a)) {
                    yield and(reduced, b);
                }
                boolean low = c == 0xFF || c == 0xFFFF || c == 0xFFFF_FFFFL;
                yield low
                        ? resize(resize(a, Scalar.integer(Long.bitCount(c)), true), a.type(), false)
                        : null;
            }
            case SMIN, SMAX -> {
                boolean below = rangeOf(a).max() <= rangeOf(b).min();
                boolean decided = below || rangeOf(b).max() <= rangeOf(a).min();
                yield !decided ? null : below == (op == BinaryOp.SMIN) ? a : b;
            }
            default -> null;
        };
    }

    /** Drops the steps and terms that cannot change the bits of a mask of low bits. */
    private Scev<V> modulo(Scev<V> a, long mask) {
        if (a.form() instanceof Recurrence(var start, var step, _)
                && (step.constant().orElse(1) & mask) == 0) {
            return start;
        }
        if (a.form() instanceof Sum<V> sum) {
            List<Term<V>> kept =
                    sum.terms().stream().filter(term -> (term.coefficient() & mask) != 0).toList();
            if (kept.size() < sum.terms().size()) {
                return combine(new Sum<>(a.type(), kept, sum.constant()), a.type(), it -> it);
            }
        }
        return a;
    }

    private boolean areDisjoint(Scev<V> a, Scev<V> b) {
        return a.type() != Scalar.I1 && (rangeOf(a).zeros() | rangeOf(b).zeros()) == -1;
    }

    private Scev<V> truncate(Scev<V> wide, Scalar to) {
        Function<Scev<V>, Scev<V>> narrow = part -> cast(CastOp.TRUNC, part, to);
        return wide.form() instanceof Sum<V> sum ? combine(sum, to, narrow) : rebuild(wide, narrow);
    }

    private Scev<V> minus(Scev<V> a, Scev<V> b) {
        return a.form() instanceof Recurrence<V> || b.form() instanceof Recurrence<V>
                ? plus(a, times(b, -1))
                : expressionOf(combination(asSum(a), asSum(b), -1));
    }

    private Scev<V> plus(Scev<V> a, Scev<V> b) {
        if (a.form() instanceof Recurrence(var start, var step, var loop)) {
            Recurrence<V> other = b.recurrenceIn(loop);
            if (other != null) {
                return recurrence(plus(start, other.start()), plus(step, other.step()), loop);
            }
            if (b.isInvariantIn(loop)) {
                return recurrence(plus(start, b), step, loop);
            }
        }
        if (b.form() instanceof Recurrence(var start, var step, var loop)
                && a.isInvariantIn(loop)) {
            return recurrence(plus(start, a), step, loop);
        }
        return a.is(0) ? b : b.is(0) ? a : expressionOf(combination(asSum(a), asSum(b), 1));
    }

    /** The sum {@code left + scale * right}, with its terms in order and none of them zero. */
    private Sum<V> combination(Sum<V> left, Sum<V> right, long scale) {
        Scalar type = left.type();
        FlatList<Term<V>> others = right.terms();
        FlatList.Appender<Term<V>> terms =
                new FlatList.Appender<>(left.terms().size() + others.size());
        int next = 0;
        for (Term<V> term : left.terms()) {
            for (;
                    next < others.size() && others.get(next).factor().id() < term.factor().id();
                    next++) {
                append(terms, others.get(next), type.wrap(scale * others.get(next).coefficient()));
            }
            boolean shared =
                    next < others.size() && others.get(next).factor().equals(term.factor());
            long added = shared ? scale * others.get(next++).coefficient() : 0;
            append(terms, term, type.wrap(term.coefficient() + added));
        }
        for (; next < others.size(); next++) {
            append(terms, others.get(next), type.wrap(scale * others.get(next).coefficient()));
        }
        return new Sum<>(type, terms.list(), type.wrap(left.constant() + scale * right.constant()));
    }

    private void append(FlatList.Appender<Term<V>> terms, Term<V> like, long coefficient) {
        if (coefficient != 0) {
            terms.add(
                    coefficient == like.coefficient()
                            ? like
                            : new Term<>(coefficient, like.factor()));
        }
    }

    private Scev<V> times(Scev<V> a, long factor) {
        if (factor == 1) {
            return a;
        }
        if (a.form() instanceof Recurrence<V>) {
            return rebuild(a, part -> times(part, factor));
        }
        return expressionOf(combination(new Sum<>(a.type(), FlatList.of(), 0), asSum(a), factor));
    }

    private Scev<V> product(Scev<V> a, Scev<V> b) {
        if (a.isConstant() || b.isConstant()) {
            return a.isConstant() ? times(b, asSum(a).constant()) : times(a, asSum(b).constant());
        }
        if (a.form() instanceof Recurrence(_, _, var loop) && b.isInvariantIn(loop)) {
            return rebuild(a, part -> product(part, b));
        }
        if (b.form() instanceof Recurrence(_, _, var loop) && a.isInvariantIn(loop)) {
            return rebuild(b, part -> product(part, a));
        }
        boolean ordered = a.id() <= b.id();
        return operation(new Binary<>(BinaryOp.MUL, ordered ? a : b, ordered ? b : a, Flags.NONE));
    }

    private Scev<V> expressionOf(Sum<V> sum) {
        FlatList<Term<V>> terms = sum.terms();
        if (terms.isEmpty()) {
            return constant(sum.type(), sum.constant());
        }
        if (terms.size() == 1 && sum.constant() == 0 && terms.get(0).coefficient() == 1) {
            return terms.get(0).factor();
        }
        return intern(sum, sum.type());
    }

    private Scev<V> operation(Op<Scev<V>> op) {
        if (op instanceof Compare(var relation, var a, var b)
                && relation.domain() == Relation.Domain.SIGNED) {
            KnownBits left = rangeOf(a);
            KnownBits right = rangeOf(b);
            boolean mayHold = isPossible(relation, left, right);
            if (mayHold != isPossible(relation.negated(), left, right)) {
                return constant(Scalar.I1, mayHold ? -1 : 0);
            }
        }
        return intern(new Operation<>(op), op.type().element());
    }

    private static boolean isPossible(Relation relation, KnownBits a, KnownBits b) {
        return (relation.holdsIfLess() && a.min() < b.max())
                || (relation.holdsIfGreater() && a.max() > b.min())
                || (relation.holdsIfEqual() && a.min() <= b.max() && b.min() <= a.max());
    }

    private Scev<V> intern(Form<V> form, Scalar type) {
        Scev<V> known = interned.get(form);
        if (known == null) {
            FlatList<Scev<V>> parts = Scev.partsOf(form);
            known = new Scev<>(interned.size(), form, type, parts, loopsOf(form, parts));
            interned.put(form, known);
        }
        return known;
    }

    private FlatList<LoopScope> loopsOf(Form<V> form, FlatList<Scev<V>> parts) {
        LoopScope own =
                switch (form) {
                    case Unknown(var value) -> structure.loopOf(value);
                    case Recurrence(_, _, var loop) -> loop;
                    case Sum<V> _, Operation<V> _ -> null;
                };
        FlatList<LoopScope> loops = own == null ? FlatList.of() : FlatList.of(own);
        for (Scev<V> part : parts) {
            for (LoopScope loop : part.variesIn()) {
                loops = loops.contains(loop) ? loops : loops.plus(loop);
            }
        }
        return loops;
    }

    private KnownBits rangeOfForm(Scev<V> expression) {
        Scalar type = expression.type();
        return switch (expression.form()) {
            case Unknown(var value) -> structure.knownBitsOf(value);
            case Sum<V> sum -> rangeOfSum(sum);
            case Recurrence(var start, var step, _) ->
                    rangeOf(start).plus(type, rangeOf(step).times(type, KnownBits.unknown(type)));
            case Operation<V> _ -> KnownBits.unknown(type);
        };
    }

    private KnownBits rangeOfSum(Sum<V> sum) {
        KnownBits total = KnownBits.exactly(sum.constant());
        for (Term<V> term : sum.terms()) {
            KnownBits coefficient = KnownBits.exactly(term.coefficient());
            total = total.plus(sum.type(), rangeOf(term.factor()).times(sum.type(), coefficient));
        }
        return total;
    }
}
