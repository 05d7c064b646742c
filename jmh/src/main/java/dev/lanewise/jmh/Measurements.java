package dev.lanewise.jmh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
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
 * Times workloads in a JVM of their own. JMH's forks inherit that JVM's options, and without forks
 * the workloads share it. Times come back through the folder that holds the digests.
 */
public final class Measurements {
    private static final String COMPILER = "^" + Measurements.class.getPackageName();

    record Measured(double nanos, String digest) {}

    private Measurements() {}

    /**
     * Runs the workloads that JMH's arguments select, and returns their results by label. The
     * options name the class path.
     */
    static SortedMap<String, Measured> take(List<String> jvmOptions, List<String> arguments)
            throws IOException, InterruptedException, RunnerException {
        Path folder = Files.createTempDirectory("digests");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        // Otherwise a workload that allocates is timed by its page faults.
        command.addAll(List.of("-Xms192m", "-Xmn96m", "-XX:+AlwaysPreTouch"));
        command.add("--sun-misc-unsafe-memory-access=allow");
        command.add("-D" + Workload.DIGESTS + "=" + folder);
        command.add(Measurements.class.getName());
        command.addAll(arguments);
        int status = new ProcessBuilder(command).inheritIO().start().waitFor();
        SortedMap<String, Measured> measured = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                List<String> lines = Files.readAllLines(file);
                Files.delete(file);
                if (status == 0) {
                    measured.put(
                            file.getFileName().toString(),
                            new Measured(Double.parseDouble(lines.get(1)), lines.get(0)));
                }
            }
        }
        Files.delete(folder);
        if (status != 0) {
            throw new RunnerException("the workloads' JVM ended with status " + status);
        }
        return measured;
    }

    public static void main(String[] arguments)
            throws CommandLineOptionException, IOException, RunnerException {
        Path folder = Path.of(System.getProperty(Workload.DIGESTS));
        for (RunResult result : run(new CommandLineOptions(arguments), COMPILER)) {
            Path file = folder.resolve(Workload.label(result.getParams()));
            String nanos = Double.toString(result.getPrimaryResult().getScore());
            Files.write(file, List.of(Files.readString(file), nanos));
        }
    }

    /** Runs the selected benchmarks, but for those that match a pattern. */
    static List<RunResult> run(Options selection, String excluded) throws RunnerException {
        Options options =
                new OptionsBuilder()
                        .parent(selection)
                        .exclude(excluded)
                        .shouldFailOnError(true)
                        .build();
        try {
            return List.copyOf(new Runner(options).run());
        } catch (NoBenchmarksException _) {
            return List.of();
        }
    }
}
