package dev.lanewise.core.ir;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An operation on operands of type {@code V}. Equal pure operations compute equal values. A mask
 * operand always has the lane count and lane width of the data that it governs.
 */
public sealed interface Op<V extends Node<V>> {
    /** Has no operand and is not executed. */
    sealed interface Leaf<V extends Node<V>> extends Op<V> {}

    /** Computes each lane from the same lane of its operands, or a scalar from scalars. */
    sealed interface ElementWise<V extends Node<V>> extends Op<V> {}

    /** Makes lanes, moves them about or combines them. It means the same at any vector length. */
    sealed interface CrossLane<V extends Node<V>> extends Op<V> {}

    /** Touches the world outside the function's values. Memory needs no alignment. */
    sealed interface Effect<V extends Node<V>> extends Op<V> {}

    /** The same bits in every lane, in the form of {@link Scalar#wrap}. */
    record Constant<V extends Node<V>>(Type type, long bits) implements Leaf<V> {
        public Constant {
            bits = type.element().wrap(bits);
        }
    }

    record Parameter<V extends Node<V>>(Type type, int index) implements Leaf<V> {}

    /** Where a global, a function or an object on the stack starts. */
    record AddressOf<V extends Node<V>>(Place place) implements Leaf<V> {}

    /** A parameter of a block; each {@link Edge} into the block supplies it. */
    record Phi<V extends Node<V>>(Type type, int index) implements Leaf<V> {}

    record Unary<V extends Node<V>>(UnaryOp op, V operand) implements ElementWise<V> {}

    record Binary<V extends Node<V>>(BinaryOp op, V left, V right, Flags flags)
            implements ElementWise<V> {}

    /** {@code left * right + addend}, rounded once. Its one flag allows a sum to be reordered. */
    record Fma<V extends Node<V>>(V left, V right, V addend, Flags flags)
            implements ElementWise<V> {
        public Fma(V left, V right, V addend) {
            this(left, right, addend, Flags.NONE);
        }
    }

    record Compare<V extends Node<V>>(Relation relation, V left, V right)
            implements ElementWise<V> {}

    /** The condition has the type {@code ifTrue.type().condition()}. NaNs keep their bits. */
    record Select<V extends Node<V>>(V condition, V ifTrue, V ifFalse) implements ElementWise<V> {}

    record Cast<V extends Node<V>>(CastOp op, V operand, Type type) implements ElementWise<V> {}

    /** The address {@code base + index * scale}, for an {@code i64} index and a positive scale. */
    record Offset<V extends Node<V>>(V base, V index, int scale, Flags flags)
            implements ElementWise<V> {}

    /** The machine's multiplier for scalable lane counts, as an {@code i64}: 1, 2, 4, 8 or 16. */
    record VScale<V extends Node<V>>() implements CrossLane<V> {}

    /** A scalar in every lane; an {@code i1} makes a mask. */
    record Splat<V extends Node<V>>(V scalar, Wide type) implements CrossLane<V> {}

    /** The integers 0, 1, 2 and so on, wrapping in the element type. */
    record StepVector<V extends Node<V>>(Vector type) implements CrossLane<V> {}

    /** The lanes below {@code count}, an {@code i64} from zero to the number of lanes. */
    record ActiveLanes<V extends Node<V>>(V count, Mask type) implements CrossLane<V> {}

    /** One lane of a vector or mask. A negative lane counts from the end: -1 is the last. */
    record ExtractLane<V extends Node<V>>(V vector, int lane) implements CrossLane<V> {}

    /** A vector with one lane replaced. Of a scalable vector, only lane 0 can be. */
    record InsertLane<V extends Node<V>>(V vector, V scalar, int lane) implements CrossLane<V> {}

    /** Piece number {@code index} of a vector or mask that is cut into pieces of {@code lanes}. */
    record Slice<V extends Node<V>>(V vector, int index, Lanes lanes) implements CrossLane<V> {}

    /** Two vectors or masks of one type, end to end. */
    record Concat<V extends Node<V>>(V low, V high) implements CrossLane<V> {}

    /** A vector or mask, last lane first. */
    record Reverse<V extends Node<V>>(V vector) implements CrossLane<V> {}

    /** The last lane of the vector {@code previous}, then all but the last of {@code next}. */
    record Splice<V extends Node<V>>(V previous, V next) implements CrossLane<V> {}

    /**
     * One field of the records that 2 to 8 vectors hold end to end: lane {@code i} is their element
     * {@code i * sources.size() + field}.
     */
    record Unzip<V extends Node<V>>(List<V> sources, int field) implements CrossLane<V> {}

    /** The inverse of {@link Unzip}: vector number {@code part} of the fields, interleaved. */
    record Zip<V extends Node<V>>(List<V> fields, int part) implements CrossLane<V> {}

    /** All lanes of a vector combined in any order, by an operation that has an identity. */
    record Reduce<V extends Node<V>>(BinaryOp op, V vector) implements CrossLane<V> {}

    /** Lane {@code i} is the {@link Reduce} of lanes 0 to {@code i}. */
    record Scan<V extends Node<V>>(BinaryOp op, V vector) implements CrossLane<V> {}

