package dev.lanewise.core.bytecode;

import static dev.lanewise.core.ir.BinaryOp.ADD;
import static dev.lanewise.core.ir.BinaryOp.AND;
import static dev.lanewise.core.ir.BinaryOp.FADD;
import static dev.lanewise.core.ir.BinaryOp.FMUL;
import static dev.lanewise.core.ir.BinaryOp.LSHR;
import static dev.lanewise.core.ir.BinaryOp.OR;
import static dev.lanewise.core.ir.BinaryOp.SHL;
import static dev.lanewise.core.ir.BinaryOp.SMIN;
import static dev.lanewise.core.ir.BinaryOp.SUB;
import static dev.lanewise.core.ir.Type.Scalar.F32;
import static dev.lanewise.core.ir.Type.Scalar.I16;
import static dev.lanewise.core.ir.Type.Scalar.I32;

import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Value;

/** Converts between {@code float} and the bits of IEEE binary16. */
final class Halves {
    /** The significand bits that a half lacks. */
    private static final int DROPPED = 13;

    /** The difference of the exponents' biases, in place in a {@code float}. */
    private static final int REBIAS = (127 - 15) << 23;

    private static final int INFINITY = 0x7C00;
    private static final int QUIET_NAN = 0x7E00;
    private static final int FLOAT_INFINITY = 0x7F80_0000;
    private static final int LEAST_NORMAL = 0x0400;

    private Halves() {}

    static Value toFloat(Iteration ir, Value half) {
        Value magnitude = ir.binary(AND, half, 0x7FFF);

        Value normal = ir.binary(ADD, ir.binary(SHL, magnitude, DROPPED), REBIAS);
        Value steps = ir.cast(CastOp.SITOFP, magnitude, F32);
        Value subnormal = bits(ir, ir.binary(FMUL, steps, ir.floatConstant(F32, 0x1p-24)));
        Value finite =
                ir.select(ir.compare(Relation.SLT, magnitude, LEAST_NORMAL), subnormal, normal);
        Value unsigned =
                ir.select(
                        ir.compare(Relation.SGE, magnitude, INFINITY),
                        ir.binary(OR, normal, FLOAT_INFINITY),
                        finite);
        Value sign = ir.binary(SHL, ir.binary(AND, half, 0x8000), 16);
        return ir.cast(CastOp.BITCAST, ir.or(unsigned, sign), F32);
    }

    /**
     * Rounds to nearest, ties to even. The JVM chooses the bits for a NaN, so that is left to Java
     * where it can be. Elsewhere they are those of a processor's conversion.
     */
    static Value fromFloat(Iteration ir, Value x) {
        Value magnitude = ir.binary(AND, bits(ir, x), Integer.MAX_VALUE);
        Value isNumber = ir.compare(Relation.SLE, magnitude, FLOAT_INFINITY);
        if (ir.handsBack) {
            ir.exitUnless(isNumber);
        }
        Value isOdd = ir.binary(AND, ir.binary(LSHR, magnitude, DROPPED), 1);
        Value raised = ir.add(ir.binary(ADD, magnitude, (1 << (DROPPED - 1)) - 1 - REBIAS), isOdd);
        Value normal = ir.binary(SMIN, ir.binary(LSHR, raised, DROPPED), INFINITY);
        // From 0.5 on, floats are as far apart as subnormal halves, so the addition rounds.
        Value shifted =
                ir.binary(
                        FADD, ir.cast(CastOp.BITCAST, magnitude, F32), ir.floatConstant(F32, 0.5));
        Value subnormal = ir.binary(SUB, bits(ir, shifted), Float.floatToRawIntBits(0.5f));
        Value isSmall = ir.compare(Relation.SLT, magnitude, (LEAST_NORMAL << DROPPED) + REBIAS);
        Value sign = ir.binary(AND, ir.binary(LSHR, bits(ir, x), 16), 0x8000);
        Value unsigned = ir.select(isSmall, subnormal, normal);
        if (!ir.handsBack) {
            Value payload = ir.binary(AND, ir.binary(LSHR, magnitude, DROPPED), LEAST_NORMAL - 1);
            unsigned = ir.select(isNumber, unsigned, ir.binary(OR, payload, QUIET_NAN));
        }
        Value half = ir.binary(OR, unsigned, sign);
        return ir.cast(CastOp.SEXT, ir.cast(CastOp.TRUNC, half, I16), I32);
    }

    private static Value bits(Iteration ir, Value x) {
        return ir.cast(CastOp.BITCAST, x, I32);
    }
}
