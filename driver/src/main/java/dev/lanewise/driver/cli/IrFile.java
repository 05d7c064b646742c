package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.api.ModuleCompiler;
import dev.lanewise.api.Target;
import dev.lanewise.codegen.object.ObjectFile;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.text.IrParser;
import dev.lanewise.core.text.IrSyntaxException;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.runtime.Architecture;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.Remark;
import dev.lanewise.transforms.Trace;
import dev.lanewise.transforms.VectorizedFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A file of LLVM IR that the user gave. Its functions are vectorized whole, and in place. */
final class IrFile implements Origin {
    private final Path path;
    private final String text;
    private IrModule module;

    IrFile(Path path) {
        this.path = path;
        try {
            text = new String(Files.readAllBytes(path), UTF_8);
            module = IrParser.parse(text);
        } catch (IOException e) {
            throw Failure.of(path, "read", e);
        } catch (IrSyntaxException e) {
            throw new Failure(path + ":" + e.getMessage());
        }
    }

    /** What stands for a class's name, in reports and in patterns. */
    String name() {
        return String.valueOf(path.getFileName());
    }

    List<String> lines() {
        return text.lines().toList();
    }

    IrModule module() {
        return module;
    }

    @Override
    public String place(String method, int line) {
        return method + "(" + name() + (line > 0 ? ":" + line : "") + ")";
    }

    @Override
    public String rival() {
        return "scalar code";
    }

    /** A file that was made for another architecture should not quietly get the host's code. */
    void requireArchitectureOf(Target host) {
        String triple = module.triple();
        if (!triple.isEmpty()
                && triple.startsWith("x86_64") != (host.architecture() == Architecture.X86_64)) {
            throw Failure.of(path, "it was made for " + triple + "; name a machine with --target");
        }
    }

    /** Vectorizes the chosen functions, and keeps the text of the wanted forms. */
    List<Finding> vectorize(
            Target target, Options options, Predicate<String> functions, Set<Trace.Form> wanted) {
        List<Finding> findings = new ArrayList<>();
        module =
                module.map(
                        function -> {
                            if (!functions.test(function.name())) {
                                return function;
                            }
                            Recorder recorder = new Recorder(wanted);
                            long start = System.nanoTime();
                            VectorizedFunction result =
                                    new ModuleCompiler(target, options, recorder)
                                            .vectorize(function);
                            long nanos =
                                    (System.nanoTime() - start)
                                            / Math.max(result.remarks().size(), 1);
                            for (Remark remark : result.remarks()) {
                                findings.add(
                                        finding(
                                                function.name(),
                                                remark,
                                                nanos,
                                                recorder.stagesOf(remark.line())));
                            }
                            return result.function();
                        });
        return findings;
    }

    ObjectFile generate(Target target, Options options) {
        return switch (new ModuleCompiler(target, options).generate(module)) {
            case Outcome.Done(var object) -> object;
            case Outcome.Refused(Refusal(_, int line, var message)) ->
                    throw Failure.of(line > 0 ? path + ":" + line : path, message);
        };
    }

    private Finding finding(
            String function, Remark remark, long nanos, List<Finding.Stage> stages) {
        Verdict verdict =
                switch (remark.outcome()) {
                    case Outcome.Done(Remark.Gain(var choice, var prediction, var assumptions)) ->
                            new Verdict.Vectorized(
                                    choice, prediction.speedup(), assumptions, nanos);
                    case Outcome.Refused(var refusal) -> new Verdict.Scalar(refusal);
                };
        LoopReport report = new LoopReport(name(), function, remark.line(), verdict);
        return new Finding(
                this, report, remark.isInnermost(), Optional.empty(), Optional.empty(), stages);
    }

    /**
     * Keeps each loop's stages apart. Those of the whole function are what {@code --emit} shows.
     */
    private static final class Recorder implements Trace {
        private final Set<Form> wanted;
        private final Map<Integer, List<Finding.Stage>> stages = new HashMap<>();

        Recorder(Set<Form> wanted) {
            this.wanted = wanted;
        }

        List<Finding.Stage> stagesOf(int line) {
            return stages.computeIfAbsent(line, _ -> new ArrayList<>());
        }

        @Override
        public void after(String stage, Form form, Supplier<String> text) {}

        @Override
        public Trace forLoop(int line) {
            return (stage, form, text) -> {
                if (wanted.contains(form)) {
                    stagesOf(line).add(new Finding.Stage(stage, form, text.get()));
                }
            };
        }
    }
}
