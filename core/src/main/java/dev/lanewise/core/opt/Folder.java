package dev.lanewise.core.opt;

import static dev.lanewise.core.ir.BinaryOp.ADD;
import static dev.lanewise.core.ir.BinaryOp.SUB;
import static dev.lanewise.core.ir.BinaryOp.XOR;

import dev.lanewise.core.ir.Arithmetic;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import org.jspecify.annotations.Nullable;

/**
 * Folds constants and identities in front of another emitter. It introduces no kind of operation
 * that its input lacks, so code that is legal for a target stays legal.
 */
public final class Folder<V extends Node<V>> implements Emitter<V> {
    private final Emitter<V> sink;

    public Folder(Emitter<V> sink) {
        this.sink = sink;
    }

    @Override
    public V emit(Op<V> op) {
        V folded = fold(op, this);
        return folded != null ? folded : sink.emit(op);
    }

    /** Something simpler that equals the operation, built in {@code out}; or null. */
    static <V extends Node<V>> @Nullable V fold(Op<V> op, Emitter<V> out) {
        return switch (op) {
            case Binary<V> binary -> foldBinary(binary, out);
            case Cast<V> cast -> foldCast(cast, out);
            case Op.Constant<V> _ -> null;
            case Unary(var kind, var a) when a.isConstant() ->
                    out.constant(a.type(), Arithmetic.unary(kind, a.type().element(), bits(a)));
            case Compare(var relation, var a, var b) when a.isConstant() && b.isConstant() -> {
                boolean holds = Arithmetic.compare(relation, a.type().element(), bits(a), bits(b));
                yield out.constant(op.type(), holds ? -1 : 0);
            }
            case Compare(var relation, var a, var b) when a.equals(b) && !relation.isFloat() ->
                    out.constant(op.type(), relation.holdsIfEqual() ? -1 : 0);
            case Compare(var relation, var a, var b) when a.isConstant() ->
                    out.compare(relation.swapped(), b, a);
            case Select(var test, var a, var b) when test.isConstant() || a.equals(b) ->
                    test.is(0) ? b : a;
            // A scalar load of a plan may yet lose its mask, and with it the zero.
            case Select(var test, var loaded, var zero)
                    when zero.is(0)
                            && loaded.type() instanceof Type.Wide
                            && loaded.op() instanceof Load(_, _, var mask)
                            && test.equals(mask) ->
                    loaded;
            case Offset(var base, var index, _, _) when index.is(0) -> base;
            case Offset(var base, var index, var scale, _)
                    when index.isConstant()
                            && base.op() instanceof Offset(var root, var inner, var unit, _)
                            && inner.isConstant() ->
                    out.offset(root, out.i64(bits(inner) * unit + bits(index) * scale), 1);

            case Load(var type, var at, var mask) when mask != null && mask.is(-1) ->
                    out.load(type, at);
            case Store(var at, var data, var mask) when mask != null && mask.is(-1) ->
                    out.emit(new Store<>(at, data, null));
            case CrossLane<V> shuffle -> foldCrossLane(shuffle, out);
            default -> null;
        };
    }

    private static <V extends Node<V>> @Nullable V foldBinary(Binary<V> binary, Emitter<V> out) {
        BinaryOp op = binary.op();
        V a = binary.left();
        V b = binary.right();
        Type type = a.type();
        Scalar element = type.element();
        if (a.isConstant() && b.isConstant()) {
            return Arithmetic.isDefined(op, element, bits(a), bits(b))
                    ? out.constant(type, Arithmetic.binary(op, element, bits(a), bits(b)))
                    : null;
        }
        if (a.isConstant() && op.isCommutative()) {
            return out.emit(new Binary<>(op, b, a, binary.flags()));
        }
        if (op.isFloat()) {
            return null;
        }
        if (a.equals(b)) {
            return switch (op) {
                case SUB, XOR -> out.constant(type, 0);
                case AND, OR, SMIN, SMAX, UMIN, UMAX -> a;
                default -> null;
            };
        }
        if (op == SUB && a.op() instanceof Binary(var inner, var x, var y, _) && inner == ADD) {
            if (x.equals(b) || y.equals(b)) {
                return x.equals(b) ? y : x;
            }
        }
        return b.isConstant() ? foldWithConstant(op, a, b, out) : null;
    }

    private static <V extends Node<V>> @Nullable V foldWithConstant(
            BinaryOp op, V a, V b, Emitter<V> out) {
        Scalar element = a.type().element();
        if (op.isAssociative()) {
            if (b.is(element.wrap(op.identity(element)))) {
                return a;
            }
            if (a.op() instanceof Binary(var inner, var x, var c, _)
                    && inner == op
                    && c.isConstant()
                    && (op == XOR || !(x.op() instanceof Phi<V>))) {
                // Sums on a phi are left alone: regrouping would keep it alive past its update.
                return out.binary(op, x, out.binary(op, c, b));
            }
        }
        return switch (op) {
            case SUB, SHL, LSHR, ASHR, ROTL -> b.is(0) ? a : null;
            case SDIV, UDIV -> b.is(1) ? a : null;
            case MUL, AND, UMIN -> b.is(0) ? b : null;
            case OR, UMAX -> b.is(-1) ? b : null;
            default -> null;
        };
    }

    private static <V extends Node<V>> @Nullable V foldCast(Cast<V> cast, Emitter<V> out) {
        CastOp op = cast.op();
        V operand = cast.operand();
        Type type = cast.type();
        if (operand.type().equals(type)) {
            return operand;
        }
        if (operand.isConstant()) {
            Scalar from = operand.type().element();
            return out.constant(type, Arithmetic.cast(op, from, type.element(), bits(operand)));
        }
        if (operand.op() instanceof Cast(var inner, var source, _) && source.type().equals(type)) {
            boolean undone =
                    switch (op) {
                        case TRUNC -> inner.isExtension();
                        case BITCAST, RESIZE_MASK -> inner == op;
                        case PTRTOINT -> inner == CastOp.INTTOPTR;
                        default -> false;
                    };
            return undone ? source : null;
        }
        return null;
    }

    private static <V extends Node<V>> @Nullable V foldCrossLane(CrossLane<V> op, Emitter<V> out) {
        return switch (op) {
            case Splat(var scalar, var type) when scalar.isConstant() ->
                    out.constant(type, bits(scalar));
            case Reverse(var vector) when vector.isConstant() || vector.op() instanceof Splat<V> ->
                    vector;
            case Reverse(var vector) when vector.op() instanceof Reverse(var original) -> original;
            case Slice(var vector, _, _) when vector.type().equals(op.type()) -> vector;
            case Slice(var vector, _, _) when vector.isConstant() ->
                    out.constant(op.type(), bits(vector));
            case Slice(var vector, var index, _)
                    when vector.op() instanceof Concat(var low, var high)
                            && low.type().equals(op.type()) ->
                    index == 0 ? low : high;
            case ExtractLane(var vector, _) when vector.isConstant() ->
                    out.constant(op.type(), bits(vector));
            case ExtractLane(var vector, _) when vector.op() instanceof Splat(var scalar, _) ->
                    scalar;
            case AnyLane(var mask) when mask.isConstant() -> out.constant(Scalar.I1, bits(mask));
            default -> null;
        };
    }

    static <V extends Node<V>> long bits(V constant) {
        return constant.constant().orElseThrow();
    }
}
