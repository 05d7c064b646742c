package dev.lanewise.driver.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Start java with the agent.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class RunCommand implements Runnable {
    private final List<String> agentOptions = new ArrayList<>();

    @Parameters(
            paramLabel = "JAVA_ARGUMENT",
            arity = "1..*",
            description = "What you would pass to java, such as -jar app.jar.")
    List<String> javaArguments = new ArrayList<>();

    /** Leaves everything from the first argument that is not an option of ours to {@code java}. */
    static void passThrough(CommandLine run) {
        run.setUnmatchedOptionsArePositionalParams(true).setStopAtPositional(true);
    }

    @Option(
            names = "--agent",
            paramLabel = "OPTIONS",
            description = "The agent's options, such as compile=eager,report=loops.json.")
    void agent(String options) {
        agentOptions.add(options);
    }

    @Option(names = "--target", paramLabel = "TARGET", description = "Short for --agent target=.")
    void target(String target) {
        agent("target=" + target);
    }

    @Option(
            names = "--include",
            paramLabel = "PATTERNS",
            description = "Short for --agent include=.")
    void include(String patterns) {
        agent("include=" + patterns);
    }

    @Option(
            names = "--exclude",
            paramLabel = "PATTERNS",
            description = "Short for --agent exclude=.")
    void exclude(String patterns) {
        agent("exclude=" + patterns);
    }

    @Option(
            names = "--reassociate",
            paramLabel = "PATTERNS",
            arity = "0..1",
            preprocessor = ClassOptions.EverywhereUnlessAttached.class,
            description = "Short for --agent reassociate=; with no patterns, for all classes.")
    void reassociate(String patterns) {
        agent("reassociate=" + patterns);
    }

    @Override
    public void run() {
        Jvm.become(Jvm.withAgent(agentOptions, javaArguments));
    }
}
