package dev.lanewise.core.evolution;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.LoopScope;
import dev.lanewise.core.analysis.LoopStructure;
import dev.lanewise.core.analysis.LoopStructure.Carry;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes the scalars of a function or a plan as {@link Scev} expressions, on demand. */
public final class ScalarEvolution<V extends Node<V>> {
    private final LoopStructure<V> structure;
    private final ScevAlgebra<V> algebra;
    private final Map<V, Scev<V>> evolutions = new IdMap<>();
    private final Map<V, Scev<V>> overPhis = new IdMap<>();
    private final Map<Scev<V>, Scev<V>> assumed = new IdMap<>();

    public ScalarEvolution(LoopStructure<V> structure) {
        this.structure = structure;
        algebra = new ScevAlgebra<>(structure);
    }

    public ScevAlgebra<V> algebra() {
        return algebra;
    }

    /** The value in terms of invariants and recurrences, as far as that is possible. */
    public Scev<V> of(V value) {
        Scev<V> known = evolutions.get(value);
        return known != null
                ? known
                : Graphs.evaluate(
                        value,
                        evolutions,
                        this::inputs,
                        next -> underAssumptions(describe(next, this::of, this::ofOpaque)));
    }

    /** The value in terms of the current iteration's header phis, which stay unknown. */
    public Scev<V> overPhis(V value) {
        return Graphs.evaluate(
                value,
                overPhis,
                this::inputs,
                next -> describe(next, this::overPhis, algebra::unknown));
    }

    /** An expression from {@link #overPhis}, with the phis of outer loops looked into. */
    public Scev<V> resolve(Scev<V> expression) {
        return algebra.substitute(
                expression,
                part ->
                        switch (part.form()) {
                            case Scev.Unknown(var value) when part.type() != Scalar.PTR ->
                                    of(value);
                            case Scev.Operation(Cast(var op, var pointer, _))
                                    when op == CastOp.PTRTOINT
                                            && pointer.form() instanceof Scev.Unknown(var value) ->
                                    of(value);
                            default -> null;
                        });
    }

    /** Takes one expression for another from now on. The caller must see to a run-time guard. */
    public void assume(Scev<V> expression, Scev<V> equal) {
        assumed.put(expression, equal);
        evolutions.clear();
    }

    private Scev<V> underAssumptions(Scev<V> expression) {
        return assumed.getOrDefault(expression, expression);
    }

    private List<V> inputs(V value) {
        return value.op() instanceof ElementWise<V> op ? op.operands() : List.of();
    }

    private Scev<V> describe(V value, Function<V, Scev<V>> operand, Function<V, Scev<V>> opaque) {
        Op<V> op = value.op();
        return switch (op) {
            case Constant(var type, var bits) ->
                    algebra.constant(type == Scalar.PTR ? Scalar.I64 : type, bits);
            case Offset(var base, var index, var scale, _) ->
                    algebra.add(
                            operand.apply(base),
                            algebra.binary(BinaryOp.MUL, operand.apply(index), scale));
            case Cast(var kind, var pointer, var to) when kind == CastOp.PTRTOINT ->
                    algebra.resize(operand.apply(pointer), to.element(), false);
            case ElementWise<V> pure when value.type() != Scalar.PTR ->
                    algebra.emit(pure.map(operand));
            case null, default -> opaque.apply(value);
        };
    }

    /** A header phi to which each iteration adds an invariant is a recurrence. */
    private Scev<V> ofOpaque(V value) {
        Scev<V> self = algebra.unknown(value);
        Scev<V> step = self.type().isInteger() && self.type() != Scalar.I1 ? stepOf(value) : null;
        Carry<V> carry = structure.carryOf(value);
        LoopScope loop = structure.loopOf(value);
        if (step == null || carry == null || loop == null || !step.isInvariantIn(loop)) {
            return self;
        }
        return algebra.recurrence(of(carry.start()), resolve(step), loop);
    }

    /** What one iteration adds to an integer or pointer header phi, over the phis. */
    public @Nullable Scev<V> stepOf(V phi) {
        Carry<V> carry = structure.carryOf(phi);
        return carry == null ? null : algebra.sub(overPhis(carry.next()), algebra.unknown(phi));
    }
}
