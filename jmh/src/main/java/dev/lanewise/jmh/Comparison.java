package dev.lanewise.jmh;

import dev.lanewise.jmh.Measurements.Measured;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import workload.Way;
import workload.Workload;

/**
 * The table of each workload's time in each way, and how Lanewise's ways compare with the others.
 */
final class Comparison {
    private static final Set<Way> OURS = EnumSet.of(Way.AGENT, Way.JAR, Way.HANDLE);

    private final SortedMap<String, Map<Way, Measured>> rows = new TreeMap<>();
    private final Set<Way> ways = EnumSet.noneOf(Way.class);

    Comparison(List<Measured> all) {
        for (Measured each : all) {
            rows.computeIfAbsent(
                            Workload.label(each.result().getParams()),
                            _ -> new EnumMap<>(Way.class))
                    .put(each.way(), each);
            ways.add(each.way());
        }
    }

    boolean hasIdenticalOutputs() {
        return rows.values().stream().allMatch(Comparison::isIdentical);
    }

    private static boolean isIdentical(Map<Way, Measured> row) {
        return row.values().stream().map(Measured::digest).distinct().count() == 1;
    }

    void print() {
        System.out.printf("%n%-44s", "ns, and speed as a multiple of C2's");
        ways.forEach(way -> System.out.printf("%19s", way));
        System.out.println("  output");
        rows.forEach(
                (label, row) -> {
                    System.out.printf("%-44s", label);
                    ways.forEach(way -> System.out.printf("%19s", cell(row, way)));
                    System.out.println(isIdentical(row) ? "  identical" : "  DIFFERENT");
                });
        rows.keySet().stream().map(Comparison::parametersOf).distinct().forEach(this::printMeans);
    }

    private static String cell(Map<Way, Measured> row, Way way) {
        if (!(row.get(way) instanceof Measured measured)) {
            return "-";
        }
        return way != Way.C2 && row.get(Way.C2) instanceof Measured plain
                ? String.format(
                        Locale.ROOT,
                        "%.1f %6.2fx",
                        measured.nanos(),
                        plain.nanos() / measured.nanos())
                : String.format(Locale.ROOT, "%.1f", measured.nanos());
    }

    private static String parametersOf(String label) {
        return label.replaceFirst("\\S+", "");
    }

    private void printMeans(String parameters) {
        for (Way ours : OURS) {
            List<String> means = new ArrayList<>();
            for (Way rival : ways) {
                List<Double> logs = new ArrayList<>();
                rows.forEach(
                        (label, row) -> {
                            if (parametersOf(label).equals(parameters)
                                    && row.get(ours) instanceof Measured first
                                    && row.get(rival) instanceof Measured second) {
                                logs.add(Math.log(second.nanos() / first.nanos()));
                            }
                        });
                if (!OURS.contains(rival) && !logs.isEmpty()) {
                    double mean =
                            Math.exp(logs.stream().mapToDouble(it -> it).average().orElseThrow());
                    means.add(
                            String.format(Locale.ROOT, "%.2fx %s (%d)", mean, rival, logs.size()));
                }
            }
            if (!means.isEmpty()) {
                System.out.println(
                        "geomean" + parameters + ", " + ours + ": " + String.join(", ", means));
            }
        }
    }
}
