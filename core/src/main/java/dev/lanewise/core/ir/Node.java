package dev.lanewise.core.ir;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * An operand of an {@link Op}: a value of the IR or of a plan. Typing, folding, simplification and
 * the bit analyses are written once, against this.
 */
public interface Node<V extends Node<V>> {
    Type type();

    /** The operation that computes this value, or null if it is a recipe that the IR lacks. */
    @Nullable Op<V> op();

    /** The bits in every lane, if this is a constant. */
    default OptionalLong constant() {
        return op() instanceof Op.Constant<V> constant
                ? OptionalLong.of(constant.bits())
                : OptionalLong.empty();
    }

    default boolean isConstant() {
        return op() instanceof Op.Constant<V>;
    }

    /** Whether every lane is the given constant. True is -1, like any value of all ones. */
    default boolean is(long bits) {
        return op() instanceof Op.Constant<V> constant && constant.bits() == bits;
    }
}
