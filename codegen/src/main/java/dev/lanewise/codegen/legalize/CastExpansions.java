package dev.lanewise.codegen.legalize;

import static dev.lanewise.core.ir.BinaryOp.ADD;
import static dev.lanewise.core.ir.BinaryOp.AND;
import static dev.lanewise.core.ir.BinaryOp.FADD;
import static dev.lanewise.core.ir.BinaryOp.FMUL;
import static dev.lanewise.core.ir.BinaryOp.FSUB;
import static dev.lanewise.core.ir.BinaryOp.LSHR;
import static dev.lanewise.core.ir.BinaryOp.OR;
import static dev.lanewise.core.ir.BinaryOp.XOR;
import static dev.lanewise.core.ir.Type.Scalar.F32;
import static dev.lanewise.core.ir.Type.Scalar.F64;
import static dev.lanewise.core.ir.Type.Scalar.I32;
import static dev.lanewise.core.ir.Type.Scalar.I64;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/** Conversions from simpler ones. Each rounds just once. Null means lane by lane. */
record CastExpansions(Expander out) {
    @Nullable Value cast(CastOp op, Value a, Type type) {
        if (a.type() instanceof Wide from && type instanceof Wide to) {
            CastStep step = CastStep.first(op, from, to);
            if (step != null) {
                Value halfway = out.emit(new Op.Cast<>(step.op(), a, step.type()));
                return out.emit(new Op.Cast<>(op, halfway, to));
            }
        }
        Scalar to = type.element();
        return switch (op) {
            case TRUNC_SAT_SIGNED -> clamp(a, to.signedMin(), to.signedMax(), to);
            case TRUNC_SAT_UNSIGNED -> clamp(a, 0, to.unsigned(-1), to);
            case SITOFP -> a.type() instanceof Wide ? fromSigned(a, to) : null;
            case UITOFP -> fromUnsigned(a, to);
            case FPTOSI -> atEqualWidth(op, a, to);
            case FPTOUI -> toUnsigned(a, to);
            case FPTOSI_SAT -> toSaturated(a, to);
            case RESIZE_MASK -> {
                Value numbers = LaneExpansions.toNumbers(a, out);
                Value resized = out.resize(numbers, Scalar.integer(type.laneBits()), true);
                yield LaneExpansions.fromNumbers(resized, to, out);
            }
            default -> null;
        };
    }

    private Value clamp(Value a, long least, long most, Scalar to) {
        Value clamped = out.binary(BinaryOp.SMIN, out.binary(BinaryOp.SMAX, a, least), most);
        return out.cast(CastOp.TRUNC, clamped, to);
    }

    private @Nullable Value fromSigned(Value a, Scalar to) {
        if (a.type().element() == I32) {
            return to == F64 ? out.cast(CastOp.SITOFP, out.cast(CastOp.SEXT, a, I64), F64) : null;
        }
        if (to == F32) {
            return out.cast(CastOp.FPTRUNC, out.cast(CastOp.SITOFP, roundToOdd(a), F64), F32);
        }
        // Each half becomes the low bits of a double, whose large constant part is then taken off.
        Value low = out.binary(OR, out.binary(AND, a, I32.unsigned(-1)), F64.encode(0x1p52));
        Value high = out.binary(XOR, out.binary(LSHR, a, 32), F64.encode(0x1p84 + 0x1p63));
        Value exact =
                arithmetic(FSUB, out.cast(CastOp.BITCAST, high, F64), 0x1p84 + 0x1p63 + 0x1p52);
        return out.binary(FADD, exact, out.cast(CastOp.BITCAST, low, F64));
    }

    /**
     * Folds the bits that a double would lose into the lowest that it keeps, where ties see them.
     */
    private Value roundToOdd(Value a) {
        long lost = 0x7FF;
        Value sticky = out.binary(ADD, out.binary(AND, a, lost), lost);
        Value odd = out.binary(AND, out.or(a, sticky), ~lost);
        Value exact = out.compare(Relation.ULT, out.binary(ADD, a, 1L << 53), 1L << 54);
        return out.select(exact, a, odd);
    }

    private Value fromUnsigned(Value a, Scalar to) {
        if (a.type() == I32) {
            return out.cast(CastOp.SITOFP, out.cast(CastOp.ZEXT, a, I64), to);
        }
        if (a.type().element() == I32 && to == F64) {
            Value centred = out.binary(XOR, a, I32.signedMin());
            return arithmetic(FADD, out.cast(CastOp.SITOFP, centred, F64), 0x1p31);
        }
        if (a.type().element() == I32) {
            Value high = out.cast(CastOp.SITOFP, out.binary(LSHR, a, 16), F32);
            Value low = out.cast(CastOp.SITOFP, out.binary(AND, a, 0xFFFF), F32);
            return out.binary(FADD, arithmetic(FMUL, high, 0x1p16), low);
        }
        Value large = out.compare(Relation.SLT, a, 0);
        Value half = out.or(out.binary(LSHR, a, 1), out.binary(AND, a, 1));
        Value real = out.cast(CastOp.SITOFP, out.select(large, half, a), to);
        return out.select(large, out.binary(FADD, real, real), real);
    }

    /**
     * Converts between floats and integers of different widths by way of 64 bits, if that helps.
     */
    private @Nullable Value atEqualWidth(CastOp op, Value a, Scalar to) {
        if (a.type().laneBits() == to.bits() || !out.has(op, a.type().withElement(F64), I64)) {
            return null;
        }
        if (to == I64) {
            return out.cast(op, out.cast(CastOp.FPEXT, a, F64), I64);
        }
        CastOp narrow = op == CastOp.FPTOSI_SAT ? CastOp.TRUNC_SAT_SIGNED : CastOp.TRUNC;
        return out.cast(narrow, out.cast(op, a, I64), to);
    }

    private Value toUnsigned(Value a, Scalar to) {
        Value wide = atEqualWidth(CastOp.FPTOUI, a, to);
        if (wide != null) {
            return wide;
        }
        double half = -(double) to.signedMin();
        Value small = out.compare(Relation.FOLT, a, out.floatConstant(a.type(), half));
        Value signed = out.cast(CastOp.FPTOSI, out.select(small, a, arithmetic(FSUB, a, half)), to);
        return out.select(small, signed, out.binary(XOR, signed, to.signedMin()));
    }

    private Value toSaturated(Value a, Scalar to) {
        Value wide = atEqualWidth(CastOp.FPTOSI_SAT, a, to);
        if (wide != null) {
            return wide;
        }
        Value least = out.floatConstant(a.type(), (double) to.signedMin());
        Value limit = out.floatConstant(a.type(), -(double) to.signedMin());
        Value number = out.select(out.compare(Relation.FOEQ, a, a), a, out.constant(a.type(), 0));
        Value raised = out.select(out.compare(Relation.FOGT, number, least), number, least);
        Value converted = out.cast(CastOp.FPTOSI, raised, to);
        Value most = out.constant(converted.type(), to.signedMax());
        return out.select(out.compare(Relation.FOLT, raised, limit), converted, most);
    }

    private Value arithmetic(BinaryOp op, Value a, double constant) {
        return out.binary(op, a, out.floatConstant(a.type(), constant));
    }
}
