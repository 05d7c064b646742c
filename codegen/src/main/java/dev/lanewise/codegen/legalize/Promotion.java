package dev.lanewise.codegen.legalize;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Does scalar arithmetic on {@code i1}, {@code i8} and {@code i16} in 32 bits. */
final class Promotion {
    private final Emitter<Value> out;

    /** For the truth values that were made from one, the {@code i32} that is 0 or 1. */
    private final Map<Value, Value> bits = new IdMap<>();

    Promotion(Emitter<Value> out) {
        this.out = out;
    }

    /** Whether an operation is one that no target is asked to have. */
    static boolean applies(Op<Value> op) {
        return switch (op) {
            case Op.Unary<Value> _, Op.Binary<Value> _, Op.Select<Value> _ -> isNarrow(op.type());
            case Op.Compare(_, var left, _) -> isNarrow(left.type());
            case Op.Cast(var kind, var operand, var type) ->
                    switch (kind) {
                        case TRUNC -> type == Scalar.I1;
                        case ZEXT -> isNarrow(type);
                        case SEXT -> isNarrow(type) || operand.type() == Scalar.I1;
                        default -> isNarrow(type);
                    };
            case Op.Load(var type, _, var mask) -> type == Scalar.I1 && mask == null;
            case Op.Store(_, var data, var mask) -> data.type() == Scalar.I1 && mask == null;
            default -> false;
        };
    }

    private static boolean isNarrow(Type type) {
        return type == Scalar.I1 || type == Scalar.I8 || type == Scalar.I16;
    }

    /** Null if the operation depends on its width, and must be expanded first. */
    @Nullable Value promote(Op<Value> op) {
        Scalar type = op.type().element();
        return switch (op) {
            case Op.Unary(var kind, var a) -> narrow(unary(kind, a), type);
            case Op.Binary(var kind, var a, var b, _) -> binary(kind, a, b);
            case Op.Compare(var relation, var a, var b) -> {
                boolean signed = relation.domain() == Relation.Domain.SIGNED;
                yield out.compare(relation, extend(a, signed), extend(b, signed));
            }
            case Op.Select(var test, var a, var b) ->
                    narrow(out.select(test, lowBits(a), lowBits(b)), type);
            case Op.Cast(var kind, var a, _) -> cast(kind, a, type);
            case Op.Load(_, var at, _) -> out.cast(CastOp.TRUNC, out.load(Scalar.I8, at), type);
            case Op.Store(var at, var data, _) ->
                    out.emit(new Op.Store<>(at, out.cast(CastOp.ZEXT, data, Scalar.I8), null));
            default -> null;
        };
    }

    private Value unary(UnaryOp op, Value a) {
        int width = a.type().laneBits();
        int padding = Integer.SIZE - width;
        return switch (op) {
            case CTLZ -> out.binary(BinaryOp.SUB, out.unary(op, extend(a, false)), padding);
            case CTTZ -> out.unary(op, out.binary(BinaryOp.OR, lowBits(a), 1L << width));
            case BSWAP, BITREVERSE -> out.binary(BinaryOp.LSHR, out.unary(op, lowBits(a)), padding);
            default -> out.unary(op, extend(a, op == UnaryOp.ABS));
        };
    }

    private @Nullable Value binary(BinaryOp op, Value a, Value b) {
        if (op == BinaryOp.XOR
                && b.is(-1)
                && a.op() instanceof Op.Compare(var relation, var left, var right)
                && !relation.isFloat()) {
            return out.compare(relation.negated(), left, right);
        }
        Value wide =
                switch (op) {
                    case ADD, SUB, MUL, AND, OR, XOR -> out.binary(op, lowBits(a), lowBits(b));
                    case SHL, LSHR, UDIV, UREM, UMIN, UMAX ->
                            out.binary(op, extend(a, false), extend(b, false));
                    case ASHR, SDIV, SREM, SMIN, SMAX ->
                            out.binary(op, extend(a, true), extend(b, true));
                    default -> null;
                };
        return wide == null ? null : narrow(wide, a.type().element());
    }

    private @Nullable Value cast(CastOp op, Value a, Scalar to) {
        return switch (op) {
            case TRUNC -> narrow(out.binary(BinaryOp.AND, out.resize(a, Scalar.I32, false), 1), to);
            case ZEXT -> narrow(extend(a, false), to);
            case SEXT ->
                    isNarrow(to)
                            ? narrow(extend(a, true), to)
                            : out.negate(out.cast(CastOp.ZEXT, a, to));
            default -> null;
        };
    }

    private Value extend(Value narrow, boolean signed) {
        Value known = signed ? null : bits.get(narrow);
        return known != null ? known : out.resize(narrow, Scalar.I32, signed);
    }

    /** An {@code i32} that is right in its low bits; for a truth value, 0 or 1. */
    private Value lowBits(Value narrow) {
        return narrow.op() instanceof Op.Cast(var op, var wide, _)
                        && op == CastOp.TRUNC
                        && wide.type() == Scalar.I32
                ? wide
                : extend(narrow, false);
    }

    private Value narrow(Value wide, Scalar type) {
        if (type != Scalar.I1) {
            return out.cast(CastOp.TRUNC, wide, type);
        }
        Value truth = out.compare(Relation.NE, wide, 0);
        bits.put(truth, wide);
        return truth;
    }
}
