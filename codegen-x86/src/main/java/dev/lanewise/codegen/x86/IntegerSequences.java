package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.Opcode.*;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Constant;
import dev.lanewise.core.ir.Op.Splat;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Operations on integer lanes that take several instructions. */
record IntegerSequences(Builder out) {
    private static final int NIBBLE = 4;
    private static final int LOW_NIBBLE = 0x0F;

    static boolean takes(Binary<Value> op, InstructionSet isa) {
        int lane = op.type().laneBits();
        Value count = op.right();
        return switch (op.op()) {
            case MUL -> true;
            // Kept whole, so that a sum of distances can become psadbw.
            case UABD -> lane == Byte.SIZE;
            case SMULH, UMULH -> lane == Integer.SIZE;
            case SHL, LSHR, ASHR ->
                    lane == Byte.SIZE
                            ? count.isConstant()
                            : count.op() instanceof Splat<Value>
                                    && isa.has(LaneOpcodes.uniformShift(op.op(), lane), XMM);
            case ROTL ->
                    count.op() instanceof Constant(_, long amount)
                            && (amount % Byte.SIZE == 0 || (lane == Byte.SIZE && hasAffine(isa)));
            default -> false;
        };
    }

    static boolean takes(UnaryOp op) {
        return op == UnaryOp.CTPOP || op == UnaryOp.BSWAP || op == UnaryOp.BITREVERSE;
    }

    private static boolean hasAffine(InstructionSet isa) {
        return isa.has(GF2P8AFFINEQB, XMM);
    }

    Register binary(BinaryOp op, Value left, Value right) {
        Type type = left.type();
        int lane = type.laneBits();
        int count = (int) right.constant().orElse(0) & (lane - 1);
        if (op == BinaryOp.MUL) {
            return lane == Byte.SIZE ? multiplyBytes(left, right) : multiplyQuadwords(left, right);
        } else if (op == BinaryOp.UABD) {
            return distanceOfBytes(bitsOf(type), out.register(left), out.register(right));
        } else if (op == BinaryOp.SMULH || op == BinaryOp.UMULH) {
            return multiplyHigh(op == BinaryOp.SMULH ? PMULDQ : PMULUDQ, left, right);
        } else if (op == BinaryOp.ROTL && count % Byte.SIZE == 0) {
            return withinLanes(type, out.register(left), at -> at - count / Byte.SIZE);
        } else if (lane == Byte.SIZE) {
            return shiftBytes(op, bitsOf(type), out.register(left), count);
        }
        // The count is the low 64 bits of a vector, of which a splat has too many copies.
        Register amount = shiftDown(XMM, out.register(right), Long.SIZE - lane);
        Opcode shift = requireNonNull(LaneOpcodes.uniformShift(op, lane));
        return out.binary(shift, bitsOf(type), out.register(left), amount);
    }

    Register unary(UnaryOp op, Value operand) {
        Type type = operand.type();
        if (op == UnaryOp.CTPOP) {
            return countBits(type, out.register(operand));
        }
        Register swapped = withinLanes(type, out.register(operand), at -> ~at);
        return op == UnaryOp.BSWAP ? swapped : reverseBitsOfBytes(bitsOf(type), swapped);
    }

    /** Moves the bytes of each lane; positions count modulo the lane's size. */
    private Register withinLanes(Type type, Register vector, IntUnaryOperator sourceOf) {
        int last = type.laneBits() / Byte.SIZE - 1;
        int bits = bitsOf(type);
        IntUnaryOperator pick = at -> (at & ~last) | (sourceOf.applyAsInt(at) & last);
        return Shuffle.ofLanes(List.of(vector), bits, Byte.SIZE, bits / Byte.SIZE, pick).emit(out);
    }

    private Register shiftDown(int bits, Register quadwords, int count) {
        return count == 0 ? quadwords : out.binary(PSRLQ, bits, quadwords, imm(count));
    }

    /**
     * The odd double words in the places of the even ones, which are all that {@code pmuldq} reads.
     */
    Register oddHalves(Value value) {
        int bits = bitsOf(value.type());
        boolean uniform = value.isConstant() || value.op() instanceof Splat<Value>;
        if (uniform && value.type().laneBits() == Integer.SIZE) {
            return out.register(value);
        }
        return value.op() instanceof Constant(_, long constant)
                ? out.splat(Long.SIZE, bits, constant >>> Integer.SIZE)
                : shiftDown(bits, out.register(value), Integer.SIZE);
    }

    private Register distanceOfBytes(int bits, Register a, Register b) {
        Register greater = out.commuting(PMAXUB, bits, a, b);
        return out.binary(PSUBB, bits, greater, out.commuting(PMINUB, bits, a, b));
    }

    private Register multiplyBytes(Value left, Value right) {
        int bits = bitsOf(left.type());
        Register a = out.register(left);
        Register b = out.register(right);
        Register lowBytes = out.splat(Short.SIZE, bits, 0xFF);
        Register oddOfA = out.binary(PSRLW, bits, a, imm(Byte.SIZE));
        Register odd = out.commuting(PMULLW, bits, oddOfA, out.binary(PANDND, bits, lowBytes, b));
        return out.or(bits, out.and(bits, out.commuting(PMULLW, bits, a, b), lowBytes), odd);
    }

