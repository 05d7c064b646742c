package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.driver.input.Failure;
import dev.lanewise.driver.input.OutputFile;
import dev.lanewise.driver.input.Progress;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where the results of {@code explain} and {@code compile} go. */
final class OutputOption {
    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write to this file, not to stdout.")
    @Nullable Path file;

    boolean isStdout() {
        return file == null;
    }

    /** Results that arrive on the terminal show the progress themselves. */
    Progress progress(Terminal terminal) {
        return isStdout() && terminal.showsOut()
                ? Progress.hidden()
                : terminal.progress(spec.commandLine().getErr());
    }

    void requireApartFrom(List<Path> inputs) {
        if (file != null) {
            requireApart(file, inputs);
        }
    }

    static void requireApart(Path file, List<Path> inputs) {
        if (!Files.exists(file)) {
            return;
        }
        for (Path input : inputs) {
            try {
                if (Files.isSameFile(file, input)) {
                    throw Failure.of(file, "the output would replace an input");
                }
            } catch (IOException e) {
                throw Failure.of(input, "read", e);
            }
        }
    }

    /** Runs a writer, which hands its text to a consumer piece by piece. */
    void writeText(Consumer<Consumer<String>> writer) {
        if (file == null) {
            writer.accept(spec.commandLine().getOut()::print);
        } else {
            OutputFile.write(file, stream -> writer.accept(text -> write(text, stream)));
        }
    }

    private static void write(String text, OutputStream stream) {
        try {
            stream.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
