package dev.lanewise.core.evolution;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.analysis.LoopScope;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Scalar;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How a scalar evolves: an expression over values of type {@code V} and the iteration numbers of
 * loops. A {@link ScalarEvolution} makes each expression once, so equal ones are identical.
 */
public final class Scev<V extends Node<V>> extends Node<Scev<V>> {
    /** The shapes of an expression. Integer arithmetic wraps. */
    public sealed interface Form<V extends Node<V>> {}

    /** A value that is not looked into. */
    public record Unknown<V extends Node<V>>(V value) implements Form<V> {}

    /** A constant plus multiples of distinct terms, which are ordered by age. */
    public record Sum<V extends Node<V>>(Scalar type, FlatList<Term<V>> terms, long constant)
            implements Form<V> {
        public Sum(Scalar type, List<Term<V>> terms, long constant) {
            this(type, FlatList.copyOf(terms), constant);
        }
    }

    /** {@code start + k * step} in iteration {@code k} of a loop, in which neither part varies. */
    public record Recurrence<V extends Node<V>>(Scev<V> start, Scev<V> step, LoopScope loop)
            implements Form<V> {}

    /** Any other pure operation: a constant, product, cast, division, minimum, compare. */
    public record Operation<V extends Node<V>>(Op<Scev<V>> op) implements Form<V> {}

    /** One summand of a {@link Sum}. */
    public record Term<V extends Node<V>>(long coefficient, Scev<V> factor) {}

    private final Form<V> form;

    private final FlatList<Scev<V>> parts;
    private final FlatList<LoopScope> variesIn;

    Scev(int id, Form<V> form, Scalar type, FlatList<Scev<V>> parts, FlatList<LoopScope> variesIn) {
        super(id, type, form instanceof Operation(var op) ? op : null);
        this.parts = parts;

        this.form = form;

        this.variesIn = variesIn;
    }

    FlatList<LoopScope> variesIn() {
        return variesIn;
    }

    public Form<V> form() {
        return form;
    }

    @Override
    public Scalar type() {
        return (Scalar) super.type();
    }

    public boolean isInvariantIn(LoopScope loop) {
        for (LoopScope varying : variesIn) {
            if (loop.encloses(varying)) {
                return false;
            }
        }
        return true;
    }

    /** This expression as a recurrence of the given loop, or null. */
    public @Nullable Recurrence<V> recurrenceIn(LoopScope loop) {
        return form instanceof Recurrence<V> it && it.loop().equals(loop) ? it : null;
    }

    /** The expressions that this one is made of. */
    public FlatList<Scev<V>> parts() {
        return parts;
    }

    static <V extends Node<V>> FlatList<Scev<V>> partsOf(Form<V> form) {
        return switch (form) {
            case Unknown<V> _ -> FlatList.of();
            case Sum(_, var terms, _) -> terms.map(Term::factor);
            case Recurrence(var start, var step, _) -> FlatList.of(start, step);
            case Operation(var op) -> op.operands();
        };
    }

    @Override
    public String toString() {
        return switch (form) {
            case Unknown(var value) -> value.toString();
            case Recurrence(var start, var step, _) -> "{" + start + ",+," + step + "}";
            case Sum(_, var terms, var constant) ->
                    terms.stream()
                            .map(term -> term.coefficient() + "*" + term.factor())
                            .collect(Collectors.joining(" + ", "(", " + " + constant + ")"));
            case Operation(Op.Constant(_, var bits)) -> Long.toString(bits);
            case Operation(var op) -> op.toString();
        };
    }
}
