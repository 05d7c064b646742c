package dev.lanewise.codegen.legalize;

import static dev.lanewise.core.ir.BinaryOp.ASHR;
import static dev.lanewise.core.ir.BinaryOp.LSHR;
import static dev.lanewise.core.ir.BinaryOp.SDIV;
import static dev.lanewise.core.ir.BinaryOp.SREM;
import static dev.lanewise.core.ir.BinaryOp.UDIV;
import static dev.lanewise.core.ir.BinaryOp.UREM;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Integer division without a divide instruction of the right width. */
final class Division {
    /**
     * A reciprocal, rounded up: {@code multiplier / 2^(bits + shift)}. It exceeds {@code 1 / d} by
     * so little that, for a dividend of {@code precision} bits, the product stays short of the next
     * multiple of {@code 1 / d}, and so has the right floor (Granlund and Montgomery).
     */
    private record Reciprocal(BigInteger multiplier, int shift) {
        static Reciprocal of(long unsignedDivisor, int bits, int precision) {
            BigInteger divisor = new BigInteger(Long.toUnsignedString(unsignedDivisor));
            for (int shift = 0; ; shift++) {
                BigInteger power = BigInteger.ONE.shiftLeft(bits + shift);
                BigInteger multiplier = power.divide(divisor).add(BigInteger.ONE);
                BigInteger excess = multiplier.multiply(divisor).subtract(power);
                if (excess.shiftLeft(precision).compareTo(power) <= 0) {
                    return new Reciprocal(multiplier, shift);
                }
            }
        }
    }

    /**
     * A factor that outweighs four roundings of doubles, so that an estimate is never too large.
     */
    static final double JUST_BELOW_ONE = 1 - 0x1p-50;

    private Division() {}

    /** For any divisor but zero. */
    static Value byConstant(BinaryOp op, Value a, long divisor, Emitter<Value> out) {
        long unsigned = a.type().element().unsigned(divisor);
        if (op == UREM && Long.bitCount(unsigned) == 1) {
            return out.binary(BinaryOp.AND, a, unsigned - 1);
        }
        if (op == SREM || op == UREM) {
            return remainder(op, a, out.constant(a.type(), divisor), out);
        }
        if (op == UDIV) {
            return unsignedQuotient(a, unsigned, out);
        }
        Value quotient = signedQuotient(a, Math.abs(divisor), out);
        return divisor < 0 ? out.negate(quotient) : quotient;
    }

    /**
     * Floating point gives the exact quotient when it has more than twice the bits: a quotient that
     * is no integer is too far from one to be rounded to it. Null means lane by lane.
     */
    static @Nullable Value byVariable(BinaryOp op, Value a, Value b, Expander out) {
        Scalar element = a.type().element();
        if (op == SREM || op == UREM) {
            return remainder(op, a, b, out);
        }
        if (!(a.type() instanceof Wide)) {
            return null;
        }
        boolean signed = op == SDIV;
        if (element == Scalar.I64) {
            return out.has(CastOp.UITOFP, a.type(), Scalar.F64) && out.has(BinaryOp.MUL, a.type())
                    ? longQuotient(a, b, signed, out)
                    : null;
        }
        Value x = out.resize(a, Scalar.I32, signed);
        Value y = out.resize(b, Scalar.I32, signed);
        if (element != Scalar.I32 && out.has(SDIV, x.type())) {
            return out.resize(out.binary(SDIV, x, y), element, signed);
        }
        boolean fitsSigned = signed || element != Scalar.I32;
        Scalar real = element != Scalar.I32 || isShort(x, signed) ? Scalar.F32 : Scalar.F64;
        CastOp toReal = fitsSigned ? CastOp.SITOFP : CastOp.UITOFP;
        Value ratio =
                out.binary(BinaryOp.FDIV, out.cast(toReal, x, real), out.cast(toReal, y, real));
        Value quotient = out.cast(fitsSigned ? CastOp.FPTOSI : CastOp.FPTOUI, ratio, Scalar.I32);
        return out.resize(quotient, element, signed);
    }

