package dev.lanewise.jmh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import workload.Workload;

/**
 * The entry point of {@code scripts/bench}. It runs the compiler's benchmarks once, and each {@link
 * Workload} under C2 alone and under the agent. The status is 1 if any two outputs differ.
 */
public final class Benchmarks {
    private static final String COMPILER = "^" + Benchmarks.class.getPackageName();
    private static final String WORKLOADS = "^" + Workload.class.getPackageName();

    private record Measured(double nanos, String digest) {}

    private final Options selection;

    private Benchmarks(Options selection) {
        this.selection = selection;
    }

    public static void main(String[] arguments) throws IOException, RunnerException {
        try {
            CommandLineOptions options = new CommandLineOptions(arguments);
            if (options.shouldHelp()) {
                options.showHelp();
            } else if (options.shouldList()) {
                new Runner(options).list();
            } else {
                System.exit(new Benchmarks(options).runAll());
            }
        } catch (CommandLineOptionException e) {
            System.err.println("bench: " + e.getMessage());
            System.exit(2);
        }
    }

    private int runAll() throws IOException, RunnerException {
        boolean timedCompiler = !run(WORKLOADS, List.of()).isEmpty();
        Map<String, Measured> plain = measure();
        if (!plain.isEmpty()) {
            String agent = "-javaagent:" + System.getProperty("lanewise.agent");
            return compare(plain, measure(agent, "--enable-native-access=ALL-UNNAMED")) ? 0 : 1;
        }
        if (!timedCompiler) {
            System.err.println("bench: no benchmark matches " + selection.getIncludes());
        }
        return timedCompiler ? 0 : 2;
    }

    private Map<String, Measured> measure(String... jvmOptions)
            throws IOException, RunnerException {
        Path digests = Files.createTempDirectory("digests");
        List<String> options = new ArrayList<>(List.of(jvmOptions));
        options.add("-D" + Workload.DIGESTS + "=" + digests);
        Map<String, Measured> measured = new LinkedHashMap<>();
        for (RunResult result : run(COMPILER, options)) {
            String label = Workload.label(result.getParams());
            double nanos = result.getPrimaryResult().getScore();
            measured.put(label, new Measured(nanos, Files.readString(digests.resolve(label))));
            Files.delete(digests.resolve(label));
        }
        Files.delete(digests);
        return measured;
    }

    private List<RunResult> run(String excluded, List<String> jvmOptions) throws RunnerException {
        Options options =
                new OptionsBuilder()
                        .parent(selection)
                        .exclude(excluded)
                        .shouldFailOnError(true)
                        .jvmArgsPrepend(jvmOptions.toArray(String[]::new))
                        .build();
        try {
            return List.copyOf(new Runner(options).run());
        } catch (NoBenchmarksException _) {
            return List.of();
        }
    }

    private static boolean compare(Map<String, Measured> plain, Map<String, Measured> withAgent) {
        System.out.printf(
                Locale.ROOT,
                "%n%-36s %12s %12s %7s  %s%n",
                "",
                "C2",
                "Lanewise",
                "ratio",
                "output");
        boolean allSame = true;
        double logSum = 0;
        for (String label : plain.keySet()) {
            Measured before = plain.get(label);
            Measured after = Objects.requireNonNull(withAgent.get(label));
            double ratio = before.nanos / after.nanos;
            boolean same = before.digest.equals(after.digest);
            String verdict = same ? "identical" : "DIFFERENT";
            System.out.printf(
                    Locale.ROOT,
                    "%-36s %12.1f %12.1f %6.2fx  %s%n",
                    label,
                    before.nanos,
                    after.nanos,
                    ratio,
                    verdict);
            allSame &= same;
            logSum += Math.log(ratio);
        }
        System.out.printf(
                Locale.ROOT, "%-62s %6.2fx%n", "geomean", Math.exp(logSum / plain.size()));
        return allSame;
    }
}
