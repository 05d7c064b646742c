package dev.lanewise.codegen.aarch64;

import dev.lanewise.core.ir.Type.Scalar;

/** The compressed forms in which instructions hold constants. Each gives -1 if none fits. */
final class BitPatterns {
    private BitPatterns() {}

    /** The low {@code bits} of a value, repeated to fill 64. */
    static long replicate(long value, int bits) {
        long pattern = Scalar.integer(bits).unsigned(value);
        for (int filled = bits; filled < 64; filled *= 2) {
            pattern |= pattern << filled;
        }
        return pattern;
    }

    /** The 13 bits {@code N:immr:imms} for a rotated run of ones that repeats. */
    static int bitmask(long value, int bits) {
        long pattern = replicate(value, bits);
        if (pattern == 0 || pattern == -1) {
            return -1;
        }
        // Rotate a run's first one down to bit 0; the period is that run and the last gap.
        int rotation = Long.numberOfTrailingZeros(pattern & ~Long.rotateLeft(pattern, 1));
        long normal = Long.rotateRight(pattern, rotation);
        int ones = Long.numberOfTrailingZeros(~normal);
        int period = ones + Long.numberOfLeadingZeros(normal);
        if (Long.rotateRight(pattern, period) != pattern) {
            return -1;
        }
        int lengths = (-2 * period | (ones - 1)) & 63;
        return (period / 64) << 12 | (-rotation & (period - 1)) << 6 | lengths;
    }

    /** The 8 bits for a number with a sign, 3 bits of exponent and 4 of fraction. */
    static int smallFloat(long bits, Shape shape) {
        double value = (shape.size == 2 ? Scalar.F32 : Scalar.F64).decode(bits);
        long wide = Double.doubleToRawLongBits(value);
        int exponent = Math.getExponent(value);
        if (wide << 16 != 0 || exponent < -3 || exponent > 4) {
            return -1;
        }
        return (int) ((wide >>> 63) << 7 | ((wide >>> 48) & 0x7F));
    }

    /** One bit for each byte, if every byte is all zeros or all ones. */
    static int byteMask(long value) {
        long lowBits = 0x0101010101010101L;
        return (value & lowBits) * 0xFF == value ? (int) Long.compress(value, lowBits) : -1;
    }

    /** The index of the only piece of {@code width} bits that is not zero; 0 if all are. */
    static int onlyPiece(long value, int width) {
        int index = Long.numberOfTrailingZeros(value) % 64 / width;
        return value >>> (index * width) >>> width == 0 ? index : -1;
    }
}
