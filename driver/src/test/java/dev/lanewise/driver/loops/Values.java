package dev.lanewise.driver.loops;

import java.util.random.RandomGenerator;

/** The distributions from which a trial's numbers are drawn. */
enum Values {
    /** Any bits for an integer; for a real, any fraction at a moderate size. */
    ANY,
    /** Whole numbers near zero: they often tie, and their sums are exact in any order. */
    SMALL,
    /** Positive but for a rare few, so that an early exit comes late. */
    MOSTLY_POSITIVE,
    /** Many of the values at which operations change their behaviour. */
    EDGES,
    /** One such value throughout an array, which is what overflows a narrow accumulator. */
    REPEATED,
    /** Small numbers, and among reals as many NaNs, quiet and signalling, with any payload. */
    NANS;

    private static final long[] INTEGER_EDGES = {
        0,
        1,
        -1,
        31,
        32,
        63,
        64,
        127,
        128,
        255,
        256,
        -128,
        -129,
        32767,
        32768,
        65535,
        -32768,
        (1 << 24) + 1,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        1L << 32,
        (1L << 53) + 1,
        (1L << 60) + (1L << 36) + 1,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };

    private static final double[] REAL_EDGES = {
        0,
        -0.0,
        0,
        -0.0,
        0.5,
        -0.5,
        2.5,
        0.49999997f,
        0x1p31,
        -0x1p31,
        0x1p31 - 1,
        0x1p63,
        -0x1p63,
        0x1p52 + 1,
        Float.MIN_VALUE,
        Float.MAX_VALUE,
        Double.MIN_VALUE,
        -Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.NaN,
        Double.longBitsToDouble(0xFFFA_BCDE_0000_0000L)
    };

    long integer(RandomGenerator random) {
        return switch (this) {
            case ANY -> random.nextLong();
            case SMALL, NANS -> random.nextInt(-4, 5);
            case MOSTLY_POSITIVE ->
                    random.nextInt(100) == 0 ? -random.nextInt(2) : random.nextInt(1, 128);
            case EDGES, REPEATED ->
                    random.nextBoolean()
                            ? INTEGER_EDGES[random.nextInt(INTEGER_EDGES.length)]
                            : random.nextLong() >> random.nextInt(64);
        };
    }

    /** A conversion from {@code double} would make a signalling NaN quiet. */
    float single(RandomGenerator random) {
        double real = real(random);
        return this == NANS && Double.isNaN(real)
                ? Float.intBitsToFloat(random.nextInt() | 0x7F80_0001)
                : (float) real;
    }

    double real(RandomGenerator random) {
        return switch (this) {
            case ANY -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-4, 20));
            case SMALL, MOSTLY_POSITIVE -> (double) integer(random);
            case NANS ->
                    random.nextBoolean()
                            ? Double.longBitsToDouble(random.nextLong() | 0x7FF0_0000_0000_0001L)
                            : (double) integer(random);
            case EDGES, REPEATED ->
                    random.nextInt(3) == 0
                            ? REAL_EDGES[random.nextInt(REAL_EDGES.length)]
                            : Math.scalb(random.nextDouble(-1, 1), random.nextInt(-2, 70));
        };
    }
}
