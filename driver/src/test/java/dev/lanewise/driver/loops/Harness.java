package dev.lanewise.driver.loops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.driver.agent.RewritingLoader;
import dev.lanewise.driver.loops.Directives.StageCheck;
import dev.lanewise.driver.loops.LoopFile.Case;
import dev.lanewise.driver.loops.Scenario.Trial;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.LinkedKernel;
import dev.lanewise.driver.site.LoopId;
import dev.lanewise.transforms.Trace;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares the methods of one file, as the agent rewrites them, with their plain bytecode. */
final class Harness {
    private final LoopFile file;
    private final Engine engine;
    private final RewritingLoader loader;

    /** For each method, the forms of its loops after the stages that it checks. */
    private final Map<Case, Map<String, String>> traced = new HashMap<>();

    Harness(LoopFile file, Engine engine) {
        this.file = file;
        this.engine = engine;
        loader = new RewritingLoader(file.classes(), this::compile);
    }

    private Outcome<LinkedKernel> compile(LoopId id, JavaLoop loop) {
        Case subject = file.named(id.method());
        Map<String, String> stages = traced.computeIfAbsent(subject, _ -> new HashMap<>());
        Trace trace =
                (stage, _, text) -> {
                    if (subject.directives().stageChecks.stream()
                            .anyMatch(check -> check.stage().equals(stage))) {
                        stages.merge(stage, text.get(), String::concat);
                    }
                };
        LoopCompiler compiler =
                new LoopCompiler(engine.target(), subject.directives().optionsFor(engine), trace);
        return engine.linker().apply(compiler, loop);
    }

    /** Fails unless a method does as its directives say, and tells whether a kernel advanced it. */
    boolean check(Case subject) {
        engine.requirement().run();
        try {
            Method plain = subject.in(file.plain());
            Method rewritten = subject.in(loader);
            CallBudget budget = new CallBudget();
            long emulatedBefore = emulatedCalls();
            for (Scenario scenario : Scenario.values()) {
                if (!subject.directives().runs(scenario)) {
                    continue;
                }
                for (Trial planned :
                        scenario.trials(subject.name().hashCode(), engine.thinning())) {
                    Trial trial = engine.thinning() == 1 ? planned : budget.fit(planned);
                    long advances = compare(subject, plain, rewritten, trial);
                    budget.spent(trial, Math.max(advances, emulatedCalls() - emulatedBefore));
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot call " + subject, e);
        }
        List<LoopReport> loops = loopsOf(subject);
        checkRemarks(subject, loops);
        subject.directives().stageChecks.forEach(check -> checkStage(subject, check));
        return loops.stream().anyMatch(Harness::advanced);
    }

    private long emulatedCalls() {
        return engine.emulator().map(GuardedJvm::calls).orElse(0L);
    }

    /** Returns the number of kernel calls that have advanced the method's loops so far. */
    private long compare(Case subject, Method plain, Method rewritten, Trial trial)
            throws ReflectiveOperationException {
        Directives directives = subject.directives();
        Observation expected = Observation.after(plain, directives, trial);
        Observation actual = Observation.after(rewritten, directives, trial);
        List<LoopReport> loops = loopsOf(subject);
        Throwable bug = bugIn(loops);
        Optional<String> problem =
                bug != null ? Optional.of(bug.toString()) : expected.differenceIn(actual);
        if (problem.isPresent()) {
            Observation inputs = Observation.before(plain, directives, trial);
            fail(label(subject) + ": " + problem.get() + "\n" + trial + "\n" + inputs, bug);
        }
        return loops.stream().mapToLong(loop -> loop.nativeCalls().orElse(0)).sum();
    }

    private String label(Case subject) {
        String choices =
                loopsOf(subject).stream()
                        .map(
                                loop ->
                                        loop.verdict() instanceof Verdict.Vectorized done
                                                ? " " + done.choice()
                                                : "")
                        .reduce("", String::concat);
        return subject + " on " + engine.name() + choices;
    }

    private List<LoopReport> loopsOf(Case subject) {
        return loader.loops().stream()
                .filter(loop -> loop.method().equals(subject.name()))
                .toList();
    }

    private static @Nullable Throwable bugIn(List<LoopReport> loops) {
        for (LoopReport loop : loops) {
            if (loop.verdict() instanceof Verdict.Failed(var cause)) {
                return cause;
            }
        }
        return null;
    }

    private static boolean advanced(LoopReport loop) {
        return loop.nativeCalls().orElse(0) > 0;
    }

    private void checkRemarks(Case subject, List<LoopReport> loops) {
        if (subject.directives().remarks.equals(List.of("either"))
                && subject.directives().outerRemarks.isEmpty()) {
            return;
        }
        List<LoopReport> inner = new ArrayList<>();
        List<LoopReport> outer = new ArrayList<>();
        List<BytecodeLoop> found = file.loopsOf(subject);
        for (int i = 0; i < loops.size(); i++) {
            (found.get(i).isInnermost() ? inner : outer).add(loops.get(i));
        }
        Directives directives = subject.directives();
        if (!directives.outerRemarks.isEmpty()) {
            checkRemarks(subject, directives.outerRemarks, outer);
        }
        // An outer kernel may leave nothing for the inner loops to do.
        if (!directives.remarks.isEmpty() || directives.outerRemarks.isEmpty()) {
            checkRemarks(subject, directives.remarks, inner);
        }
    }

    private void checkRemarks(Case subject, List<String> remarks, List<LoopReport> loops) {
        if (remarks.equals(List.of("either"))) {
            return;
        }
        assertEquals(remarks.size(), loops.size(), subject + " needs one remark for each loop");
        for (int i = 0; i < loops.size(); i++) {
            LoopReport loop = loops.get(i);
            String remark = remarks.get(i);
            String actual =
                    switch (loop.verdict()) {
                        case Verdict.Scalar(var refusal) -> "refused: " + refusal.message();
                        case Verdict.Vectorized _ when !advanced(loop) ->
                                "compiled, but never advanced";
                        default -> loop.verdict().status();
                    };
            boolean holds =
                    switch (remark) {
                        case "either" -> true;
                        case "vectorized" -> actual.equals(remark);
                        default ->
                                loop.verdict() instanceof Verdict.Scalar && actual.contains(remark);
                    };
            assertTrue(
                    holds,
                    () ->
                            "%s: expected \"%s\" but line %d was %s"
                                    .formatted(label(subject), remark, loop.line(), actual));
        }
    }

    private void checkStage(Case subject, StageCheck check) {
        String form = traced.getOrDefault(subject, Map.of()).getOrDefault(check.stage(), "");
        assertFalse(form.isEmpty(), () -> label(subject) + " had no stage " + check.stage());
        assertEquals(
                check.present(),
                form.contains(check.text()),
                () -> label(subject) + " fails " + check + "\n" + form);
    }
}
