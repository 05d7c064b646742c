package dev.lanewise.core.ir;

/**
 * A lane count: {@code minimum} lanes, times the machine's {@code vscale} if scalable.
 *
 * @param minimum a power of two
 */
public record Lanes(int minimum, boolean scalable) {
    /** No machine's {@code vscale} is larger. */
    public static final int LARGEST_VSCALE = 16;

    public Lanes {
        if (minimum <= 0 || Integer.bitCount(minimum) != 1) {
            throw new IllegalArgumentException("a lane count is a power of two, not " + minimum);
        }
    }

    public static Lanes fixed(int count) {
        return new Lanes(count, false);
    }

    public static Lanes scalable(int minimum) {
        return new Lanes(minimum, true);
    }

    public Lanes times(int factor) {
        return new Lanes(minimum * factor, scalable);
    }

    public Lanes dividedBy(int divisor) {
        return new Lanes(minimum / divisor, scalable);
    }

    /** The number of lanes on a machine with the given {@code vscale}. */
    public int count(int vscale) {
        return scalable ? minimum * vscale : minimum;
    }

    @Override
    public String toString() {
        return scalable ? "vscale x " + minimum : Integer.toString(minimum);
    }
}
