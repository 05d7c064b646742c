package dev.lanewise.codegen.conformance;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.codegen.Backend;
import dev.lanewise.codegen.MachineCode;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.target.TargetTransformInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Compiles every operation, at every element type and at fractions and multiples of a register, and
 * compares what the code does with the interpreter. The system property {@code conformance} is a
 * regular expression that picks cases by name, and then a failure shows the assembly too.
 */
public final class Conformance {
    private static final int FAILURES_SHOWN = 60;

    private Conformance() {}

    /**
     * Fails with a list of the cases that go wrong. Those that the target says it does not support
     * are left out.
     *
     * @param scalable which kind of vector to try; scalars go with the fixed kind
     * @param vscale that of the machine behind the runner
     */
    public static void check(Backend backend, boolean scalable, int vscale, Runner runner) {
        String only = System.getProperty("conformance");
        List<String> failures = new ArrayList<>();
        List<Trial> trials = new ArrayList<>();
        List<Runner.Job> jobs = new ArrayList<>();
        for (Case each : Case.all(backend.tti().vectorBits(scalable), scalable)) {
            if (only != null && !each.name().matches(only)) {
                continue;
            }
            Trial trial = each.build(vscale);
            if (isSupported(trial.function(), backend.tti())) {
                try {
                    MachineCode code = backend.compile(trial.function(), true).orElseThrow();
                    backend.tti().estimate(trial.function());
                    jobs.add(new Runner.Job(each.name(), code, trial.memory()));
                    trials.add(trial);
                } catch (RuntimeException e) {
                    failures.add(each.name() + ": " + e + " at " + origin(e));
                }
            }
        }
        List<Runner.Result> results = runner.run(jobs);
        for (int i = 0; i < jobs.size(); i++) {
            Runner.Job job = jobs.get(i);
            String code = only == null ? "" : "\n" + job.code().assembly();
            trials.get(i)
                    .judge(results.get(i))
                    .ifPresent(fault -> failures.add(job.name() + ": " + fault + code));
        }
        assertNone(failures);
        assertFalse(jobs.isEmpty(), "no case ran");
    }

    /** Fails with the first of some failures. */
    public static void assertNone(List<String> failures) {
        assertTrue(
                failures.isEmpty(),
                () ->
                        failures.stream()
                                .limit(FAILURES_SHOWN)
                                .collect(
                                        Collectors.joining(
                                                "\n", failures.size() + " cases fail:\n", "")));
    }

    private static boolean isSupported(Function function, TargetTransformInfo tti) {
        return function.blocks().stream()
                .flatMap(block -> block.body().stream())
                .allMatch(value -> tti.supports(value.op()));
    }

    private static List<StackTraceElement> origin(RuntimeException e) {
        return Arrays.stream(e.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.lanewise"))
                .limit(2)
                .toList();
    }
}
