package dev.lanewise.jmh;

import dev.lanewise.jmh.Measurements.Measured;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import workload.Workload;

/**
 * The entry point of {@code scripts/bench}. It runs the compiler's benchmarks once, and each {@link
 * Workload} under C2 alone and with Lanewise: the agent, or rewritten jars. The status is 1 if any
 * two outputs differ.
 */
public final class Benchmarks {
    private static final String WORKLOADS = "^" + Workload.class.getPackageName();

    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private Benchmarks() {}

    public static void main(String[] arguments)
            throws IOException, InterruptedException, RunnerException {
        try {
            CommandLineOptions options = new CommandLineOptions(arguments);
            if (options.shouldHelp()) {
                options.showHelp();
            } else if (options.shouldList()) {
                new Runner(options).list();
            } else {
                System.exit(runAll(options, List.of(arguments)));
            }
        } catch (CommandLineOptionException e) {
            System.err.println("bench: " + e.getMessage());
            System.exit(2);
        }
    }

    private static int runAll(Options selection, List<String> arguments)
            throws IOException, InterruptedException, RunnerException {
        boolean timedCompiler = !Measurements.run(selection, WORKLOADS).isEmpty();
        Map<String, Measured> plain = Measurements.take(List.of("-cp", CLASS_PATH), arguments);
        if (!plain.isEmpty()) {
            return compare(plain, withLanewise(arguments)) ? 0 : 1;
        }
        if (!timedCompiler) {
            System.err.println("bench: no benchmark matches " + selection.getIncludes());
        }
        return timedCompiler ? 0 : 2;
    }

    private static Map<String, Measured> withLanewise(List<String> arguments)
            throws IOException, InterruptedException, RunnerException {
        String nativeAccess = "--enable-native-access=ALL-UNNAMED";
        String rewritten = System.getProperty("lanewise.rewritten", "");
        if (!rewritten.isEmpty()) {
            String classPath = rewritten + File.separator + "*" + File.pathSeparator + CLASS_PATH;
            return Measurements.take(List.of(nativeAccess, "-cp", classPath), arguments);
        }
        String agent = "-javaagent:" + System.getProperty("lanewise.agent");
        return Measurements.take(List.of(nativeAccess, agent, "-cp", CLASS_PATH), arguments);
    }

    private static boolean compare(Map<String, Measured> plain, Map<String, Measured> withAgent) {
        System.out.printf(
                Locale.ROOT,
                "%n%-40s %12s %12s %7s  %s%n",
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
            double ratio = before.nanos() / after.nanos();
            boolean same = before.digest().equals(after.digest());
            String verdict = same ? "identical" : "DIFFERENT";
            System.out.printf(
                    Locale.ROOT,
                    "%-40s %12.1f %12.1f %6.2fx  %s%n",
                    label,
                    before.nanos(),
                    after.nanos(),
                    ratio,
                    verdict);
            allSame &= same;
            logSum += Math.log(ratio);
        }
        System.out.printf(
                Locale.ROOT, "%-66s %6.2fx%n", "geomean", Math.exp(logSum / plain.size()));
        return allSame;
    }
}
