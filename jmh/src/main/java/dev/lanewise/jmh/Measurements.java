package dev.lanewise.jmh;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import workload.Way;
import workload.Workload;

/**
 * Times workloads in a JVM of their own. JMH's forks inherit that JVM's options, and without forks
 * the workloads share it. Results come back through the folder that holds the digests.
 */
public final class Measurements {
    private static final String COMPILER = "^" + Measurements.class.getPackageName();
    private static final String RESULTS = "results";

    record Measured(Way way, RunResult result, String digest) {
        double nanos() {
            return result.getPrimaryResult().getScore();
        }
    }

    private Measurements() {}

    /** Runs the workloads that JMH's arguments select. The folder is empty. */
    static List<Measured> take(
            Way way, List<String> jvmOptions, List<String> arguments, Path folder)
            throws IOException, InterruptedException, ClassNotFoundException {
        List<String> command = new ArrayList<>(jvmOptions);
        // Otherwise a workload that allocates is timed by its page faults.
        command.addAll(List.of("-Xms192m", "-Xmn96m", "-XX:+AlwaysPreTouch"));
        command.add("--sun-misc-unsafe-memory-access=allow");
        command.add("-D" + Way.PROPERTY + "=" + way);
        command.add("-D" + Workload.DIGESTS + "=" + folder);
        command.add(Measurements.class.getName());
        command.addAll(arguments);
        Preparations.execute(Preparations.JAVA, command);

        List<Measured> measured = new ArrayList<>();
        try (var in = new ObjectInputStream(Files.newInputStream(folder.resolve(RESULTS)))) {
            for (RunResult result : (RunResult[]) in.readObject()) {
                measured.add(
                        new Measured(
                                way,
                                result,
                                Files.readString(
                                        folder.resolve(Workload.label(result.getParams())))));
            }
        }
        return measured;
    }

    public static void main(String[] arguments)
            throws CommandLineOptionException, IOException, RunnerException {
        ChainedOptionsBuilder options =
                new OptionsBuilder()
                        .parent(new CommandLineOptions(arguments))
                        .exclude(COMPILER)
                        .param(Workload.WAY, Way.current().toString());
        Way.current().unsupported().ifPresent(options::exclude);
        RunResult[] results = run(options).toArray(RunResult[]::new);
        try (var out =
                new ObjectOutputStream(
                        Files.newOutputStream(
                                Path.of(System.getProperty(Workload.DIGESTS), RESULTS)))) {
            out.writeObject(results);
        }
    }

    static List<RunResult> run(ChainedOptionsBuilder options) throws RunnerException {
        try {
            return List.copyOf(new Runner(options.shouldFailOnError(true).build()).run());
        } catch (NoBenchmarksException _) {
            return List.of();
        }
    }
}
