package dev.lanewise.core.ir;

import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;

/** A place where operations become values, with shorthands for the common ones. */
@FunctionalInterface
public interface Emitter<V extends Node<V>> {
    V emit(Op<V> op);

    default V constant(Type type, long bits) {
        return emit(new Op.Constant<>(type, bits));
    }

    default V floatConstant(Type type, double value) {
        return constant(type, type.element().encode(value));
    }

    default V i64(long value) {
        return constant(Scalar.I64, value);
    }

    default V unary(UnaryOp op, V operand) {
        return emit(new Op.Unary<>(op, operand));
    }

    default V binary(BinaryOp op, V left, V right) {
        return emit(new Op.Binary<>(op, left, right, Flags.NONE));
    }

    default V binary(BinaryOp op, V left, long right) {
        return binary(op, left, constant(left.type(), right));
    }

    default V add(V left, V right) {
        return binary(BinaryOp.ADD, left, right);
    }

    default V sub(V left, V right) {
        return binary(BinaryOp.SUB, left, right);
    }

    default V mul(V left, V right) {
        return binary(BinaryOp.MUL, left, right);
    }

    default V and(V left, V right) {
        return binary(BinaryOp.AND, left, right);
    }

    default V or(V left, V right) {
        return binary(BinaryOp.OR, left, right);
    }

    default V xor(V left, V right) {
        return binary(BinaryOp.XOR, left, right);
    }

    default V not(V operand) {
        return binary(BinaryOp.XOR, operand, -1);
    }

    default V negate(V operand) {
        return sub(constant(operand.type(), 0), operand);
    }

    default V compare(Relation relation, V left, V right) {
        return emit(new Op.Compare<>(relation, left, right));
    }

    default V compare(Relation relation, V left, long right) {
        return compare(relation, left, constant(left.type(), right));
    }

    /** Resizes the condition to the data first, if need be. */
    default V select(V condition, V ifTrue, V ifFalse) {
        return emit(new Op.Select<>(maskFor(ifTrue.type(), condition), ifTrue, ifFalse));
    }

    /** A condition in the form that governs {@code data}. */
    default V maskFor(Type data, V condition) {
        Type wanted = data.condition();
        if (wanted.equals(condition.type())) {
            return condition;
        }
        return condition.type() instanceof Wide
                ? emit(new Op.Cast<>(CastOp.RESIZE_MASK, condition, wanted))
                : emit(new Op.Splat<>(condition, (Wide) wanted));
    }

    default V cast(CastOp op, V operand, Scalar element) {
        return emit(new Op.Cast<>(op, operand, operand.type().withElement(element)));
    }

    /** Truncates or extends an integer, or leaves it alone, as the two widths require. */
    default V resize(V operand, Scalar element, boolean signed) {
        int growth = element.bits() - operand.type().element().bits();
        CastOp op = growth < 0 ? CastOp.TRUNC : signed ? CastOp.SEXT : CastOp.ZEXT;
        return growth == 0 ? operand : cast(op, operand, element);
    }

    default V offset(V base, V index, int scale) {
        return emit(new Op.Offset<>(base, index, scale, Flags.NONE));
    }

    default V splat(V scalar, Lanes lanes) {
        return emit(new Op.Splat<>(scalar, new Type.Vector(scalar.type().element(), lanes)));
    }

    /** The number of lanes at run time, as an {@code i64}. */
    default V laneCount(Lanes lanes) {
        return lanes.scalable()
                ? binary(BinaryOp.MUL, emit(new Op.VScale<>()), lanes.minimum())
                : i64(lanes.minimum());
    }

    default V load(Type type, V address) {
        return emit(new Op.Load<>(type, address, null));
    }

    default void store(V address, V data) {
        emit(new Op.Store<>(address, data, null));
    }
}
