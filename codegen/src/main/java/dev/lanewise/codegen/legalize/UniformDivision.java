package dev.lanewise.codegen.legalize;

import static dev.lanewise.core.ir.BinaryOp.ADD;
import static dev.lanewise.core.ir.BinaryOp.ASHR;
import static dev.lanewise.core.ir.BinaryOp.LSHR;
import static dev.lanewise.core.ir.BinaryOp.SDIV;
import static dev.lanewise.core.ir.BinaryOp.SHL;
import static dev.lanewise.core.ir.BinaryOp.SREM;
import static dev.lanewise.core.ir.BinaryOp.SUB;
import static dev.lanewise.core.ir.BinaryOp.UDIV;
import static dev.lanewise.core.ir.BinaryOp.UMAX;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Divides all lanes by one scalar, by multiplying with a reciprocal that is worked out at run time
 * (Granlund and Montgomery). The reciprocal depends on the divisor alone and takes no integer
 * division, which could trap, so it moves out of any loop in which the divisor is invariant.
 */
record UniformDivision(Emitter<Value> out) {
    /** Null for unsigned 64-bit lanes, whose remainders would need one more bit. */
    @Nullable Value divide(BinaryOp op, Value dividend, Value divisor) {
        boolean signed = op == SDIV || op == SREM;
        Type type = dividend.type();
        if (type.element() == Scalar.I8) {
            Value words = out.resize(dividend, Scalar.I16, signed);
            Value wide = out.binary(op, words, spread(extend(divisor, signed), words));
            return out.resize(wide, Scalar.I8, signed);
        }
        if (type.element() == Scalar.I64 && !signed) {
            return null;
        }
        Value extended = extend(divisor, signed);
        Value magnitude = out.binary(UMAX, signed ? out.unary(UnaryOp.ABS, extended) : extended, 1);
        Value quotient =
                signed
                        ? signedQuotient(dividend, magnitude)
                        : unsignedQuotient(dividend, magnitude);
        if (op == SDIV) {
            Value sign = spread(out.binary(ASHR, extended, Long.SIZE - 1), dividend);
            return out.sub(out.xor(quotient, sign), sign);
        }
        return op == UDIV
                ? quotient
                : out.sub(dividend, out.mul(quotient, spread(magnitude, dividend)));
    }

    /** The multiplier is {@code 2^(bits + shift) / d}, whose top bit adds the dividend. */
    private Value signedQuotient(Value a, Value d) {
        int bits = a.type().laneBits();
        Value shift = out.binary(SUB, out.binary(UMAX, ceilLog2(d), 1), 1);
        Value multiplier = multiplier(out.binary(SHL, out.i64(1), shift), d, bits);
        Value high = out.add(out.binary(BinaryOp.SMULH, a, spread(multiplier, a)), a);
        return out.sub(out.binary(ASHR, high, spread(shift, a)), out.binary(ASHR, a, bits - 1));
    }

    /** The multiplier has one bit too many, which adds the dividend; halving first makes room. */
    private Value unsignedQuotient(Value a, Value d) {
        Value log = ceilLog2(d);
        Value excess = out.sub(out.binary(SHL, out.i64(1), log), d);
        Value multiplier = multiplier(excess, d, a.type().laneBits());
        Value high = out.binary(BinaryOp.UMULH, a, spread(multiplier, a));
        Value first = out.binary(BinaryOp.UMIN, log, 1);
        Value sum = out.add(out.binary(LSHR, out.sub(a, high), spread(first, a)), high);
        return out.binary(LSHR, sum, spread(out.sub(log, first), a));
    }

    /**
     * {@code floor(numerator * 2^bits / d) + 1}, for {@code numerator <= d <= 2^63}. This is long
     * division in digits of up to 32 bits, each of which doubles give right or one too small.
     */
    private Value multiplier(Value numerator, Value d, int bits) {
        int digitBits = Math.min(bits, Integer.SIZE);
        CastOp toReal = bits == Long.SIZE ? CastOp.UITOFP : CastOp.SITOFP;
        Value radix = out.floatConstant(Scalar.F64, Math.scalb(Division.JUST_BELOW_ONE, digitBits));
        Value scale = out.binary(BinaryOp.FDIV, radix, out.cast(toReal, d, Scalar.F64));
        Value quotient = out.i64(0);
        Value rest = numerator;
        for (int done = 0; done < bits; done += digitBits) {
            Value estimate = out.binary(BinaryOp.FMUL, out.cast(toReal, rest, Scalar.F64), scale);
            Value digit = out.cast(CastOp.FPTOSI, estimate, Scalar.I64);
            rest = out.sub(out.binary(SHL, rest, digitBits), out.mul(digit, d));
            Value isShort = out.compare(Relation.UGE, rest, d);
            digit = out.add(digit, out.cast(CastOp.ZEXT, isShort, Scalar.I64));
            rest = out.select(isShort, out.sub(rest, d), rest);
            quotient = out.add(out.binary(SHL, quotient, digitBits), digit);
        }
        return out.binary(ADD, quotient, 1);
    }

    private Value ceilLog2(Value d) {
        return out.sub(out.i64(Long.SIZE), out.unary(UnaryOp.CTLZ, out.binary(SUB, d, 1)));
    }

    private Value extend(Value scalar, boolean signed) {
        return out.resize(scalar, Scalar.I64, signed);
    }

    /** The low bits of an {@code i64}, in every lane of a vector like another. */
    private Value spread(Value scalar, Value like) {
        Value narrow = out.resize(scalar, like.type().element(), false);
        return out.splat(narrow, LaneExpansions.lanes(like));
    }
}
