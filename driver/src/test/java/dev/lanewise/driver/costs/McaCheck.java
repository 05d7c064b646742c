package dev.lanewise.driver.costs;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.runtime.Architecture;
import dev.lanewise.testing.Tool;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares the predicted cycles of each main loop with llvm-mca's for the emitted code. */
final class McaCheck {
    /** The processors that have timings of their own here and a model of their own in LLVM. */
    static final List<String> CPUS =
            List.of(
                    "skylake",
                    "sapphirerapids",
                    "znver4",
                    "neoverse-n1",
                    "neoverse-v1",
                    "neoverse-v2");

    static final double TOLERANCE = 0.25;

    /** Enough for filling the pipeline not to show. */
    private static final int ITERATIONS = 400;

    /** The top of a loop is aligned, and the main loop is the first of a kernel. */
    private static final Pattern LOOP =
            Pattern.compile("(?s)\\.p2align \\d+\n(\\.L[\\w.]+):\n(.* \\1\n)");

    private static final Pattern TOTAL = Pattern.compile("Total Cycles: +(\\d+)");

    private McaCheck() {}

    static List<Comparison> run(Corpus corpus, Target target) {
        List<Subject> subjects = new ArrayList<>();
        List<CompiledLoop> loops = new ArrayList<>();
        for (Subject subject : corpus.innermostLoops()) {
            subject.ifVectorized(target)
                    .ifPresent(
                            loop -> {
                                subjects.add(subject);
                                loops.add(loop);
                            });
        }
        List<Double> simulated = loops.isEmpty() ? List.of() : simulate(loops, target);
        List<Comparison> rows = new ArrayList<>();
        for (int i = 0; i < loops.size(); i++) {
            var kernel = loops.get(i).kernel();
            rows.add(
                    new Comparison(
                            subjects.get(i).label(),
                            kernel.prediction().mainLoop().count(),
                            simulated.get(i),
                            Subject.describe(kernel.choice())));
        }
        return rows;
    }

    private static List<Double> simulate(List<CompiledLoop> loops, Target target) {
        boolean isX86 = target.architecture() == Architecture.X86_64;
        StringBuilder regions = new StringBuilder(isX86 ? ".intel_syntax noprefix\n" : "");
        for (CompiledLoop loop : loops) {
            regions.append("# LLVM-MCA-BEGIN\n" + mainLoop(loop) + "# LLVM-MCA-END\n");
        }
        String report =
                Tool.LLVM_MCA
                        .command("-mtriple=" + (isX86 ? "x86_64" : "aarch64"))
                        .with("-mcpu=" + target.name(), "-iterations=" + ITERATIONS)
                        .with("-all-views=false", "-summary-view")
                        .input(regions.toString())
                        .run()
                        .successfulOut();
        return TOTAL.matcher(report)
                .results()
                .map(total -> Double.parseDouble(total.group(1)) / ITERATIONS)
                .toList();
    }

    /** The instructions from the loop's top to the last jump back to it, without labels. */
    private static String mainLoop(CompiledLoop loop) {
        Matcher found = LOOP.matcher(loop.code().assembly());
        if (!found.find()) {
            throw new IllegalStateException("no loop in\n" + loop.code().assembly());
        }
        return found.group(2).replaceAll("(?m)^\\s*\\..*\n", "");
    }
}
