package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.core.text.Printable;
import dev.lanewise.driver.input.Failure;
import dev.lanewise.runtime.UnsupportedHostException;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line. Results go to stdout and everything else to stderr. */
@Command(
        name = "lanewise",
        description = "Turns the loops of Java programs into vector code.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Main.Version.class,
        subcommands = {
            DemoCommand.class,
            RunCommand.class,
            ExplainCommand.class,
            CompileCommand.class,
            OptimizeCommand.class,
            TargetsCommand.class
        })
public final class Main implements Callable<Integer> {
    static final int OK = 0;
    static final int BAD_INPUT = 1;
    static final int BAD_USAGE = 2;

    /** The status for an internal error, by the convention of {@code sysexits.h}. */
    static final int BUG = 70;

    /** What a shell reports for a program that {@code SIGPIPE} ended. */
    static final int CLOSED_PIPE = 141;

    @Spec CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private final Supplier<Terminal> terminal;

    Main(Supplier<Terminal> terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] arguments) {
        PrintWriter out = new PrintWriter(new StandardOutput(), false, UTF_8);
        PrintWriter err = new PrintWriter(System.err, true, UTF_8);
        System.exit(execute(out, err, Terminal::ofProcess, arguments));
    }

    static int execute(
            PrintWriter out, PrintWriter err, Supplier<Terminal> terminal, String... arguments) {
        CommandLine line =
                new CommandLine(new Main(terminal))
                        .setOut(out)
                        .setErr(err)
                        .setExpandAtFiles(false)
                        .setPosixClusteredShortOptionsAllowed(false)
                        .setCaseInsensitiveEnumValuesAllowed(true);
        Converters.register(line);
        RunCommand.passThrough(Objects.requireNonNull(line.getSubcommands().get("run")));
        try {
            ParseResult command = line.parseArgs(arguments);
            int status = new CommandLine.RunLast().execute(command);
            out.flush();
            return status;
        } catch (ParameterException problem) {
            return badUsage(problem, err);
        } catch (ExecutionException wrapper) {
            return failed(Objects.requireNonNullElse(wrapper.getCause(), wrapper), err);
        } catch (RuntimeException | OutOfMemoryError problem) {
            return failed(problem, err);
        }
    }

    static Terminal terminalOf(CommandSpec command) {
        return ((Main) command.root().userObject()).terminal.get();
    }

    /** With no command, shows which there are. */
    @Override
    public Integer call() {
        spec.commandLine().usage(spec.commandLine().getErr());
        return BAD_USAGE;
    }

    private static int badUsage(ParameterException problem, PrintWriter err) {
        complain(problem.getMessage(), err);
        if (!UnmatchedArgumentException.printSuggestions(problem, err)) {
            err.println(
                    "See `"
                            + problem.getCommandLine().getCommandSpec().qualifiedName()
                            + " --help`.");
        }
        return BAD_USAGE;
    }

    private static int failed(Throwable problem, PrintWriter err) {
        return switch (problem) {
            case StandardOutput.ClosedPipe _ -> CLOSED_PIPE;
            case Failure _, UnsupportedHostException _ -> badInput(problem.getMessage(), err);
            case InvalidPathException e -> badInput(e.getInput() + ": " + e.getReason(), err);
            case OutOfMemoryError _ ->
                    badInput(
                            "the input does not fit in the heap; raise it with JDK_JAVA_OPTIONS=-Xmx...",
                            err);
            default -> {
                err.print("lanewise: internal error: ");
                problem.printStackTrace(err);
                yield BUG;
            }
        };
    }

    private static int badInput(@Nullable String message, PrintWriter err) {
        complain(message, err);
        return BAD_INPUT;
    }

    private static void complain(@Nullable String message, PrintWriter err) {
        err.println("lanewise: " + Printable.of(String.valueOf(message)));
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Lanewise " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
