package dev.lanewise.core.analysis;

import dev.lanewise.core.ir.Type.Scalar;

/**
 * What is known of an integer: bits that are surely zero or one, and a signed range, which also
 * gives its sign bits. All four are sign-extended to 64 bits, and each view sharpens the other.
 */
public record KnownBits(long zeros, long ones, long min, long max) {
    public static KnownBits unknown(Scalar type) {
        return new KnownBits(0, 0, type.signedMin(), type.signedMax());
    }

    public static KnownBits exactly(long value) {
        return new KnownBits(~value, value, value, value);
    }

    /** A range that may have overflowed the type, in which case nothing is known. */
    public static KnownBits between(Scalar type, long min, long max) {
        if (min < type.signedMin() || max > type.signedMax()) {
            return unknown(type);
        }
        long prefix = min == max ? -1 : -(Long.highestOneBit(min ^ max) << 1);
        return new KnownBits(~min & prefix, min & prefix, min, max);
    }

    public static KnownBits ofBits(Scalar type, long knownZeros, long knownOnes) {
        long zeros = type.wrap(knownZeros);
        long ones = type.wrap(knownOnes);
        boolean signKnown = (zeros | ones) < 0;
        return new KnownBits(
                zeros,
                ones,
                signKnown ? ones : ones | type.signedMin(),
                signKnown ? ~zeros : ~zeros & type.signedMax());
    }

    /** All that either of two descriptions of one value says. */
    public KnownBits and(KnownBits other) {
        long least = Math.max(min, other.min);
        long greatest = Math.min(max, other.max);
        return new KnownBits(zeros | other.zeros, ones | other.ones, least, greatest);
    }

    /** What holds of a value that is one of two. */
    public KnownBits or(KnownBits other) {
        return new KnownBits(
                zeros & other.zeros,
                ones & other.ones,
                Math.min(min, other.min),
                Math.max(max, other.max));
    }

    public KnownBits plus(Scalar type, KnownBits other) {
        KnownBits low = withTrailingZeros(type, Math.min(trailingZeros(), other.trailingZeros()));
        boolean overflows = sumOverflows(min, other.min) || sumOverflows(max, other.max);
        return overflows ? low : low.and(between(type, min + other.min, max + other.max));
    }

    public KnownBits times(Scalar type, KnownBits other) {
        KnownBits low = withTrailingZeros(type, trailingZeros() + other.trailingZeros());
        if (signedBits() + other.signedBits() > Long.SIZE) {
            return low;
        }
        long a = min * other.min;
        long b = min * other.max;
        long c = max * other.min;
        long d = max * other.max;
        long least = Math.min(Math.min(a, b), Math.min(c, d));
        return low.and(between(type, least, Math.max(Math.max(a, b), Math.max(c, d))));
    }

    public KnownBits negated(Scalar type) {
        return min == Long.MIN_VALUE ? unknown(type) : between(type, -max, -min);
    }

    public boolean isNonNegative() {
        return min >= 0;
    }

    public boolean isWithin(long low, long high) {
        return min >= low && max <= high;
    }

    /** Whether extending the value's low {@code bits}, in the given way, gives it back. */
    public boolean fits(int bits, boolean signed) {
        return signed ? signedBits() <= bits : isNonNegative() && signedBits() <= bits + 1;
    }

    /** The width that holds the value as a signed number. */
    public int signedBits() {
        return Long.SIZE + 1 - Long.numberOfLeadingZeros((min ^ (min >> 63)) | (max ^ (max >> 63)));
    }

    private int trailingZeros() {
        return Long.numberOfTrailingZeros(~zeros);
    }

    private static KnownBits withTrailingZeros(Scalar type, int count) {
        return count >= type.bits() ? exactly(0) : ofBits(type, (1L << count) - 1, 0);
    }

    private static boolean sumOverflows(long a, long b) {
        return ((a ^ (a + b)) & (b ^ (a + b))) < 0;
    }
}
