package dev.lanewise.driver.verify;

import dev.lanewise.core.ir.Type.Scalar;

/** How far a right kernel's value may be from the scalar loop's. */
sealed interface Leeway {
    enum Plain implements Leeway {
        NONE,
        /** Java does not say which NaN arithmetic makes. */
        ANY_NAN,
        /** Nothing is known, as for a reordered product, or the bits of such a NaN. */
        ANY
    }

    /**
     * A sum whose terms may be added in any order. In every order each addition errs by at most
     * half an ulp of the sum of the terms' magnitudes. With no addition yet, the value is exact.
     */
    record Rounding(long additions, double magnitude) implements Leeway {
        /** Covers the errors of both orders, and that of a product fused into the sum. */
        double tolerance(Scalar type) {
            boolean isSingle = type == Scalar.F32;
            double ulp = isSingle ? Math.ulp(1f) : Math.ulp(1d);
            double least = isSingle ? Float.MIN_VALUE : Double.MIN_VALUE;
            return magnitude * Math.expm1((additions + 1) * ulp) + additions * least;
        }
    }

    /** A number in memory. */
    record Stored(long start, Scalar type, Leeway leeway) {
        long end() {
            return start + type.bytes();
        }
    }

    default boolean admits(Scalar type, long expected, long actual) {
        return type.wrap(expected) == type.wrap(actual)
                || switch (this) {
                    case Plain.NONE -> false;
                    case Plain.ANY_NAN -> Double.isNaN(type.decode(actual));
                    case Plain.ANY -> true;
                    case Rounding sum ->
                            sum.additions > 0
                                    && Math.abs(type.decode(expected) - type.decode(actual))
                                            <= sum.tolerance(type);
                };
    }
}
