package dev.lanewise.driver.loops;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.lanewise.driver.loops.RandomLoop.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a seed's random loops, each on one instruction set, for {@code scripts/campaign}. They run
 * in a {@link CampaignWorker}, which is replaced if it dies or hangs. A journal has a line for each
 * program that has ended, so a campaign can be stopped at any time and carries on from there.
 */
final class Campaign {
    /** How a program ends. */
    enum Ending {
        /** It agrees with plain Java, and a kernel advanced one of its loops. */
        VECTOR,
        /** It agrees, but no kernel did. */
        SCALAR,
        /** This machine lacks its engine. */
        SKIPPED,
        /** It differs, touches a guard page, or shows an error in the compiler. */
        FAILED,
        /** It took the worker down, or hung. */
        CRASHED
    }

    private static final Set<Ending> FAULTS = Set.of(Ending.FAILED, Ending.CRASHED);

    /** The CPU time, which load does not stretch, after which a program counts as hanging. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** The statuses of a JVM that someone has stopped, with SIGINT or SIGTERM. */
    private static final Set<Integer> INTERRUPTED = Set.of(130, 143);

    private static final Duration POLL = Duration.ofMillis(500);

    private final Path folder;
    private final long seed;
    private final List<String> worker;
    private final Path journal;
    private final List<Ending> endings = new ArrayList<>();

    /** The worker is a command to which its arguments are added. */
    Campaign(Path folder, long seed, List<String> worker) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.seed = seed;
        this.worker = worker;
        journal = folder.resolve("journal");
        if (Files.exists(journal)) {
            Files.readAllLines(journal).forEach(line -> endings.add(Ending.valueOf(line)));
        }
    }

    /** Takes the folder of all campaigns, the seed and the number of programs. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Path folder = Path.of(args[0], "seed" + args[1]);
        Campaign campaign = new Campaign(folder, Long.parseLong(args[1]), workerCommand());
        campaign.runUpTo(Integer.parseInt(args[2]));
        System.out.print(campaign.summary());
        System.exit(campaign.endings.stream().anyMatch(FAULTS::contains) ? 1 : 0);
    }

    /** A JVM like this one. */
    static List<String> workerCommand() {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(
                List.of(
                        // C2's own vectorizer has bugs, and plain Java is the oracle.
                        "-XX:-UseSuperWord",
                        "-XX:+DisplayVMOutputToStderr",
                        "-XX:+ErrorFileToStderr",
                        "-XX:-CreateCoredumpOnCrash",
                        "-Xlog:disable",
                        "-cp",
                        System.getProperty("java.class.path"),
                        CampaignWorker.class.getName()));
        return command;
    }

    static Path fileOf(Path folder, RandomLoop loop) {
        return folder.resolve(loop.name() + ".java");
    }

    void runUpTo(int programs) throws IOException, InterruptedException {
        Path log = folder.resolve("worker.log");
        while (endings.size() < programs) {
            List<String> command = new ArrayList<>(worker);
            Stream.of(folder, seed, endings.size(), programs)
                    .forEach(it -> command.add(it.toString()));
            Process process = new ProcessBuilder(command).redirectError(log.toFile()).start();
            boolean hung = follow(process);
            if (INTERRUPTED.contains(process.waitFor())) {
                return;
            }
            if (endings.size() < programs) {
                RandomLoop loop = RandomLoop.generate(seed, endings.size());
                String how = hung ? "hung" : "died with status " + process.waitFor();
                Path kept = Files.move(log, folder.resolve(loop.name() + ".log"));
                String complaint =
                        "The JVM %s on %s: see %s"
                                .formatted(
                                        how,
                                        InstructionSet.engineOf(endings.size()).name(),
                                        kept.getFileName());
                Files.writeString(
                        fileOf(folder, loop),
                        new Failure(loop, new AssertionError(complaint)).asFile());
                record(Ending.CRASHED);
            }
        }
    }

    /** Records what a worker reports until it ends, and says whether it had to be stopped. */
    private boolean follow(Process process) throws IOException, InterruptedException {
        try (BufferedReader reports = process.inputReader()) {
            Duration atLastReport = Duration.ZERO;
            while (true) {
                boolean hasEnded = process.waitFor(POLL);
                Duration used = cpuTimeOf(process.toHandle());
                if (reports.ready()) {
                    atLastReport = used;
                }
                // A JVM that crashes may start its report on the standard output.
                while (reports.ready()
                        && reports.readLine() instanceof String line
                        && line.matches("[A-Z]+")) {
                    record(Ending.valueOf(line));
                }
                if (hasEnded) {
                    return false;
                }
                if (used.minus(atLastReport).compareTo(PATIENCE) > 0) {
                    process.descendants().forEach(ProcessHandle::destroyForcibly);
                    process.destroyForcibly();
                    return true;
                }
            }
        }
    }

    private static Duration cpuTimeOf(ProcessHandle process) {
        return Stream.concat(Stream.of(process), process.children())
                .flatMap(each -> each.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    private void record(Ending ending) throws IOException {
        if (FAULTS.contains(ending)) {
            System.err.println(
                    ending + ": " + fileOf(folder, RandomLoop.generate(seed, endings.size())));
        }
        Files.writeString(journal, ending + "\n", CREATE, APPEND);
        endings.add(ending);
    }

    /** A table of how the programs of each instruction set have ended. */
    String summary() {
        StringBuilder table = new StringBuilder("%-8s".formatted(""));
        for (Ending ending : Ending.values()) {
            table.append("%9s".formatted(ending.name().toLowerCase(Locale.ROOT)));
        }
        for (InstructionSet set : InstructionSet.values()) {
            table.append(row(set.title, Set.of(set)));
        }
        return table + row("all", Set.of(InstructionSet.values())) + "\n";
    }

    private String row(String title, Set<InstructionSet> sets) {
        int[] counts = new int[Ending.values().length];
        IntStream.range(0, endings.size())
                .filter(program -> sets.contains(InstructionSet.of(program)))
                .forEach(
                        program ->
                                counts[List.of(Ending.values()).indexOf(endings.get(program))]++);
        return Arrays.stream(counts)
                .mapToObj("%9d"::formatted)
                .reduce("\n%-8s".formatted(title), String::concat);
    }
}
