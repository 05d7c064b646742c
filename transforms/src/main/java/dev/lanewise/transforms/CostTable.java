package dev.lanewise.transforms;

import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.RegisterClass;
import java.util.Comparator;
import java.util.Locale;

/** Shows the candidates side by side, and why the winner won. */
public final class CostTable {
    private CostTable() {}

    public static String print(Costs costs) {
        Costs.Row best = costs.best();
        StringBuilder text = new StringBuilder();
        text.append(
                row(
                        "",
                        "plan",
                        "lanes",
                        "unroll",
                        "tail",
                        "main loop",
                        "per element",
                        "vector",
                        "predicate",
                        "general"));
        for (Costs.Row it : costs.rows()) {
            text.append(
                    row(
                            it.equals(best) ? "*" : "",
                            it.variant(),
                            it.choice().lanes().toString(),
                            Integer.toString(it.choice().unroll()),
                            it.choice().tail().name().toLowerCase(Locale.ROOT),
                            it.mainLoop().toString(),
                            fine(it.perElement()),
                            registers(it, RegisterClass.VECTOR),
                            registers(it, RegisterClass.PREDICATE),
                            registers(it, RegisterClass.GENERAL)));
        }
        text.append("Times are in cycles. Registers are the loop's peak plus its invariants.\n");
        text.append(
                "The marked plan has the least time per element, tail included: "
                        + fine(best.perElement()));
        costs.rows().stream()
                .filter(it -> !it.equals(best))
                .map(Costs.Row::perElement)
                .min(Comparator.naturalOrder())
                .ifPresent(next -> text.append(", against " + fine(next) + " for the next"));
        text.append(" and " + fine(costs.scalar()) + " for scalar code.\n");
        return costs.rivalVectorizes()
                ? text + "C2 has vector code for this loop too.\n"
                : text.toString();
    }

    private static String registers(Costs.Row row, RegisterClass registers) {
        Costs.Pressure pressure = row.pressure(registers);
        return pressure.peak() + "+" + pressure.invariant();
    }

    private static String fine(Cycles cycles) {
        return String.format(Locale.ROOT, "%.4f", cycles.count());
    }

    private static String row(String... cells) {
        return String.format(
                Locale.ROOT, "%-2s%-12s %-12s %6s  %-15s %9s %11s %7s %9s %7s%n", (Object[]) cells);
    }
}
