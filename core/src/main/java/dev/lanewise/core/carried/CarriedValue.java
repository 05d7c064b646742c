package dev.lanewise.core.carried;

import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A way in which values pass from one iteration to the next that lanes can follow. */
public sealed interface CarriedValue<V extends Node<V>> {
    /** The header phis that this explains. */
    List<V> phis();

    /** The kinds that concern a single phi. */
    sealed interface OfOnePhi<V extends Node<V>> extends CarriedValue<V> {
        V phi();

        @Override
        default List<V> phis() {
            return List.of(phi());
        }
    }

    /** A function of the iteration number alone. */
    record Induction<V extends Node<V>>(V phi, Scev<V> closedForm) implements OfOnePhi<V> {}

    /** An accumulator that nothing in the loop reads but its own updates. */
    record Reduction<V extends Node<V>>(V phi, Updates<V> updates) implements OfOnePhi<V> {}

    /** An accumulator whose running values the loop uses. */
    record Scan<V extends Node<V>>(V phi, Updates<V> updates) implements OfOnePhi<V> {}

    /** {@code phi = m * phi + x} for an invariant {@code m}, through the given values in order. */
    record Affine<V extends Node<V>>(V phi, List<V> chain) implements OfOnePhi<V> {}

    /**
     * How an iteration changes an accumulator.
     *
     * @param chain the values that hold the accumulator within an iteration, in order
     * @param ordered whether it is a floating-point sum that must be added up in the loop's order
     * @param narrow the type to which each update cuts it, if that is not its own
     */
    record Updates<V extends Node<V>>(
            BinaryOp op, List<V> chain, boolean ordered, @Nullable Narrow narrow) {
        /** Whether it adds a product without rounding it, so that its term is no value. */
        public boolean isFused() {
            return chain.stream().anyMatch(link -> link.op() instanceof Op.Fma<V>);
        }
    }

    /** A narrow type, and how its values are extended. */
    record Narrow(Scalar type, boolean signed) {}

    /** A value of the previous iteration that does not depend on the iterations before. */
    record Recurrence<V extends Node<V>>(V phi) implements OfOnePhi<V> {}

    /**
     * Values that are all taken from one winning iteration: the last in which a condition holds, or
     * the one with the best key. Any-of, find-last, argmax and a minimum by compare-and-assign are
     * of this kind.
     *
     * @param condition an iteration takes over if this equals {@code takesIf}
     * @param payloads the phis other than the key, each with the value that an iteration offers
     */
    record Selection<V extends Node<V>>(
            V condition, boolean takesIf, @Nullable Key<V> key, List<Payload<V>> payloads)
            implements CarriedValue<V> {
        @Override
        public List<V> phis() {
            List<V> phis = new ArrayList<>(payloads.stream().map(Payload::phi).toList());
            if (key != null) {
                phis.add(key.phi());
            }
            return phis;
        }
    }

    /** An iteration's candidate wins if {@code candidate beats phi}. */
    record Key<V extends Node<V>>(V phi, Relation beats) {}

    /** A phi of a selection. */
    record Payload<V extends Node<V>>(V phi, V offered) {}
}
