package dev.lanewise.codegen.conformance;

import dev.lanewise.core.ir.Type.Scalar;
import java.util.SplittableRandom;

/** Inputs that are mostly at the edges of their type, and otherwise random. */
final class EdgeValues {
    private static final double[] REALS = {
        0,
        0.5,
        1,
        1.5,
        2.5,
        3,
        0.1,
        0x1p23,
        0x1p24,
        0x1p31,
        0x1p31 - 1,
        0x1p31 - 128,
        0x1p32,
        0x1p52,
        0x1p63,
        0x1p63 - 1024,
        0x1p64,
        Float.MIN_VALUE,
        Float.MAX_VALUE,
        Double.MIN_VALUE,
        Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NaN
    };

    private EdgeValues() {}

    static long next(Scalar type, SplittableRandom random) {
        return type.wrap(type.isFloat() ? real(type, random) : integer(type, random));
    }

    private static long integer(Scalar type, SplittableRandom random) {
        int nudge = random.nextInt(-1, 2);
        long power = 1L << random.nextInt(type.bits());
        return switch (random.nextInt(8)) {
            case 0 -> nudge;
            case 1 -> type.signedMin() + nudge;
            case 2 -> power + nudge;
            case 3 -> nudge - power;
            // Next to a tie when rounded to a float or a double.
            case 4 -> power + (power >>> (random.nextBoolean() ? 24 : 53)) + nudge;
            case 5 -> random.nextLong() >> random.nextInt(Long.SIZE);
            default -> random.nextLong();
        };
    }

    private static long real(Scalar type, SplittableRandom random) {
        double magnitude =
                switch (random.nextInt(6)) {
                    case 0 -> 0;
                    case 1 -> Math.scalb(random.nextDouble(), random.nextInt(-8, 70));
                    case 2 -> random.nextInt(2000) / 4.0;
                    default -> REALS[random.nextInt(REALS.length)];
                };
        return type.encode(magnitude) ^ (random.nextBoolean() ? type.signedMin() : 0);
    }
}
