package dev.lanewise.driver.cli;

import static java.util.stream.Collectors.joining;

import dev.lanewise.driver.report.Format;
import dev.lanewise.driver.report.HtmlFormat;
import dev.lanewise.driver.report.JsonFormat;
import dev.lanewise.driver.report.TextFormat;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "explain",
        description = "Say for each loop what was done, or why not and what would help.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class ExplainCommand implements Runnable {
    enum FormatName {
        TEXT,
        JSON,
        HTML
    }

    enum Colour {
        AUTO,
        ALWAYS,
        NEVER
    }

    @Spec CommandSpec spec;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the default), json, or html for one self-contained page.")
    FormatName format = FormatName.TEXT;

    @Option(
            names = "--color",
            paramLabel = "WHEN",
            description =
                    "auto (the default: on a terminal, unless NO_COLOR is set), always or never.")
    Colour colour = Colour.AUTO;

    @Mixin OutputOption output = new OutputOption();

    @Mixin PipelineOptions pipeline = new PipelineOptions();

    @Override
    public void run() {
        Terminal terminal = Main.terminalOf(spec);
        output.requireApartFrom(pipeline.inputs);
        try (Examination examination = new Examination(pipeline, spec.commandLine().getErr())) {
            output.writeText(
                    out -> examination.run(format(terminal, out), output.progress(terminal)));
        }
    }

    private Format<?> format(Terminal terminal, Consumer<String> out) {
        String target = pipeline.target().name();
        boolean isColoured =
                switch (colour) {
                    case AUTO -> output.isStdout() && terminal.coloursOut();
                    case ALWAYS -> true;
                    case NEVER -> false;
                };
        return switch (format) {
            case TEXT -> new TextFormat(target, isColoured, out);
            case JSON -> new JsonFormat(target, out);
            case HTML -> new HtmlFormat(title(), target, out);
        };
    }

    private String title() {
        return pipeline.inputs.stream()
                .map(input -> String.valueOf(input.toAbsolutePath().normalize().getFileName()))
                .collect(joining(", "));
    }
}
