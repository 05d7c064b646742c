package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.lanesOf;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.Opcode.*;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Constant;
import dev.lanewise.core.ir.Op.DotProduct;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.List;

/**
 * Sums of products into wider lanes. Every way here is exact, modulo the accumulator's lane, for
 * all inputs; {@code pmaddubsw}, which saturates, is used only with a factor of one.
 */
record DotProducts(Builder out, IntegerSequences sequences) {
    private static final int SIGN = 0x80;

    /** One side of the products. */
    private record Factor(Value value, boolean signed) {
        /** A constant without a sign bit reads the same either way, so it may be as wanted. */
        Factor preferably(boolean wanted) {
            return value.constant().orElse(-1) >= 0 ? new Factor(value, wanted) : this;
        }
    }

    /** The factors, with a constant if there is one on the right. */
    private static List<Factor> factorsOf(DotProduct<Value> op) {
        List<Factor> factors =
                List.of(
                        new Factor(op.left(), op.leftSigned()),
                        new Factor(op.right(), op.rightSigned()));
        return op.left().isConstant() ? factors.reversed() : factors;
    }

    static boolean takes(DotProduct<Value> op) {
        Factor a = factorsOf(op).getFirst();
        Factor b = factorsOf(op).getLast();
        int narrow = op.left().type().laneBits();
        if (narrow == Integer.SIZE) {
            return a.signed == b.preferably(a.signed).signed;
        }
        return op.type().laneBits() <= Integer.SIZE || isSumOfBytes(a, b);
    }

    /** Whether {@code psadbw} will do, which adds groups of eight unsigned bytes. */
    private static boolean isSumOfBytes(Factor a, Factor b) {
        Type type = a.value.type();
        return b.value.is(1)
                && !a.signed
                && type.laneBits() == Byte.SIZE
                && lanesOf(type) >= Long.BYTES;
    }

    Register select(DotProduct<Value> op) {
        Factor a = factorsOf(op).getFirst();
        Factor b = factorsOf(op).getLast();
        int bits = bitsOf(op.type());
        int narrow = a.value.type().laneBits();
        int wide = op.type().laneBits();
        Register sum = out.register(op.accumulator());
        if (wide == Integer.SIZE && !isSumOfBytes(a, b) && out.isa.has(VPDPBUSD, bits)) {
            if (narrow == Byte.SIZE) {
                return accumulateBytes(bits, sum, a, b.preferably(!a.signed));
            } else if (a.signed && b.preferably(true).signed) {
                return out.overwrite(
                        VPDPWSSD, bits, sum, out.operand(b.value), out.source(a.value));
            }
        }
        return out.commuting(LaneOpcodes.add(wide), bits, sum, products(bits, wide, a, b));
    }

    /**
     * {@code vpdpbusd} multiplies unsigned by signed bytes. Flipping the top bit of a factor of the
     * wrong kind makes it the right kind but 128 off, so the products with that bit are subtracted.
     */
    private Register accumulateBytes(int bits, Register sum, Factor a, Factor b) {
        if (a.signed != b.signed) {
            Value unsigned = a.signed ? b.value : a.value;
            Value signed = a.signed ? a.value : b.value;
            return out.overwrite(VPDPBUSD, bits, sum, out.operand(unsigned), out.source(signed));
        }
        Register sign = out.splat(Byte.SIZE, bits, SIGN);
        Register flipped = out.binary(PXORD, bits, sign, out.source(a.value));
        Register kept = out.register(b.value);
        Register excess = withBytes(bits, out.zero(bits), sign, kept, b.signed);
        return out.binary(PSUBD, bits, withBytes(bits, sum, flipped, kept, b.signed), excess);
    }

    private Register withBytes(int bits, Register sum, Register a, Register b, boolean bSigned) {
        return out.overwrite(VPDPBUSD, bits, sum, use(bSigned ? a : b), use(bSigned ? b : a));
    }

    /** The products, added in groups to fill lanes of {@code wide} bits. */
    private Register products(int bits, int wide, Factor a, Factor b) {
        Type type = a.value.type();
        int narrow = type.laneBits();
        if (isSumOfBytes(a, b)) {
            return out.folded(a.value) instanceof Binary(var op, var x, var y, _)
                            && op == BinaryOp.UABD
                    ? SingleInstruction.of(PSADBW, x, y, true).emit(out, type, null)
                    : out.binary(PSADBW, bits, out.zero(bits), out.source(a.value));
        }
        if (narrow == Byte.SIZE && a.signed && b.value.is(1)) {
            Register pairs =
                    out.binary(PMADDUBSW, bits, out.register(b.value), out.source(a.value));
            return wide == Short.SIZE
                    ? pairs
                    : out.commuting(PMADDWD, bits, pairs, out.splat(Short.SIZE, bits, 1));
        }
        if (narrow == Short.SIZE && a.signed && b.preferably(true).signed) {
            return out.binary(PMADDWD, bits, out.register(b.value), out.source(a.value));
        }
        Register even;
        Register odd;
        if (narrow == Integer.SIZE) {
            Opcode multiply = a.signed ? PMULDQ : PMULUDQ;
            odd =
                    out.commuting(
                            multiply,
                            bits,
                            sequences.oddHalves(a.value),
                            sequences.oddHalves(b.value));
            even = out.commuting(multiply, bits, out.register(a.value), out.register(b.value));
        } else {
            odd = productsOfHalves(bits, wide, a, b, true);
            even = productsOfHalves(bits, wide, a, b, false);
        }
        return out.commuting(LaneOpcodes.add(wide), bits, even, odd);
    }

    private Register productsOfHalves(int bits, int wide, Factor a, Factor b, boolean odd) {
        boolean inPairs = wide > 2 * a.value.type().laneBits();
        Register left = extend(bits, a, odd);
        if (b.value.is(1) && !inPairs) {
            return left;
        }
        Opcode multiply = inPairs ? PMADDWD : wide == Short.SIZE ? PMULLW : PMULLD;
        return out.commuting(multiply, bits, left, a.equals(b) ? left : extend(bits, b, odd));
    }

    /** The odd or the even lanes, each extended in place to twice its width. */
    private Register extend(int bits, Factor factor, boolean odd) {
        Scalar element = factor.value.type().element();
        int narrow = element.bits();
        if (factor.value.op() instanceof Constant(_, long value)) {
            return out.splat(2 * narrow, bits, factor.signed ? value : element.unsigned(value));
        }
        Register lanes = out.register(factor.value);
        if (!odd && !factor.signed) {
            return out.and(bits, lanes, out.splat(2 * narrow, bits, Builder.lowBits(narrow)));
        }
        Register high = odd ? lanes : shift(BinaryOp.SHL, bits, lanes, narrow);
        return shift(factor.signed ? BinaryOp.ASHR : BinaryOp.LSHR, bits, high, narrow);
    }

    private Register shift(BinaryOp op, int bits, Register lanes, int half) {
        return out.binary(
                requireNonNull(LaneOpcodes.uniformShift(op, 2 * half)), bits, lanes, imm(half));
    }
}
