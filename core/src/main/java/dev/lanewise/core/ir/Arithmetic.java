package dev.lanewise.core.ir;

import dev.lanewise.core.ir.Type.Scalar;

/**
 * What each element-wise operation computes in one lane, for the interpreter and for constant
 * folding. Values are in the form of {@link Scalar#wrap}. Callers rule out poison and undefined
 * behaviour; see {@link #isDefined}.
 */
public final class Arithmetic {
    private Arithmetic() {}

    public static long unary(UnaryOp op, Scalar type, long a) {
        int padding = Long.SIZE - type.bits();
        return type.wrap(
                switch (op) {
                    case ABS -> Math.abs(a);
                    case CTPOP -> Long.bitCount(type.unsigned(a));
                    case CTLZ -> Long.numberOfLeadingZeros(type.unsigned(a)) - padding;
                    case CTTZ -> Math.min(Long.numberOfTrailingZeros(a), type.bits());
                    case BSWAP -> Long.reverseBytes(a) >> padding;
                    case BITREVERSE -> Long.reverse(a) >> padding;
                    case FNEG -> a ^ type.signedMin();
                    case FABS -> a & type.signedMax();
                    case SQRT -> type.encode(Math.sqrt(type.decode(a)));
                    case FLOOR -> type.encode(Math.floor(type.decode(a)));
                    case CEIL -> type.encode(Math.ceil(type.decode(a)));
                    case ROUNDEVEN -> type.encode(Math.rint(type.decode(a)));
                });
    }

    /** False for a shift count out of range, and for a division by zero or one that overflows. */
    public static boolean isDefined(BinaryOp op, Scalar type, long a, long b) {
        return switch (op) {
            case SHL, LSHR, ASHR -> b >= 0 && b < type.bits();
            case SDIV, SREM -> b != 0 && (b != -1 || a != type.signedMin());
            case UDIV, UREM -> b != 0;
            default -> true;
        };
    }

    /** A float operation done in double and rounded again is exact: 53 is over 2 * 24 + 2. */
    public static long binary(BinaryOp op, Scalar type, long a, long b) {
        long ua = type.unsigned(a);
        long ub = type.unsigned(b);
        boolean below = Long.compareUnsigned(ua, ub) < 0;
        int bits = type.bits();
        double x = op.isFloat() ? type.decode(a) : 0;
        double y = op.isFloat() ? type.decode(b) : 0;
        return type.wrap(
                switch (op) {
                    case ADD -> a + b;
                    case SUB -> a - b;
                    case MUL -> a * b;
                    case SDIV -> a / b;
                    case UDIV -> Long.divideUnsigned(ua, ub);
                    case SREM -> a % b;
                    case UREM -> Long.remainderUnsigned(ua, ub);
                    case SHL -> a << b;
                    case LSHR -> ua >>> b;
                    case ASHR -> a >> b;
                    case AND -> a & b;
                    case OR -> a | b;
                    case XOR -> a ^ b;
                    case SMIN -> Math.min(a, b);
                    case SMAX -> Math.max(a, b);
                    case UMIN -> below ? a : b;
                    case UMAX -> below ? b : a;
                    case ROTL -> ua << (b & (bits - 1)) | ua >>> (-b & (bits - 1));
                    case SADD_SAT -> saturate(type, a, a + b, (a ^ b) >= 0);
                    case SSUB_SAT -> saturate(type, a, a - b, (a ^ b) < 0);
                    case UADD_SAT ->
                            Long.compareUnsigned(type.unsigned(a + b), ua) < 0 ? -1 : a + b;
                    case USUB_SAT -> below ? 0 : a - b;
                    case SMULH -> bits == 64 ? Math.multiplyHigh(a, b) : (a * b) >> bits;
                    case UMULH -> bits == 64 ? Math.unsignedMultiplyHigh(a, b) : (ua * ub) >>> bits;
                    case UAVG -> (ua | ub) - ((ua ^ ub) >>> 1);
                    case UABD -> below ? b - a : a - b;
                    case FADD -> type.encode(x + y);
                    case FSUB -> type.encode(x - y);
                    case FMUL -> type.encode(x * y);
                    case FDIV -> type.encode(x / y);
                    case FMINIMUM -> type.encode(Math.min(x, y));
                    case FMAXIMUM -> type.encode(Math.max(x, y));
                    case FMINNUM -> Double.isNaN(x) || y < x ? b : a;
                    case FMAXNUM -> Double.isNaN(x) || y > x ? b : a;
                });
    }

    /** A result overflows if it moved away from zero and yet changed sign. */
    private static long saturate(Scalar type, long from, long result, boolean awayFromZero) {
        if (awayFromZero && (type.wrap(result) ^ from) < 0) {
            return from < 0 ? type.signedMin() : type.signedMax();
        }
        return result;
    }

    public static long fma(Scalar type, long a, long b, long c) {
        double x = type.decode(a);
        double y = type.decode(b);
        double z = type.decode(c);
        return type.encode(
                type == Scalar.F32 ? Math.fma((float) x, (float) y, (float) z) : Math.fma(x, y, z));
    }

    public static boolean compare(Relation relation, Scalar type, long a, long b) {
        int order;
        if (relation.isFloat()) {
            double x = type.decode(a);
            double y = type.decode(b);
            if (Double.isNaN(x) || Double.isNaN(y)) {
                return relation.holdsIfUnordered();
            }
            order = x == y ? 0 : Double.compare(x, y);
        } else {
            boolean unsigned = relation.domain() == Relation.Domain.UNSIGNED;
            order = unsigned ? Long.compareUnsigned(a, b) : Long.compare(a, b);
        }
        return order == 0
                ? relation.holdsIfEqual()
                : order < 0 ? relation.holdsIfLess() : relation.holdsIfGreater();
    }

    public static long cast(CastOp op, Scalar from, Scalar to, long a) {
        return to.wrap(
                switch (op) {
                    case TRUNC, SEXT, BITCAST, PTRTOINT, INTTOPTR, RESIZE_MASK -> a;
                    case ZEXT -> from.unsigned(a);
                    case TRUNC_SAT_SIGNED -> Math.clamp(a, to.signedMin(), to.signedMax());
                    case TRUNC_SAT_UNSIGNED -> Math.clamp(a, 0, to.unsigned(-1));
                    case FPTRUNC, FPEXT -> to.encode(from.decode(a));
                    case SITOFP -> to.encode(round(to, a));
                    case UITOFP -> to.encode(roundUnsigned(to, from.unsigned(a)));
                    case FPTOSI, FPTOSI_SAT ->
                            Math.clamp((long) from.decode(a), to.signedMin(), to.signedMax());
                    case FPTOUI -> toUnsigned(from.decode(a));
                });
    }

    /** Rounds once, straight to the given type. */
    private static double round(Scalar to, long value) {
        return to == Scalar.F32 ? (double) (float) value : (double) value;
    }

    /** Halving keeps the lost bit in the lowest place, where it still breaks a tie. */
    private static double roundUnsigned(Scalar to, long value) {
        return value >= 0 ? round(to, value) : 2 * round(to, (value >>> 1) | (value & 1));
    }

    private static long toUnsigned(double value) {
        return value < 0x1p63 ? (long) value : (long) (value - 0x1p63) ^ Long.MIN_VALUE;
    }
}
