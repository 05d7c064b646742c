package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.runtime.UnsupportedHostException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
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
            TargetsCommand.class
        })
public final class Main implements Callable<Integer> {
    static final int OK = 0;
    static final int BAD_INPUT = 1;
    static final int BAD_USAGE = 2;

    /** The status for an internal error, by the convention of {@code sysexits.h}. */
    static final int BUG = 70;

    @Spec CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    public static void main(String[] arguments) {
        PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        System.exit(execute(out, new PrintWriter(System.err, true, UTF_8), arguments));
    }

    static int execute(PrintWriter out, PrintWriter err, String... arguments) {
        CommandLine line =
                new CommandLine(new Main())
                        .setOut(out)
                        .setErr(err)
                        .setExpandAtFiles(false)
                        .setPosixClusteredShortOptionsAllowed(false)
                        .setCaseInsensitiveEnumValuesAllowed(true)
                        .setParameterExceptionHandler((problem, _) -> badUsage(problem, err))
                        .setExecutionExceptionHandler((problem, _, _) -> failed(problem, err));
        Converters.register(line);
        RunCommand.passThrough(Objects.requireNonNull(line.getSubcommands().get("run")));
        int status = line.execute(arguments);
        return out.checkError() ? failed(new Failure("cannot write to stdout"), err) : status;
    }

    /** With no command, shows which there are. */
    @Override
    public Integer call() {
        spec.commandLine().usage(spec.commandLine().getErr());
        return BAD_USAGE;
    }

    private static int badUsage(ParameterException problem, PrintWriter err) {
        err.println("lanewise: " + problem.getMessage());
        if (!UnmatchedArgumentException.printSuggestions(problem, err)) {
            err.println(
                    "See `"
                            + problem.getCommandLine().getCommandSpec().qualifiedName()
                            + " --help`.");
        }
        return BAD_USAGE;
    }

    private static int failed(Exception problem, PrintWriter err) {
        if (problem instanceof Failure || problem instanceof UnsupportedHostException) {
            err.println("lanewise: " + problem.getMessage());
            return BAD_INPUT;
        }
        err.print("lanewise: internal error: ");
        problem.printStackTrace(err);
        return BUG;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Lanewise " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
