package dev.lanewise.driver.cli;

import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.LoopReader;
import dev.lanewise.core.text.IrPrinter;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.transforms.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Takes the loops of one class through the pipeline. A bug spoils only the loop that meets it.
 *
 * @param wanted the forms of which to keep the text
 */
record Examiner(Program program, InputClass input, Pipeline pipeline, Set<Trace.Form> wanted) {
    interface Pipeline {
        Outcome<CompiledLoop> compile(JavaLoop loop, Trace trace);
    }

    List<Finding> examine(Predicate<String> methodNames) {
        List<Finding> findings = new ArrayList<>();
        Map<String, Integer> loopsNamed = new HashMap<>();
        for (ClassFile.Method method : input.readMethods()) {
            if (!methodNames.test(method.name())) {
                continue;
            }
            List<BytecodeLoop> loops = List.of();
            try {
                loops = method.findLoops();
            } catch (RuntimeException | AssertionError | StackOverflowError bug) {
                findings.add(new Attempt(method).finding(0, false, new Verdict.Failed(bug)));
            }
            // Overloads and a method's several loops may end up in one file of IR or assembly.
            String name = input.file().name() + "." + method.name();
            for (BytecodeLoop loop : loops) {
                String symbol = name + "." + loopsNamed.merge(name, 1, Integer::sum);
                findings.add(new Attempt(method).on(loop, symbol));
            }
        }
        return findings;
    }

    /** Collects what one loop leaves behind on its way, however far it gets. */
    private final class Attempt {
        private final ClassFile.Method method;
        private final List<Finding.Stage> stages = new ArrayList<>();
        private Optional<JavaLoop> scalar = Optional.empty();
        private Optional<CompiledLoop> compiled = Optional.empty();

        Attempt(ClassFile.Method method) {
            this.method = method;
        }

        Finding on(BytecodeLoop loop, String symbol) {
            Verdict verdict = verdict(loop, symbol);
            boolean touchesArrays = loop.touchesPrimitiveMemory() || scalar.isPresent();
            return finding(loop.line(), loop.isInnermost() && touchesArrays, verdict);
        }

        Finding finding(int line, boolean isCandidate, Verdict verdict) {
            LoopReport report = new LoopReport(input.file().name(), method.name(), line, verdict);
            return new Finding(input, report, isCandidate, scalar, compiled, List.copyOf(stages));
        }

        private Verdict verdict(BytecodeLoop loop, String symbol) {
            long start = System.nanoTime();
            try {
                Outcome<JavaLoop> read =
                        LoopReader.read(loop, symbol, program.linkage())
                                .then(it -> ifFound(loop, it));
                return switch (read.then(this::compile)) {
                    case Outcome.Done(var done) -> {
                        compiled = Optional.of(done);
                        yield new Verdict.Vectorized(done.kernel(), System.nanoTime() - start);
                    }
                    case Outcome.Refused(var refusal) -> new Verdict.Scalar(refusal);
                };
            } catch (Failure badInput) {
                throw badInput;
            } catch (RuntimeException | AssertionError | StackOverflowError bug) {
                return new Verdict.Failed(bug);
            }
        }

        private static Outcome<JavaLoop> ifFound(BytecodeLoop loop, JavaLoop read) {
            String message =
                    "no call in the loop looks like an accessor, so the agent passes it over; index an array in the loop itself";
            return loop.isCandidate()
                    ? Outcome.of(read)
                    : new Refusal(Kind.CALL, loop.line(), message).outcome();
        }

        private Outcome<CompiledLoop> compile(JavaLoop loop) {
            scalar = Optional.of(loop);
            keep("reading bytecode", Trace.Form.IR, () -> IrPrinter.print(loop.function()));
            return pipeline.compile(loop, this::keep);
        }

        private void keep(String stage, Trace.Form form, Supplier<String> text) {
            if (wanted.contains(form)) {
                stages.add(new Finding.Stage(stage, form, text.get()));
            }
        }
    }
}