    /** The floating-point sum {@code start + vector[0] + vector[1] + ...}, from left to right. */
    record OrderedSum<V extends Node<V>>(V start, V vector) implements CrossLane<V> {}

    /**
     * Adds the products of two integer vectors' lanes, each extended as stated, to an accumulator
     * of the same total size whose lanes are two, four or eight times as wide. Which lane receives
     * which product is the target's choice: only the sum over all lanes is defined.
     */
    record DotProduct<V extends Node<V>>(
            V accumulator, V left, boolean leftSigned, V right, boolean rightSigned)
            implements CrossLane<V> {}

    /** Whether any lane of a mask is set. */
    record AnyLane<V extends Node<V>>(V mask) implements CrossLane<V> {}

    /** The number of lanes before the first that is set, as an {@code i64}; all, if none is. */
    record FirstLane<V extends Node<V>>(V mask) implements CrossLane<V> {}

    /** The number of lanes that are set, as an {@code i64}. */
    record CountLanes<V extends Node<V>>(V mask) implements CrossLane<V> {}

    /**
     * Lane {@code i} is {@code table[indexes[i]]}. The table is a fixed vector of at most {@link
     * #LARGEST_TABLE} lanes. The indexes are unsigned, as wide as its lanes, and of any number. One
     * that is out of range gives some value, which is not poison.
     */
    record Lookup<V extends Node<V>>(V table, V indexes) implements CrossLane<V> {
        public static final int LARGEST_TABLE = 256;
    }

    /** A scalar or consecutive elements. Lanes that are masked off are not read, and give zero. */
    record Load<V extends Node<V>>(Type type, V address, @Nullable V mask) implements Effect<V> {}

    /** Lanes that are masked off are not written. */
    record Store<V extends Node<V>>(V address, V data, @Nullable V mask) implements Effect<V> {}

    /**
     * Loads {@code base[indexes[i]]} into each lane, masked like a {@link Load}. The indexes are
     * signed, count elements, and have 32 or 64 bits.
     */
    record Gather<V extends Node<V>>(Vector type, V base, V indexes, @Nullable V mask)
            implements Effect<V> {}

    /** The store that matches a {@link Gather}. Of two lanes with one index, the later wins. */
    record Scatter<V extends Node<V>>(V base, V indexes, V data, @Nullable V mask)
            implements Effect<V> {}

    /** Stores the lanes that are set next to each other, and writes nothing else. */
    record CompressStore<V extends Node<V>>(V address, V data, V mask) implements Effect<V> {}

    /**
     * The lanes that are set receive consecutive elements, and the others zero. Nothing else is
     * read.
     */
    record ExpandLoad<V extends Node<V>>(Vector type, V address, V mask) implements Effect<V> {}

    /** A call by the C convention. In a plan, a call on vectors stands for one in each lane. */
    record Call<V extends Node<V>>(Type type, Callee callee, List<V> inputs) implements Effect<V> {
        /** The inputs, without the address of a function that is called through a pointer. */
        public List<V> arguments() {
            return callee.symbol() == null ? inputs.subList(1, inputs.size()) : inputs;
        }
    }

    /** A promise that an {@code i1} is true. Breaking it is undefined. */
    record Assume<V extends Node<V>>(V condition) implements Effect<V> {}

    /** The result's type. Operations that give nothing have the type {@code void}. */
    default Type type() {
        return Typing.infer(this);
    }

    default FlatList<V> operands() {
        return Operands.of(this);
    }

    /** This operation on other operands. */
    default <W extends Node<W>> Op<W> map(java.util.function.Function<V, W> operand) {
        return Operands.map(this, operand, Operands.SAME_LANES);
    }

    /** This operation on other operands, with each lane count that it states replaced. */
    default <W extends Node<W>> Op<W> map(
            java.util.function.Function<V, W> operand, UnaryOperator<Lanes> lanes) {
        return Operands.map(this, operand, lanes);
    }

    /** This operation, for operands of which its flags may not be true. */
    default Op<V> withoutPromises() {
        return switch (this) {
            case Binary(var op, var left, var right, var flags) ->
                    new Binary<>(op, left, right, flags.withoutPromises());
            case Offset(var base, var index, var scale, _) ->
                    new Offset<>(base, index, scale, Flags.NONE);
            default -> this;
        };
    }

    /** Whether the operation must run even if nothing uses its result. */
    default boolean hasSideEffect() {
        return this instanceof Store<V>
                || this instanceof Scatter<V>
                || this instanceof CompressStore<V>
                || this instanceof Assume<V>
                || (this instanceof Call<V> call && call.callee().purity() == Callee.Purity.NONE);
    }

    /** Whether it may run where the program would not have run it: no effect and no trap. */
    default boolean isSpeculatable() {
        return switch (this) {
            case Effect<V> _ -> false;
            case Binary(var op, _, var divisor, _) when op.isDivision() ->
                    divisor.isConstant() && !divisor.is(0) && !divisor.is(-1);
            default -> true;
        };
    }
}
