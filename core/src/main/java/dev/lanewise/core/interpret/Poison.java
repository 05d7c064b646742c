package dev.lanewise.core.interpret;

import dev.lanewise.core.ir.Arithmetic;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Flags.Flag;
import dev.lanewise.core.ir.Type.Scalar;

/** When an operation makes poison of operands that are not. */
final class Poison {
    private Poison() {}

    static boolean breaksPromise(
            BinaryOp op, Flags flags, Scalar type, long a, long b, long result) {
        if (op.isFloat()) {
            return isRuledOut(flags, type.decode(a))
                    || isRuledOut(flags, type.decode(b))
                    || isRuledOut(flags, type.decode(result));
        }
        return (flags.has(Flag.NSW) && wrapsSigned(op, type, a, b, result))
                || (flags.has(Flag.NUW) && wrapsUnsigned(op, type, a, b, result))
                || (flags.has(Flag.EXACT) && isInexact(op, type, a, b, result));
    }

    static boolean isOutOfRange(CastOp op, Scalar from, Scalar to, long a) {
        if (op != CastOp.FPTOSI && op != CastOp.FPTOUI) {
            return false;
        }
        double value = from.decode(a);
        double whole = value < 0 ? Math.ceil(value) : Math.floor(value);
        double range = Math.scalb(1.0, to.bits());
        double least = op == CastOp.FPTOSI ? -range / 2 : 0;
        return !(whole >= least && whole < least + range);
    }

    private static boolean isRuledOut(Flags flags, double value) {
        return (flags.has(Flag.NNAN) && Double.isNaN(value))
                || (flags.has(Flag.NINF) && Double.isInfinite(value));
    }

    private static boolean wrapsSigned(BinaryOp op, Scalar type, long a, long b, long result) {
        return switch (op) {
            case ADD -> result != Arithmetic.binary(BinaryOp.SADD_SAT, type, a, b);
            case SUB -> result != Arithmetic.binary(BinaryOp.SSUB_SAT, type, a, b);
            case MUL -> result >> 63 != Arithmetic.binary(BinaryOp.SMULH, type, a, b);
            case SHL -> result >> b != a;
            default -> false;
        };
    }

    private static boolean wrapsUnsigned(BinaryOp op, Scalar type, long a, long b, long result) {
        return switch (op) {
            case ADD -> Long.compareUnsigned(result, a) < 0;
            case SUB -> Long.compareUnsigned(a, b) < 0;
            case MUL -> Arithmetic.binary(BinaryOp.UMULH, type, a, b) != 0;
            case SHL -> Arithmetic.binary(BinaryOp.LSHR, type, result, b) != a;
            default -> false;
        };
    }

    private static boolean isInexact(BinaryOp op, Scalar type, long a, long b, long result) {
        return type.wrap(op.isShift() ? result << b : result * b) != a;
    }
}
