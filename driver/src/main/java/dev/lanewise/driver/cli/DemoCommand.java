package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.api.Target;
import dev.lanewise.driver.input.Failure;
import example.Studio;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "demo", description = "Run an example program with and without Lanewise.")
final class DemoCommand implements Callable<Integer> {
    /** A line of {@link Studio}'s output. */
    record Step(String name, long nanos, String hash) {
        static Step parse(String line) {
            String[] fields = line.split("\t", -1);
            return new Step(fields[0], Long.parseLong(fields[1]), fields[2]);
        }
    }

    @Spec CommandSpec spec;

    @Option(
            names = "--millis",
            paramLabel = "N",
            description = "Run the program this long in each JVM. Default: ${DEFAULT-VALUE}.")
    int millis = 4500;

    @Override
    public Integer call() throws IOException, InterruptedException {
        PrintWriter err = spec.commandLine().getErr();
        Target target = Target.host();
        List<String> program =
                List.of(
                        "-cp",
                        Jvm.jar().toString(),
                        Studio.class.getName(),
                        Integer.toString(millis));
        err.println("Running an image and audio program in a plain JVM...");
        List<Step> plain = run(Jvm.plain(program));
        err.println("Running it again with Lanewise, for " + target + "...");
        List<Step> vectorized = run(Jvm.withAgent(List.of(), program));
        return compare(plain, vectorized, spec.commandLine().getOut()) ? Main.OK : Main.BUG;
    }

    /** The JVM may add lines of its own, if the environment asks it to log. */
    private static List<Step> run(List<String> command) throws IOException, InterruptedException {
        Process process =
                new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            List<Step> steps =
                    output.lines().filter(l -> l.contains("\t")).map(Step::parse).toList();
            if (process.waitFor() != 0) {
                throw new Failure("the example program ended with status " + process.exitValue());
            }
            return steps;
        }
    }

    /** Prints the two runs side by side, and tells whether all their results are equal. */
    static boolean compare(List<Step> plain, List<Step> vectorized, PrintWriter out) {
        out.printf(
                "%n%-24s %11s %11s %9s  %s%n",
                "Fastest call", "Plain JVM", "Lanewise", "Speed-up", "Result");
        boolean allEqual = true;
        double logSum = 0;
        for (int i = 0; i < plain.size(); i++) {
            Step before = plain.get(i);
            Step after = vectorized.get(i);
            double speedup = (double) before.nanos / after.nanos;
            boolean equal = before.hash.equals(after.hash);
            out.printf(
                    Locale.ROOT,
                    "%-24s %8.1f us %8.1f us %8.1fx  %s%n",
                    before.name,
                    before.nanos / 1e3,
                    after.nanos / 1e3,
                    speedup,
                    equal ? "equal" : "DIFFERENT");
            allEqual &= equal;
            logSum += Math.log(speedup);
        }
        out.printf(
                Locale.ROOT, "%-48s %8.1fx%n%n", "Geometric mean", Math.exp(logSum / plain.size()));
        out.println(
                allEqual
                        ? "All results are equal. Try your own program: lanewise run -jar app.jar"
                        : "The results differ, which is a bug in Lanewise.");
        return allEqual;
    }
}
