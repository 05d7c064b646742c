package dev.lanewise.codegen.legalize;

import static dev.lanewise.core.ir.BinaryOp.AND;
import static dev.lanewise.core.ir.BinaryOp.LSHR;
import static dev.lanewise.core.ir.BinaryOp.SHL;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;

/** The unary integer operations, from shifts and logic. */
record BitExpansions(Expander out) {
    Value unary(UnaryOp op, Value a) {
        int bits = a.type().laneBits();
        return switch (op) {
            case ABS -> out.binary(BinaryOp.SMAX, a, out.negate(a));
            case CTPOP -> countOnes(a);
            case CTLZ -> countLeadingZeros(a);
            case CTTZ -> countTrailingZeros(a);
            case BSWAP -> swapGroups(a, Byte.SIZE, bits);
            case BITREVERSE ->
                    swapGroups(bits > Byte.SIZE ? out.unary(UnaryOp.BSWAP, a) : a, 1, Byte.SIZE);
            default -> throw new IllegalArgumentException(op + " is no integer operation");
        };
    }

    /** Adds neighbouring fields of 1, 2 and 4 bits, and then all the bytes. */
    private Value countOnes(Value a) {
        Value sum = out.sub(a, out.binary(AND, out.binary(LSHR, a, 1), evenGroups(1)));
        sum =
                out.add(
                        out.binary(AND, sum, evenGroups(2)),
                        out.binary(AND, out.binary(LSHR, sum, 2), evenGroups(2)));
        sum = out.binary(AND, out.add(sum, out.binary(LSHR, sum, 4)), evenGroups(4));
        for (int width = Byte.SIZE; width < a.type().laneBits(); width *= 2) {
            sum = out.add(sum, out.binary(LSHR, sum, width));
        }
        return a.type().laneBits() == Byte.SIZE ? sum : out.binary(AND, sum, 0xFF);
    }

    /** Smears the highest one over all lower bits, and counts the zeros that are left. */
    private Value countLeadingZeros(Value a) {
        Value smeared = a;
        for (int distance = 1; distance < a.type().laneBits(); distance *= 2) {
            smeared = out.or(smeared, out.binary(LSHR, smeared, distance));
        }
        return out.unary(UnaryOp.CTPOP, out.not(smeared));
    }

    private Value countTrailingZeros(Value a) {
        Type type = a.type();
        boolean countsLeading = out.has(UnaryOp.CTLZ, type);
        if (countsLeading && out.has(UnaryOp.BITREVERSE, type)) {
            return out.unary(UnaryOp.CTLZ, out.unary(UnaryOp.BITREVERSE, a));
        }
        Value trailing = out.and(out.not(a), out.binary(BinaryOp.ADD, a, -1));
        return countsLeading && !out.has(UnaryOp.CTPOP, type)
                ? out.sub(out.constant(type, type.laneBits()), out.unary(UnaryOp.CTLZ, trailing))
                : out.unary(UnaryOp.CTPOP, trailing);
    }

    /** Reverses the order of the groups of {@code unit} bits within each group of {@code span}. */
    private Value swapGroups(Value a, int unit, int span) {
        Value result = a;
        for (int width = unit; width < span; width *= 2) {
            if (2 * width == a.type().laneBits()) {
                result = out.binary(BinaryOp.ROTL, result, width);
            } else {
                Value up = out.binary(SHL, out.binary(AND, result, evenGroups(width)), width);
                Value down = out.binary(AND, out.binary(LSHR, result, width), evenGroups(width));
                result = out.or(up, down);
            }
        }
        return result;
    }

    /** Every other group of bits, starting with the lowest: 0x55.., 0x33.., 0x0F.. and so on. */
    private static long evenGroups(int width) {
        return Long.divideUnsigned(-1L, (1L << width) + 1);
    }
}