    /** Long multiplication on 32-bit digits; the product of the two high ones is out of range. */
    private Register multiplyQuadwords(Value left, Value right) {
        int bits = bitsOf(left.type());
        Register cross = null;
        for (List<Value> pair : List.of(List.of(left, right), List.of(right, left))) {
            if (!Ranges.fitsUnsigned(pair.getFirst(), Integer.SIZE)) {
                Register high = oddHalves(pair.getFirst());
                Register term = out.commuting(PMULUDQ, bits, high, out.register(pair.getLast()));
                cross = cross == null ? term : out.commuting(PADDQ, bits, cross, term);
            }
        }
        Register raised = out.binary(PSLLQ, bits, requireNonNull(cross), imm(Integer.SIZE));
        Register low = out.commuting(PMULUDQ, bits, out.register(left), out.register(right));
        return out.commuting(PADDQ, bits, low, raised);
    }

    private Register multiplyHigh(Opcode widening, Value left, Value right) {
        int bits = bitsOf(left.type());
        int lanes = bits / Integer.SIZE;
        Register odd = out.commuting(widening, bits, oddHalves(left), oddHalves(right));
        Register even = out.commuting(widening, bits, out.register(left), out.register(right));
        IntUnaryOperator highHalves = lane -> lane % 2 * lanes + (lane | 1);
        return Shuffle.ofLanes(List.of(even, odd), bits, Integer.SIZE, lanes, highHalves).emit(out);
    }

    /** Shifts words, then clears the bits that came from the neighbouring byte. */
    private Register shiftBytes(BinaryOp op, int bits, Register bytes, int count) {
        if (op == BinaryOp.SHL && count == 1) {
            return out.binary(PADDB, bits, bytes, bytes);
        }
        if (hasAffine(out.isa)) {
            return moveBitsOfBytes(
                    bits,
                    bytes,
                    bit ->
                            switch (op) {
                                case SHL -> bit - count;
                                case LSHR -> bit + count;
                                case ASHR -> Math.min(bit + count, Byte.SIZE - 1);
                                default -> (bit - count) & (Byte.SIZE - 1);
                            });
        }
        boolean left = op == BinaryOp.SHL;
        Register words = out.binary(left ? PSLLW : PSRLW, bits, bytes, imm(count));
        Register kept = out.splat(Byte.SIZE, bits, left ? 0xFF << count : 0xFF >>> count);
        Register shifted = out.and(bits, words, kept);
        if (op != BinaryOp.ASHR) {
            return shifted;
        }
        Register sign = out.splat(Byte.SIZE, bits, 0x80 >>> count);
        return out.binary(PSUBB, bits, out.xor(bits, shifted, sign), sign);
    }

    /** Takes each bit of each byte from another, or clears it if that lies outside the byte. */
    private Register moveBitsOfBytes(int bits, Register bytes, IntUnaryOperator sourceOf) {
        long matrix = 0;
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            int source = sourceOf.applyAsInt(bit);
            matrix = (matrix << Byte.SIZE) | (source >= 0 && source < Byte.SIZE ? 1L << source : 0);
        }
        return out.binary(
                GF2P8AFFINEQB, bits, bytes, use(out.splat(Long.SIZE, bits, matrix)), imm(0));
    }

    private Register reverseBitsOfBytes(int bits, Register bytes) {
        if (hasAffine(out.isa)) {
            return moveBitsOfBytes(bits, bytes, bit -> Byte.SIZE - 1 - bit);
        }
        return sumOverNibbles(
                bits, bytes, value -> Integer.reverse(value) >>> (Integer.SIZE - Byte.SIZE));
    }

    private Register countBits(Type type, Register vector) {
        int bits = bitsOf(type);
        Register counts = sumOverNibbles(bits, vector, Integer::bitCount);
        if (type.laneBits() == Long.SIZE) {
            return out.commuting(PSADBW, bits, counts, out.zero(bits));
        }
        for (int lane = Byte.SIZE; lane < type.laneBits(); lane *= 2) {
            Opcode addPairs = lane == Byte.SIZE ? PMADDUBSW : PMADDWD;
            counts = out.binary(addPairs, bits, counts, out.splat(lane, bits, 1));
        }
        return counts;
    }

    /** A function of each byte that is the sum of its values on the byte's two halves. */
    private Register sumOverNibbles(int bits, Register bytes, IntUnaryOperator function) {
        Register nibble = out.splat(Byte.SIZE, bits, LOW_NIBBLE);
        Register high = out.and(bits, out.binary(PSRLW, bits, bytes, imm(NIBBLE)), nibble);
        Register low = out.and(bits, bytes, nibble);
        Register ofLow = out.table(Byte.SIZE, bits, at -> function.applyAsInt(at & LOW_NIBBLE));
        Register ofHigh =
                out.table(Byte.SIZE, bits, at -> function.applyAsInt((at & LOW_NIBBLE) << NIBBLE));
        return out.commuting(
                PADDB,
                bits,
                out.binary(PSHUFB, bits, ofLow, low),
                out.binary(PSHUFB, bits, ofHigh, high));
    }
}
