package dev.lanewise.core.evolution;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.evolution.Scev.*;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns expressions back into operations, each part once. The code may run anywhere that its
 * unknowns are available: no division in it can trap.
 */
public final class Expander<V extends Node<V>> {
    private final Emitter<V> out;
    private final Function<Recurrence<V>, V> recurrences;
    private final Map<Scev<V>, V> expanded = new IdMap<>();
    private UnaryOperator<V> unknowns = UnaryOperator.identity();

    /** The function supplies the current value of a recurrence. */
    public Expander(Emitter<V> out, Function<Recurrence<V>, V> recurrences) {
        this.out = out;
        this.recurrences = recurrences;
    }

    /** An expander for expressions that hold no recurrence. */
    public Expander(Emitter<V> out) {
        this(
                out,
                recurrence -> {
                    throw new IllegalArgumentException(recurrence + " is not invariant");
                });
    }

    /** Emits into another function than the one described, which has stand-ins for the unknowns. */
    public Expander<V> withUnknowns(UnaryOperator<V> standIn) {
        unknowns = standIn;
        return this;
    }

    /** Uses an existing value wherever the expression is needed. */
    public void reuse(Scev<V> expression, V value) {
        expanded.putIfAbsent(expression, value);
    }

    public V expand(Scev<V> expression) {
        return Graphs.evaluate(
                expression,
                expanded,
                part -> part.form() instanceof Recurrence<V> ? List.of() : part.parts(),
                this::emit);
    }

    private V emit(Scev<V> expression) {
        return switch (expression.form()) {
            case Unknown(var value) -> unknowns.apply(value);
            case Recurrence<V> recurrence -> recurrences.apply(recurrence);
            case Sum<V> sum -> emitSum(sum);
            case Operation(Op.Binary(var op, var a, var b, _))
                    when op.isDivision() && (!b.isConstant() || b.is(0) || b.is(-1)) ->
                    divideSafely(op, expand(a), expand(b));
            case Operation(var op) -> out.emit(op.map(this::expand));
        };
    }

    /** Positive terms come first, so that negative ones become subtractions. */
    private V emitSum(Sum<V> sum) {
        @Nullable V total = null;
        for (Term<V> term : sum.terms()) {
            if (term.coefficient() > 0) {
                V scaled = out.binary(BinaryOp.MUL, expand(term.factor()), term.coefficient());
                total = total == null ? scaled : out.add(total, scaled);
            }
        }
        V constant = out.constant(sum.type(), sum.constant());
        V result = total == null ? constant : total;
        for (Term<V> term : sum.terms()) {
            if (term.coefficient() < 0) {
                V scaled = out.binary(BinaryOp.MUL, expand(term.factor()), -term.coefficient());
                result = out.sub(result, scaled);
            }
        }
        return total == null ? result : out.add(result, constant);
    }

    /** Where the division would trap the program does not use it, so any divisor will do. */
    private V divideSafely(BinaryOp op, V dividend, V divisor) {
        V traps = out.compare(Relation.EQ, divisor, 0);
        if (op == BinaryOp.SDIV || op == BinaryOp.SREM) {
            V least = out.compare(Relation.EQ, dividend, dividend.type().element().signedMin());
            traps = out.or(traps, out.and(least, out.compare(Relation.EQ, divisor, -1)));
        }
        return out.binary(
                op, dividend, out.select(traps, out.constant(divisor.type(), 1), divisor));
    }
}
