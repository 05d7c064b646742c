package dev.lanewise.jmh;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.util.Statistics;

/** Works out from the compiler's benchmarks the figures in which its goals are stated. */
final class CompilerGoals {
    private static final String ALLOCATED = "gc.alloc.rate.norm";

    private final List<RunResult> results;

    private CompilerGoals(List<RunResult> results) {
        this.results = results;
    }

    /** Runs the selected benchmarks that do not match a pattern, and prints the figures. */
    static List<RunResult> measure(Options selection, String excluded) throws RunnerException {
        ChainedOptionsBuilder options = new OptionsBuilder().parent(selection).exclude(excluded);
        if (selection.getProfilers().stream().noneMatch(it -> it.getKlass().equals("gc"))) {
            options.addProfiler("gc");
        }
        if (Preparations.clang().isEmpty()) {
            options.exclude(ClangTime.class.getName());
        }
        List<RunResult> results = Measurements.run(options);
        CompilerGoals summary = new CompilerGoals(results);
        System.out.println();
        summary.of(CompileTime.class, "whole").forEach(summary::printLoop);
        summary.of(PlanAnalyses.class, "").forEach(CompilerGoals::printRecipe);
        summary.of(BodySize.class, "whole").forEach(summary::printGrowth);
        return results;
    }

    private void printLoop(RunResult whole) {
        String target = whole.getParams().getParam("target");
        Statistics micros = whole.getPrimaryResult().getStatistics();
        System.out.printf(
                Locale.ROOT,
                "%-10s a loop takes %.2f ms at the median, %.2f in the mean, %.1f at the 99th percentile%n",
                target,
                micros.getPercentile(50) / 1000,
                micros.getMean() / 1000,
                micros.getPercentile(99) / 1000);
        Optional<RunResult> all = clang("whole", target);
        Optional<RunResult> none = clang("startUp", target);
        if (all.isPresent() && none.isPresent()) {
            double marginal = time(all.get()) - time(none.get());
            System.out.printf(
                    Locale.ROOT,
                    "%-10s clang takes %.2f ms in the mean, %.1f times as long%n",
                    target,
                    marginal / 1000,
                    marginal / micros.getMean());
        }
    }

    private Optional<RunResult> clang(String method, String target) {
        return of(ClangTime.class, method).stream()
                .filter(it -> has(it, "target", target))
                .findFirst();
    }

    private static void printRecipe(RunResult result) {
        BenchmarkParams params = result.getParams();
        int recipes = Integer.parseInt(params.getParam("recipes"));
        System.out.printf(
                Locale.ROOT,
                "%-20s %-6s %,7d recipes: %6.1f ns and %6.1f bytes a recipe%n",
                params.getBenchmark().substring(params.getBenchmark().lastIndexOf('.') + 1),
                params.getParam("shape"),
                recipes,
                time(result) * 1000 / recipes,
                bytes(result) / recipes);
    }

    private void printGrowth(RunResult small) {
        String statement = small.getParams().getParam("statement");
        int percent = Integer.parseInt(small.getParams().getParam("percent"));
        for (RunResult large : of(BodySize.class, "whole")) {
            if (has(large, "statement", statement) && has(large, "percent", "" + 10 * percent)) {
                System.out.printf(
                        Locale.ROOT,
                        "%-10s from %2d%% to %3d%% of the largest body: %4.1f times the time, %4.1f times the memory%n",
                        statement,
                        percent,
                        10 * percent,
                        time(large) / time(small),
                        bytes(large) / bytes(small));
            }
        }
    }

    /** The results of a class's method, or with the empty name those of all its methods. */
    private List<RunResult> of(Class<?> benchmark, String method) {
        String prefix = benchmark.getName() + "." + method;
        return results.stream()
                .filter(it -> it.getParams().getBenchmark().startsWith(prefix))
                .toList();
    }

    private static boolean has(RunResult result, String parameter, String value) {
        return result.getParams().getParam(parameter).equals(value);
    }

    private static double time(RunResult result) {
        return result.getPrimaryResult().getScore();
    }

    private static double bytes(RunResult result) {
        return Objects.requireNonNull(result.getSecondaryResults().get(ALLOCATED)).getScore();
    }
}
