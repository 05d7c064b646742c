package dev.lanewise.driver.costs;

import java.util.Locale;

/** One kernel's figure beside the one that it is checked against. */
record Comparison(String kernel, double figure, double reference, String remark) {
    boolean isWithin(double tolerance) {
        return Math.abs(figure / reference - 1) <= tolerance;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%-34s %9.2f %9.2f %6.2f  %s",
                kernel,
                figure,
                reference,
                figure / reference,
                remark);
    }
}
