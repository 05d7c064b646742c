package dev.lanewise.core.target;

import java.util.Locale;

/** A time in clock cycles. */
public record Cycles(double count) implements Comparable<Cycles> {
    public static final Cycles ZERO = new Cycles(0);

    public Cycles plus(Cycles other) {
        return new Cycles(count + other.count);
    }

    public Cycles times(double factor) {
        return new Cycles(count * factor);
    }

    public Cycles max(Cycles other) {
        return count >= other.count ? this : other;
    }

    @Override
    public int compareTo(Cycles other) {
        return Double.compare(count, other.count);
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.2f", count);
    }
}
