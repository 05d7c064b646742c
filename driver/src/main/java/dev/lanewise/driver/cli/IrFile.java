package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.api.ModuleCompiler;
import dev.lanewise.api.Target;
import dev.lanewise.codegen.MachineCode;
import dev.lanewise.codegen.object.ObjectFile;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.text.IrParser;
import dev.lanewise.core.text.IrSyntaxException;
import dev.lanewise.driver.input.Contents;
import dev.lanewise.driver.input.Failure;
import dev.lanewise.driver.report.Detail;
import dev.lanewise.driver.report.Finding;
import dev.lanewise.driver.report.History;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Origin;
import dev.lanewise.driver.report.Recorder;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.runtime.Architecture;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.Remark;
import dev.lanewise.transforms.VectorizedFunction;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A file of LLVM IR that the user gave. Its functions are vectorized whole, and in place. */
final class IrFile {
    private final Path path;
    private final Origin origin;
    private IrModule module;

    IrFile(Path path) {
        this.path = path;
        String text = new String(Contents.of(path), UTF_8);
        origin =
                new Origin(
                        Origin.Language.LLVM_IR,
                        String.valueOf(path.getFileName()),
                        text.lines().toList());
        try {
            module = IrParser.parse(text);
        } catch (IrSyntaxException e) {
            throw new Failure(path + ":" + e.getMessage());
        }
    }

    /** What stands for a class's name, in reports and in patterns. */
    String name() {
        return origin.file();
    }

    IrModule module() {
        return module;
    }

    /** A file that was made for another architecture should not quietly get the host's code. */
    void requireArchitectureOf(Target host) {
        String triple = module.triple();
        if (!triple.isEmpty()
                && triple.startsWith("x86_64") != (host.architecture() == Architecture.X86_64)) {
            throw Failure.of(path, "it was made for " + triple + "; name a machine with --target");
        }
    }

    /** Vectorizes the chosen functions. */
    void vectorize(
            Target target,
            Options options,
            Predicate<String> functions,
            Set<Detail> wanted,
            Consumer<Finding> findings) {
        module =
                module.map(
                        function -> {
                            if (!functions.test(function.name())) {
                                return function;
                            }
                            Recorder recorder = new Recorder(wanted);
                            long start = System.nanoTime();
                            VectorizedFunction result =
                                    new ModuleCompiler(target, options, recorder.trace())
                                            .vectorize(function);
                            long nanos =
                                    (System.nanoTime() - start)
                                            / Math.max(result.remarks().size(), 1);
                            Optional<MachineCode> code =
                                    wanted.contains(Detail.MACHINE_CODE)
                                                    && target.backend()
                                                                    .compile(
                                                                            result.function(),
                                                                            options.verify())
                                                            instanceof Outcome.Done(var done)
                                            ? Optional.of(done)
                                            : Optional.empty();
                            for (Remark remark : result.remarks()) {
                                History history = recorder.ofLoop(remark.line());
                                findings.accept(
                                        finding(function.name(), remark, nanos, code, history));
                            }
                            return result.function();
                        });
    }

    ObjectFile generate(PipelineOptions options) {
        return switch (new ModuleCompiler(options.target(), options.optionsFor(name()))
                .generate(module)) {
            case Outcome.Done(var object) -> object;
            case Outcome.Refused(Refusal(_, int line, var message)) ->
                    throw Failure.of(line > 0 ? path + ":" + line : path, message);
        };
    }

    private Finding finding(
            String function,
            Remark remark,
            long nanos,
            Optional<MachineCode> code,
            History history) {
        Verdict verdict =
                switch (remark.outcome()) {
                    case Outcome.Done(Remark.Gain(var choice, var prediction, var assumptions)) ->
                            new Verdict.Vectorized(
                                    choice, prediction.speedup(), assumptions, nanos);
                    case Outcome.Refused(var refusal) -> new Verdict.Scalar(refusal);
                };
        LoopReport report = new LoopReport(name(), function, remark.line(), verdict);
        return new Finding(origin, report, remark.isInnermost(), Optional.empty(), code, history);
    }
}
