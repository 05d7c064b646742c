package dev.lanewise.driver.cli;

import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.LoopReader;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.text.IrPrinter;
import dev.lanewise.driver.input.Failure;
import dev.lanewise.driver.input.InputClass;
import dev.lanewise.driver.input.SourceFinder;
import dev.lanewise.driver.report.Detail;
import dev.lanewise.driver.report.Finding;
import dev.lanewise.driver.report.History;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Origin;
import dev.lanewise.driver.report.Recorder;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.transforms.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes the loops of one class through the pipeline. A bug spoils only the loop that meets it. */
final class Examiner {
    interface Pipeline {
        Outcome<CompiledLoop> compile(JavaLoop loop, Trace trace);
    }

    private final Linkage linkage;
    private final InputClass input;
    private final SourceFinder sources;
    private final Pipeline pipeline;
    private final Set<Detail> wanted;
    private @Nullable Origin origin;

    Examiner(
            Linkage linkage,
            InputClass input,
            SourceFinder sources,
            Pipeline pipeline,
            Set<Detail> wanted) {
        this.linkage = linkage;
        this.input = input;
        this.sources = sources;
        this.pipeline = pipeline;
        this.wanted = wanted;
    }

    void examine(Predicate<String> methodNames, Consumer<Finding> findings) {
        Map<String, Integer> loopsNamed = new HashMap<>();
        for (ClassFile.Method method : input.readMethods()) {
            if (!methodNames.test(method.name())) {
                continue;
            }
            List<BytecodeLoop> loops = List.of();
            try {
                loops = method.findLoops();
            } catch (RuntimeException | AssertionError | StackOverflowError bug) {
                findings.accept(new Attempt(method).finding(0, false, failed(bug)));
            }
            for (BytecodeLoop loop : loops) {
                // Overloads and a method's several loops may end up in one file of IR or assembly.
                String name = input.file().name() + "." + method.name();
                String symbol = name + "." + loopsNamed.merge(name, 1, Integer::sum);
                findings.accept(new Attempt(method).on(loop, symbol));
            }
        }
    }

    /** The compiler takes code to be valid, so damage shows as a bug until it is looked for. */
    private Verdict failed(Throwable bug) {
        input.verify();
        return new Verdict.Failed(bug);
    }

    /** Most classes have no loop, and their source is never read. */
    private Origin origin() {
        if (origin == null) {
            origin =
                    new Origin(
                            Origin.Language.BYTECODE,
                            input.file().sourceFile().orElse("Unknown Source"),
                            wanted.contains(Detail.SOURCE) ? sources.linesOf(input) : List.of());
        }
        return origin;
    }

    /** Collects what one loop leaves behind on its way, however far it gets. */
    private final class Attempt {
        private final ClassFile.Method method;
        private final Recorder recorder = new Recorder(wanted);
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
            History history = recorder.ofKernel(compiled.map(CompiledLoop::kernel));
            Optional<Function> ir =
                    compiled.map(it -> it.kernel().function())
                            .or(() -> scalar.map(JavaLoop::function));
            return new Finding(
                    origin(), report, isCandidate, ir, compiled.map(CompiledLoop::code), history);
        }

        private Verdict verdict(BytecodeLoop loop, String symbol) {
            long start = System.nanoTime();
            try {
                Outcome<JavaLoop> read =
                        LoopReader.read(loop, symbol, linkage).then(it -> ifFound(loop, it));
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
                return failed(bug);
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
            Trace trace = recorder.trace();
            trace.after("reading bytecode", Trace.Form.IR, () -> IrPrinter.print(loop.function()));
            return pipeline.compile(loop, trace);
        }
    }
}
