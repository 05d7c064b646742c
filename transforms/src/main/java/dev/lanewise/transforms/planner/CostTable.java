package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.vplan.Recipe.*;
import dev.lanewise.vplan.RegisterUsage;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Shows the candidates side by side, and why the winner won. */
final class CostTable {

    private CostTable() {}

    static String print(List<Candidate> candidates, Candidate best, Rival rival) {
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
        for (Candidate it : candidates) {
            text.append(
                    row(
                            it.equals(best) ? "*" : "",
                            it.variant().name(),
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
        candidates.stream()
                .filter(it -> !it.equals(best))
                .map(Candidate::perElement)
                .min(Comparator.naturalOrder())
                .ifPresent(next -> text.append(", against " + fine(next) + " for the next"));
        text.append(" and " + fine(rival.scalar()) + " for scalar code.\n");
        return rival.vectorizes()
                ? text + "C2 has vector code for this loop too.\n"
                : text.toString();
    }

    private static String registers(Candidate candidate, RegisterClass registers) {
        RegisterUsage usage = candidate.usage();
        return usage.peak().get(registers) + "+" + usage.invariant().get(registers);
    }

    private static String fine(Cycles cycles) {
        return String.format(Locale.ROOT, "%.4f", cycles.count());
    }

    private static String row(String... cells) {
        return String.format(
                Locale.ROOT, "%-2s%-12s %-12s %6s  %-15s %9s %11s %7s %9s %7s%n", (Object[]) cells);
    }
}
