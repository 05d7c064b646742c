package dev.lanewise.driver.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs {@code explain} on its arguments for each instruction set, in one JVM that stays warm. It
 * leaves the reports in the working directory, and fails if any loop meets a bug.
 */
final class Sweep {
    private static final List<String> TARGETS =
            List.of("x86-64-v2", "x86-64-v3", "x86-64-v4", "armv8-a", "armv9-a");

    private Sweep() {}

    public static void main(String[] inputs) throws IOException {
        boolean isClean = true;
        for (String target : TARGETS) {
            Path report = Path.of(target + ".json");
            List<String> arguments =
                    new ArrayList<>(List.of("explain", "--target", target, "--format", "json"));
            arguments.addAll(List.of("-o", report.toString()));
            arguments.addAll(List.of(inputs));
            PrintWriter log = new PrintWriter(System.err, true, Charset.defaultCharset());
            int status =
                    Main.execute(log, log, Terminal::ofProcess, arguments.toArray(String[]::new));
            List<String> lines = Files.readAllLines(report);
            List<String> errors = withStatus(lines, "error");
            int vectorized = withStatus(lines, "vectorized").size();
            errors.forEach(System.out::println);
            System.out.printf(
                    "%-10s %6d vectorized, %6d scalar, %d errors%n",
                    target, vectorized, withStatus(lines, "scalar").size(), errors.size());
            isClean &= status == Main.OK && errors.isEmpty() && vectorized > 0;
        }
        System.exit(isClean ? 0 : 1);
    }

    /** A report has a line for each loop. */
    private static List<String> withStatus(List<String> lines, String status) {
        return lines.stream()
                .filter(line -> line.contains("\"status\": \"" + status + "\""))
                .toList();
    }
}
