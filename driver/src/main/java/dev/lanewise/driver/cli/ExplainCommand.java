package dev.lanewise.driver.cli;

import dev.lanewise.driver.report.Report;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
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
    enum Format {
        TEXT,
        JSON
    }

    @Spec CommandSpec spec;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    Format format = Format.TEXT;

    @Mixin PipelineOptions pipeline = new PipelineOptions();

    @Override
    public void run() {
        CommandLine line = spec.commandLine();
        String target = pipeline.target().name();
        try (Program program = pipeline.readInputs()) {
            List<Finding> findings =
                    pipeline.examine(program, Set.of(), /* keepsCode= */ false, line.getErr());
            String text =
                    switch (format) {
                        case TEXT -> Explanation.of(findings, program::sourceLines, target);
                        case JSON ->
                                new Report(target, findings.stream().map(Finding::report).toList())
                                        .toJson();
                    };
            line.getOut().print(text);
        }
    }
}
