package dev.lanewise.driver.cli;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.driver.agent.ClassFilter;
import dev.lanewise.driver.input.Failure;
import dev.lanewise.driver.input.InOrder;
import dev.lanewise.driver.input.InputClass;
import dev.lanewise.driver.input.InputKind;
import dev.lanewise.driver.input.Program;
import dev.lanewise.driver.input.Progress;
import dev.lanewise.driver.input.SourceFinder;
import dev.lanewise.driver.report.Detail;
import dev.lanewise.driver.report.Finding;
import dev.lanewise.driver.report.Format;
import dev.lanewise.driver.report.History;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.transforms.Options;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Takes all the loops of a command's inputs through the compiler, and hands them to a format. */
final class Examination implements AutoCloseable {
    private record Rendered<E>(E entry, String trace) {}

    private final PipelineOptions options;
    private final PrintWriter err;
    private final Target target;
    private final List<IrFile> irFiles = new ArrayList<>();
    private final Program program;
    private int loops;

    Examination(PipelineOptions options, PrintWriter err) {
        this.options = options;
        this.err = err;
        target = options.target();
        List<Path> others = new ArrayList<>();
        for (Path input : options.inputs) {
            if (InputKind.of(input) == InputKind.LLVM_IR) {
                irFiles.add(new IrFile(input));
            } else {
                others.add(input);
            }
        }
        if (options.isForHost()) {
            irFiles.forEach(file -> file.requireArchitectureOf(target));
        }
        program = Program.read(others, Program.parsePath(options.classes.classPath));
    }

    List<IrFile> irFiles() {
        return irFiles;
    }

    WholeMethods wholeMethods() {
        return new WholeMethods(chosenClasses(), program.linkage(), options, err);
    }

    /** Examines classes in parallel. Loops are written by class name, then as in the class. */
    <E> void run(Format<E> format, Progress progress) {
        Set<Detail> wanted = options.trace ? EnumSet.allOf(Detail.class) : format.details();
        Consumer<Rendered<E>> writer =
                rendered -> {
                    err.append(rendered.trace).flush();
                    format.write(rendered.entry);
                    loops++;
                };
        try (SourceFinder sources = new SourceFinder(sourcePath(wanted))) {
            InOrder.forEach(
                    chosenClasses(),
                    input -> {
                        List<Rendered<E>> entries = new ArrayList<>();
                        examiner(input, sources, wanted)
                                .examine(
                                        options::takesMethod,
                                        it -> entries.add(render(it, format)));
                        return entries;
                    },
                    entries -> entries.forEach(writer),
                    progress);
        }
        for (IrFile file : irFiles) {
            file.vectorize(
                    target,
                    options.optionsFor(file.name()),
                    options::takesMethod,
                    wanted,
                    finding -> writer.accept(render(finding, format)));
        }
        if (loops == 0 && options.method != null) {
            throw new Failure("no method named " + options.method + " has a loop");
        }
        format.finish();
    }

    private List<InputClass> chosenClasses() {
        ClassFilter filter = options.classes.filter();
        List<InputClass> classes =
                program.classes().stream().filter(c -> filter.accepts(c.file().name())).toList();
        if (classes.isEmpty() && irFiles.isEmpty()) {
            throw new Failure(
                    "every class is left out, by --include, by --exclude or as cryptographic code");
        }
        return classes;
    }

    private List<Path> sourcePath(Set<Detail> wanted) {
        List<Path> path = new ArrayList<>(Program.parsePath(options.sourcePath));
        path.addAll(program.searchPath());
        return wanted.contains(Detail.SOURCE) ? path : List.of();
    }

    private Examiner examiner(InputClass input, SourceFinder sources, Set<Detail> wanted) {
        Options settings = options.optionsFor(input.file().name());
        return new Examiner(
                program.linkage(),
                input,
                sources,
                (loop, trace) -> new LoopCompiler(target, settings, trace).compile(loop),
                wanted);
    }

    private <E> Rendered<E> render(Finding finding, Format<E> format) {
        return new Rendered<>(format.render(finding), options.trace ? traceOf(finding) : "");
    }

    private static String traceOf(Finding finding) {
        StringWriter text = new StringWriter();
        PrintWriter trace = new PrintWriter(text);
        String heading = "=== " + finding.place() + " after ";
        for (History.Stage stage : finding.history().stages()) {
            trace.println(heading + stage.name() + "\n" + stage.text());
        }
        finding.code().ifPresent(it -> trace.println(heading + "the back end\n" + it.assembly()));
        if (finding.report().verdict() instanceof Verdict.Failed(Throwable bug)) {
            trace.println(heading + "an internal error");
            bug.printStackTrace(trace);
        }
        return text.toString();
    }

    @Override
    public void close() {
        program.close();
    }
}
