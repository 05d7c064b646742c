package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lanewise.api.Target;
import dev.lanewise.core.text.Printable;
import dev.lanewise.driver.aot.JarOptimizer;
import dev.lanewise.driver.aot.Settings;
import dev.lanewise.driver.input.Failure;
import dev.lanewise.driver.input.OutputFile;
import dev.lanewise.driver.input.Program;
import dev.lanewise.driver.input.Progress;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Report;
import dev.lanewise.driver.report.Verdict;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "optimize",
        description = "Rewrite a jar so that it runs vector code with no agent.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class OptimizeCommand implements Runnable {
    @Spec CommandSpec spec;

    @Parameters(paramLabel = "JAR", description = "The jar to rewrite. It is left as it is.")
    Path input = Path.of("");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            required = true,
            description = "The new jar.")
    Path output = Path.of("");

    @Option(
            names = "--target",
            paramLabel = "TARGET",
            split = ",",
            description =
                    "Carry code for these targets. Default: x86-64-v2, v3 and v4, NEON and SVE.")
    List<Target> targets = new ArrayList<>();

    @Mixin ClassOptions classes = new ClassOptions();

    @Option(
            names = "--report",
            paramLabel = "FILE",
            description = "Write what became of each loop, as JSON.")
    @Nullable Path report;

    @Option(
            names = "--allow-scalar",
            description = "Only warn if a method marked @MustVectorize stays scalar.")
    boolean allowsScalar;

    @Override
    public void run() {
        OutputOption.requireApart(output, List.of(input));
        if (report != null) {
            OutputOption.requireApart(report, List.of(input));
            if (report.toAbsolutePath().normalize().equals(output.toAbsolutePath().normalize())) {
                throw Failure.of(report, "the report would replace the new jar");
            }
        }
        Settings settings =
                new Settings(
                        targets.isEmpty() ? Settings.defaultTargets() : targets,
                        classes.filter(),
                        classes.reassociate,
                        classes.force);
        try (JarOptimizer optimizer = new JarOptimizer(input, settings)) {
            List<String> summary = new ArrayList<>();
            // The output is opened first, so that a long run is not lost to a bad path.
            OutputFile.write(
                    output,
                    stream -> {
                        JarOptimizer.Compilation compilation = compile(optimizer);
                        compilation.write(stream);
                        summary.addAll(summaryOf(compilation));
                    });
            summary.forEach(spec.commandLine().getOut()::println);
        }
    }

    private JarOptimizer.Compilation compile(JarOptimizer optimizer) {
        PrintWriter err = spec.commandLine().getErr();
        Progress progress = Main.terminalOf(spec).progress(err);
        JarOptimizer.Compilation compilation =
                optimizer.compile(Program.parsePath(classes.classPath), progress);
        if (report != null) {
            String names = String.join(",", compilation.kernelCounts().keySet());
            String json = new Report(names, compilation.loops()).toJson();
            OutputFile.write(report, stream -> stream.write(json.getBytes(UTF_8)));
        }
        compilation.loops().stream()
                .filter(loop -> loop.verdict() instanceof Verdict.Failed)
                .forEach(loop -> err.println(complaint(loop)));
        List<LoopReport> unmet = compilation.unmetDemands();
        unmet.forEach(loop -> err.println("@MustVectorize: " + complaint(loop)));
        if (!unmet.isEmpty() && !allowsScalar) {
            throw new Failure("a method marked @MustVectorize stays scalar");
        }
        return compilation;
    }

    private static String complaint(LoopReport loop) {
        String reason =
                switch (loop.verdict()) {
                    case Verdict.Scalar(var refusal) -> loop.reason(refusal);
                    case Verdict.Failed(var bug) -> "a bug in Lanewise: " + Report.describe(bug);
                    case Verdict.Vectorized _, Verdict.Cold _ ->
                            throw new IllegalArgumentException("nothing is wrong with " + loop);
                };
        String line = loop.line() > 0 ? ", line " + loop.line() + "," : "";
        return Printable.of(
                loop.className() + "." + loop.method() + line + " stays scalar: " + reason);
    }

    private static List<String> summaryOf(JarOptimizer.Compilation compilation) {
        List<LoopReport> loops = compilation.loops();
        long vectorized =
                loops.stream().filter(loop -> loop.verdict() instanceof Verdict.Vectorized).count();
        List<String> lines = new ArrayList<>();
        if (compilation.foundOptimizedClasses()) {
            lines.add("Classes that were optimized before are left as they are.");
        }
        lines.add(
                "Vectorized "
                        + vectorized
                        + " of "
                        + loops.size()
                        + " loops over primitive memory.");
        if (vectorized > 0) {
            Map<String, Integer> counts = compilation.kernelCounts();
            lines.add(
                    counts.keySet().stream()
                            .map(target -> counts.get(target) + " for " + target)
                            .collect(joining(", ", "Kernels: ", ".")));
        }
        return lines;
    }
}
