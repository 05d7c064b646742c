package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lanewise.codegen.object.ObjectFile;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.text.IrPrinter;
import dev.lanewise.driver.report.Report;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.transforms.Trace.Form;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "compile",
        description = "Show or write a stage of the compiler for each loop.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class CompileCommand implements Callable<Integer> {
    enum Emit {
        IR,
        VPLAN,
        DOT,
        ASM,
        OBJ
    }

    @Spec CommandSpec spec;

    @Option(
            names = "--emit",
            paramLabel = "STAGE",
            description = {
                "ir: LLVM IR; the scalar IR for a loop that stays scalar.",
                "vplan: the final plan, and the costs of all candidates.",
                "dot: the final plan, for Graphviz.",
                "asm (the default): assembly for llvm-mc.",
                "obj: an ELF object; needs --output."
            })
    Emit emit = Emit.ASM;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write to this file, not to stdout.")
    @Nullable Path output;

    @Mixin PipelineOptions pipeline = new PipelineOptions();

    @Override
    public Integer call() {
        PrintWriter err = spec.commandLine().getErr();
        if (emit == Emit.OBJ && output == null) {
            throw new CommandLine.ParameterException(
                    spec.commandLine(), "--emit obj needs a file to write; add -o FILE");
        }
        try (Program program = pipeline.readInputs()) {
            boolean isModule = !program.irFiles().isEmpty() && forms().isEmpty();
            if (isModule && pipeline.inputs.size() > 1) {
                throw new CommandLine.ParameterException(
                        spec.commandLine(), "a .ll file is compiled alone; give one input");
            }
            List<Finding> findings = pipeline.examine(program, forms(), /* keepsCode= */ true, err);
            write(isModule ? render(program.irFiles().getFirst()) : render(findings));
            return reportOmissions(findings, err);
        }
    }

    private Set<Form> forms() {
        return switch (emit) {
            case IR, ASM, OBJ -> Set.of();
            case VPLAN -> Set.of(Form.PLAN, Form.COSTS);
            case DOT -> Set.of(Form.DOT);
        };
    }

    private byte[] render(IrFile file) {
        if (emit == Emit.IR) {
            return IrPrinter.print(file.module()).getBytes(UTF_8);
        }
        ObjectFile object = file.generate(pipeline.target(), pipeline.optionsFor(file.name()));
        return emit == Emit.OBJ ? object.elf() : object.assembly().getBytes(UTF_8);
    }

    private byte[] render(List<Finding> findings) {
        return emit == Emit.OBJ ? objectOfKernels(findings).elf() : text(findings).getBytes(UTF_8);
    }

    private ObjectFile objectOfKernels(List<Finding> findings) {
        List<ObjectFile.Code> kernels =
                findings.stream()
                        .flatMap(finding -> finding.compiled().stream())
                        .map(
                                loop ->
                                        new ObjectFile.Code(
                                                Symbol.external(loop.kernel().function().name()),
                                                loop.code()))
                        .toList();
        return new ObjectFile(pipeline.target().backend(), kernels, List.of(), List.of());
    }

    private String text(List<Finding> findings) {
        return switch (emit) {
            case IR -> IrPrinter.print(findings.stream().flatMap(f -> lastIr(f).stream()).toList());
            case VPLAN -> each(findings, CompileCommand::planAndCosts);
            case DOT -> each(findings, finding -> finding.last(Form.DOT));
            case ASM, OBJ ->
                    each(findings, finding -> finding.compiled().map(c -> c.code().assembly()));
        };
    }

    private static String each(
            List<Finding> findings, java.util.function.Function<Finding, Optional<String>> text) {
        return findings.stream().flatMap(f -> text.apply(f).stream()).collect(joining("\n"));
    }

    private static Optional<Function> lastIr(Finding finding) {
        return finding.compiled()
                .map(loop -> loop.kernel().function())
                .or(() -> finding.scalar().map(JavaLoop::function));
    }

    /** A loop that was refused for its cost has costs and no final plan. */
    private static Optional<String> planAndCosts(Finding finding) {
        String plan =
                finding.report().verdict() instanceof Verdict.Vectorized
                        ? finding.last(Form.PLAN).orElse("")
                        : "";
        return finding.last(Form.COSTS).map(costs -> "; " + finding.place() + "\n" + plan + costs);
    }

    private void write(byte[] bytes) {
        if (output == null) {
            spec.commandLine().getOut().print(new String(bytes, UTF_8));
            return;
        }
        try {
            Files.write(output, bytes);
        } catch (IOException e) {
            throw Failure.of(output, "write", e);
        }
    }

    private static int reportOmissions(List<Finding> findings, PrintWriter err) {
        int status = Main.OK;
        for (Finding finding : findings) {
            Verdict verdict = finding.report().verdict();
            if (verdict instanceof Verdict.Scalar(var refusal)) {
                err.println(finding.place() + " stays scalar: " + finding.report().reason(refusal));
            } else if (verdict instanceof Verdict.Failed(Throwable bug)) {
                err.println(finding.place() + " met a bug in Lanewise: " + Report.describe(bug));
                status = Main.BUG;
            }
        }
        if (findings.isEmpty()) {
            err.println("lanewise: the input has no loop");
        }
        return status;
    }
}
