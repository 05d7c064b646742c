package dev.lanewise.driver.costs;

import dev.lanewise.api.Target;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.runtime.Cpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The entry point of {@code scripts/costs}. It runs in this module's folder. */
@Command(name = "scripts/costs", description = "Checks the cost model, or pins it.")
public final class Costs implements Callable<Integer> {
    /** The share of the kernels that must be within a check's tolerance. */
    private static final double GOAL = 0.9;

    private enum Action {
        UPDATE,
        MCA,
        HOST
    }

    @Parameters(index = "0", description = "update, mca or host")
    private Action action;

    @Parameters(index = "1..*", paramLabel = "TARGET", description = "instead of the usual ones")
    private List<String> targets = List.of();

    @Option(names = "--kernels", paramLabel = "FOLDER", description = "Java sources to check")
    private Path kernels;

    public static void main(String[] arguments) {
        System.exit(
                new CommandLine(new Costs())
                        .setCaseInsensitiveEnumValuesAllowed(true)
                        .setExecutionExceptionHandler(Costs::explain)
                        .execute(arguments));
    }

    private static int explain(Exception cause, CommandLine line, CommandLine.ParseResult parsed)
            throws Exception {
        if (!(cause instanceof IllegalArgumentException)) {
            throw cause;
        }
        line.getErr().println("costs: " + cause.getMessage());
        return CommandLine.ExitCode.USAGE;
    }

    @Override
    public Integer call() throws IOException, ClassFile.MalformedException {
        return switch (action) {
            case UPDATE -> update();
            case MCA ->
                    check(
                            McaCheck::run,
                            targetsOr(McaCheck.CPUS),
                            McaCheck.TOLERANCE,
                            "predicted and llvm-mca's cycles");
            case HOST ->
                    check(
                            HostCheck::run,
                            runnable(targetsOr(List.of(Target.NATIVE))),
                            HostCheck.TOLERANCE,
                            "nanoseconds of the planner's and the best choice");
        };
    }

    private int update() throws IOException, ClassFile.MalformedException {
        if (kernels != null) {
            throw new IllegalArgumentException("update pins only the benchmarks' kernels");
        }
        Corpus corpus = Corpus.read(Corpus.BENCHMARKS);
        List<Target> pinned = targetsOr(Expectations.targets());
        List<String> texts =
                pinned.parallelStream().map(it -> Expectations.of(it, corpus)).toList();
        for (int i = 0; i < pinned.size(); i++) {
            Files.writeString(Expectations.fileOf(pinned.get(i)), texts.get(i));
        }
        return 0;
    }

    private int check(
            BiFunction<Corpus, Target, List<Comparison>> check,
            List<Target> checked,
            double tolerance,
            String columns)
            throws IOException, ClassFile.MalformedException {
        Corpus corpus = readCorpus();
        boolean passes = true;
        for (Target target : checked) {
            System.out.printf("%n%s: %s, and their ratio%n", target, columns);
            List<Comparison> rows = check.apply(corpus, target);
            rows.forEach(row -> System.out.println((row.isWithin(tolerance) ? "  " : "! ") + row));
            long within = rows.stream().filter(row -> row.isWithin(tolerance)).count();
            System.out.printf(
                    Locale.ROOT,
                    "%s: %d of %d within %.0f%%; %d left scalar or not called%n",
                    target,
                    within,
                    rows.size(),
                    100 * tolerance,
                    corpus.innermostLoops().size() - rows.size());
            passes &= within > 0 && within >= GOAL * rows.size();
        }
        return passes ? 0 : 1;
    }

    /** A relative path starts where the script was run. */
    private Corpus readCorpus() throws IOException, ClassFile.MalformedException {
        Path folder =
                kernels == null
                        ? Corpus.BENCHMARKS
                        : Path.of(System.getProperty("lanewise.caller", "")).resolve(kernels);
        if (!Files.isDirectory(folder)) {
            throw new IllegalArgumentException(folder + " is not a folder");
        }
        return Corpus.read(folder);
    }

    private List<Target> targetsOr(List<String> usual) {
        return (targets.isEmpty() ? usual : targets).stream().map(Target::parse).toList();
    }

    private static List<Target> runnable(List<Target> targets) {
        for (Target target : targets) {
            if (!target.runsOn(Cpu.host())) {
                throw new IllegalArgumentException("this machine cannot run " + target);
            }
        }
        return targets;
    }
}
