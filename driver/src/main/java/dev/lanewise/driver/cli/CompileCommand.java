package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.api.CHeader;
import dev.lanewise.codegen.MachineCode;
import dev.lanewise.codegen.object.ObjectFile;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.text.IrPrinter;
import dev.lanewise.driver.input.OutputFile;
import dev.lanewise.driver.input.Progress;
import dev.lanewise.driver.report.Detail;
import dev.lanewise.driver.report.Finding;
import dev.lanewise.driver.report.History;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.transforms.Trace.Form;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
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

    @Mixin OutputOption output = new OutputOption();

    @Option(
            names = "--header",
            paramLabel = "FILE",
            description =
                    "With obj: write a C header too, and compile static methods whole for it.")
    @Nullable Path header;

    @Mixin PipelineOptions pipeline = new PipelineOptions();

    private int status = Main.OK;

    @Override
    public Integer call() {
        Path file = output.file;
        if (emit == Emit.OBJ && file == null) {
            throw new ParameterException(
                    spec.commandLine(), "--emit obj needs a file to write; add -o FILE");
        }
        output.requireApartFrom(pipeline.inputs);
        try (Examination examination = new Examination(pipeline, spec.commandLine().getErr())) {
            if (header != null) {
                writeLibrary(examination, header);
            } else if (emit == Emit.OBJ && file != null) {
                OutputFile.write(file, stream -> stream.write(object(examination).elf()));
            } else {
                output.writeText(out -> writeText(examination, out));
            }
        }
        return status;
    }

    private void writeLibrary(Examination examination, Path headerFile) {
        Path file = output.file;
        if (emit != Emit.OBJ
                || file == null
                || file.toAbsolutePath()
                        .normalize()
                        .equals(headerFile.toAbsolutePath().normalize())) {
            throw new ParameterException(
                    spec.commandLine(), "--header goes with --emit obj, and -o with another file");
        }
        OutputOption.requireApart(headerFile, pipeline.inputs);
        String text;
        ObjectFile object;
        if (examination.irFiles().isEmpty()) {
            WholeMethods methods = examination.wholeMethods();
            text = methods.header();
            object = methods.object();
        } else {
            text = CHeader.of(examination.irFiles().getFirst().module());
            object = object(examination);
        }
        OutputFile.write(file, stream -> stream.write(object.elf()));
        OutputFile.write(headerFile, stream -> stream.write(text.getBytes(UTF_8)));
    }

    private void writeText(Examination examination, Consumer<String> out) {
        boolean isModule = !examination.irFiles().isEmpty();
        Consumer<String> paragraphs = new Paragraphs(out);
        switch (emit) {
            case IR ->
                    out.accept(isModule ? IrPrinter.print(module(examination)) : ir(examination));
            case VPLAN ->
                    each(
                            examination,
                            Set.of(Detail.PLANS, Detail.COST_TABLE),
                            CompileCommand::planAndCosts,
                            paragraphs);
            case DOT ->
                    each(
                            examination,
                            Set.of(Detail.GRAPHVIZ),
                            it -> it.history().last(Form.DOT),
                            paragraphs);
            case ASM, OBJ -> {
                if (isModule) {
                    out.accept(object(examination).assembly());
                } else {
                    each(
                            examination,
                            Set.of(),
                            it -> it.code().map(MachineCode::assembly),
                            paragraphs);
                }
            }
        }
    }

    private String ir(Examination examination) {
        List<Function> functions = new ArrayList<>();
        each(examination, Set.of(), Finding::ir, functions::add);
        return IrPrinter.print(functions);
    }

    private ObjectFile object(Examination examination) {
        if (!examination.irFiles().isEmpty()) {
            return vectorized(examination).generate(pipeline);
        }
        List<ObjectFile.Code> kernels = new ArrayList<>();
        each(examination, Set.of(), CompileCommand::kernel, kernels::add);
        return new ObjectFile(pipeline.target().backend(), kernels, List.of(), List.of());
    }

    private IrModule module(Examination examination) {
        return vectorized(examination).module();
    }

    private IrFile vectorized(Examination examination) {
        if (pipeline.inputs.size() > 1) {
            throw new ParameterException(
                    spec.commandLine(), "a .ll file is compiled alone; give one input");
        }
        each(examination, Set.of(), _ -> Optional.empty(), _ -> {});
        return examination.irFiles().getFirst();
    }

    private <P> void each(
            Examination examination,
            Set<Detail> details,
            Products.Maker<P> maker,
            Consumer<P> sink) {
        Products<P> products = new Products<>(details, maker, sink, spec.commandLine().getErr());
        // The lines about scalar loops go to stderr, and so would a display of progress.
        examination.run(products, Progress.hidden());
        status = products.metBug() ? Main.BUG : Main.OK;
    }

    private static Optional<ObjectFile.Code> kernel(Finding finding) {
        return finding.code()
                .map(
                        code ->
                                new ObjectFile.Code(
                                        Symbol.external(finding.ir().orElseThrow().name()), code));
    }

    /** A loop that was refused for its cost has costs and no final plan. */
    private static Optional<String> planAndCosts(Finding finding) {
        History history = finding.history();
        String plan =
                finding.report().verdict() instanceof Verdict.Vectorized
                        ? history.last(Form.PLAN).orElse("")
                        : "";
        return history.last(Form.COSTS).map(costs -> "; " + finding.place() + "\n" + plan + costs);
    }

    /** Puts an empty line between texts. */
    private static final class Paragraphs implements Consumer<String> {
        private final Consumer<String> out;
        private String separator = "";

        Paragraphs(Consumer<String> out) {
            this.out = out;
        }

        @Override
        public void accept(String text) {
            out.accept(separator + text);
            separator = "\n";
        }
    }
}