    /** Whether an {@code i32} has at most 16 bits beside its sign, so that floats will do. */
    private static boolean isShort(Value dividend, boolean signed) {
        return switch (dividend.op()) {
            case Op.Cast(var kind, _, _) -> kind == CastOp.ZEXT || (signed && kind == CastOp.SEXT);
            case Op.Constant(_, long bits) -> (signed ? Math.abs(bits) : bits) >>> Short.SIZE == 0;
            case Op.Binary(var kind, _, var mask, _) ->
                    kind == BinaryOp.AND && mask.constant().orElse(-1) >>> Short.SIZE == 0;
            default -> false;
        };
    }

    /**
     * Doubles give the upper 49 bits of the quotient, erring low. The same on what remains gives
     * the rest, or one less.
     */
    static Value longQuotient(Value a, Value b, boolean signed, Emitter<Value> out) {
        Value rest = signed ? out.unary(UnaryOp.ABS, a) : a;
        Value divisor = signed ? out.unary(UnaryOp.ABS, b) : b;
        Value real = out.cast(CastOp.UITOFP, divisor, Scalar.F64);
        Value reciprocal =
                out.binary(BinaryOp.FDIV, out.floatConstant(real.type(), JUST_BELOW_ONE), real);
        Value quotient = out.constant(a.type(), 0);
        for (int round = 0; round < 2; round++) {
            Value estimate =
                    out.binary(
                            BinaryOp.FMUL, out.cast(CastOp.UITOFP, rest, Scalar.F64), reciprocal);
            Value part = out.cast(CastOp.FPTOUI, estimate, Scalar.I64);
            quotient = out.add(quotient, part);
            rest = out.sub(rest, out.mul(part, divisor));
        }
        Value isShort = out.compare(Relation.UGE, rest, divisor);
        quotient = out.select(isShort, out.binary(BinaryOp.ADD, quotient, 1), quotient);
        return signed
                ? out.select(
                        out.compare(Relation.SLT, out.xor(a, b), 0), out.negate(quotient), quotient)
                : quotient;
    }

    private static Value remainder(BinaryOp op, Value a, Value b, Emitter<Value> out) {
        return out.sub(a, out.mul(out.binary(op == SREM ? SDIV : UDIV, a, b), b));
    }

    private static Value unsignedQuotient(Value a, long divisor, Emitter<Value> out) {
        int bits = a.type().laneBits();
        if (Long.bitCount(divisor) == 1) {
            return out.binary(LSHR, a, Long.numberOfTrailingZeros(divisor));
        }
        Reciprocal reciprocal = Reciprocal.of(divisor, bits, bits);
        Value high = out.binary(BinaryOp.UMULH, a, reciprocal.multiplier().longValue());
        if (reciprocal.multiplier().bitLength() <= bits) {
            return out.binary(LSHR, high, reciprocal.shift());
        }
        // The multiplier's top bit adds the dividend; halving first keeps the sum in range.
        Value half = out.add(out.binary(LSHR, out.sub(a, high), 1), high);
        return out.binary(LSHR, half, reciprocal.shift() - 1);
    }

    private static Value signedQuotient(Value a, long magnitude, Emitter<Value> out) {
        int bits = a.type().laneBits();
        if (magnitude == 1) {
            return a;
        }
        if (Long.bitCount(magnitude) == 1) {
            int shift = Long.numberOfTrailingZeros(magnitude);
            Value sign = shift == 1 ? a : out.binary(ASHR, a, bits - 1);
            return out.binary(ASHR, out.add(a, out.binary(LSHR, sign, bits - shift)), shift);
        }
        Reciprocal reciprocal = Reciprocal.of(magnitude, bits, bits - 1);
        Value high = out.binary(BinaryOp.SMULH, a, reciprocal.multiplier().longValue());
        if (reciprocal.multiplier().bitLength() == bits) {
            high = out.add(high, a); // The multiplier was read as negative.
        }
        return out.add(out.binary(ASHR, high, reciprocal.shift()), out.binary(LSHR, a, bits - 1));
    }
}
