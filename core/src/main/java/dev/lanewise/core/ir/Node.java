package dev.lanewise.core.ir;

import dev.lanewise.core.Numbered;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * An operand of an {@link Op}: a value of the IR or of a plan. Typing, folding, simplification and
 * the bit analyses are written once, against this.
 */
public abstract class Node<V extends Node<V>> extends Numbered {
    private final Type type;
    private @Nullable Op<V> op;

    protected Node(int id, Type type, @Nullable Op<V> op) {
        super(id);
        this.type = type;
        this.op = op;
    }

    public Type type() {
        return type;
    }

    /** The operation that computes this value, or null if it is a recipe that the IR lacks. */
    public @Nullable Op<V> op() {
        return op;
    }

    protected final void setOp(@Nullable Op<V> replacement) {
        op = replacement;
    }

    /** The bits in every lane, if this is a constant. */
    public final OptionalLong constant() {
        return op instanceof Op.Constant<V> constant
                ? OptionalLong.of(constant.bits())
                : OptionalLong.empty();
    }

    public final boolean isConstant() {
        return op instanceof Op.Constant<V>;
    }

    /** Whether every lane is the given constant. True is -1, like any value of all ones. */
    public final boolean is(long bits) {
        return op instanceof Op.Constant<V> constant && constant.bits() == bits;
    }
}
