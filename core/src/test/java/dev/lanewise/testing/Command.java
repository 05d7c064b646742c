package dev.lanewise.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A process that a test runs to its end, with its output captured. */
public final class Command {
    /** Only a process that hangs gets this far, even under an emulator. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** How a process ended, and what it wrote. */
    public record Result(int status, String out, String err) {
        /** The standard output. The test fails unless the status is zero. */
        public String successfulOut() {
            assertEquals(0, status, () -> err + out);
            return out;
        }
    }

    private final ProcessBuilder builder;
    private String input = "";
    private Duration patience = PATIENCE;

    private Command(Path program) {
        builder = new ProcessBuilder(program.toString());
    }

    public static Command of(Path program, String... arguments) {
        return new Command(program).with(arguments);
    }

    /** A run of the JVM that runs the tests. */
    public static Command java(String... arguments) {
        return of(Path.of(System.getProperty("java.home"), "bin", "java"), arguments);
    }

    public Command with(String... arguments) {
        return with(List.of(arguments));
    }

    public Command with(List<String> arguments) {
        builder.command().addAll(arguments);
        return this;
    }

    public Command input(String text) {
        input = text;
        return this;
    }

    public Command environment(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    /** For a process that runs whole suites. */
    public Command patient() {
        patience = Duration.ofHours(1);
        return this;
    }

    public Command in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    /** The streams go through files, so that no pipe can fill up. */
    public Result run() {
        try (Scratch in = new Scratch();
                Scratch out = new Scratch();
                Scratch err = new Scratch()) {
            Files.writeString(in.file, input);
            Process process =
                    builder.redirectInput(in.file.toFile())
                            .redirectOutput(out.file.toFile())
                            .redirectError(err.file.toFile())
                            .start();
            if (!process.waitFor(patience)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                fail(builder.command() + " hangs:\n" + err.text());
            }
            return new Result(process.exitValue(), out.text(), err.text());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while running " + builder.command(), e);
        }
    }

    private record Scratch(Path file) implements AutoCloseable {
        Scratch() throws IOException {
            this(Files.createTempFile("lanewise", ".txt"));
        }

        String text() throws IOException {
            return new String(Files.readAllBytes(file), UTF_8);
        }

        @Override
        public void close() throws IOException {
            Files.delete(file);
        }
    }
}
