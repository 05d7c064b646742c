package dev.lanewise.jmh;

import dev.lanewise.jmh.Measurements.Measured;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.VerboseMode;
import workload.Kernels;
import workload.Way;
import workload.Workload;

/**
 * The entry point of {@code scripts/bench}. It runs the compiler's benchmarks once, and each {@link
 * Workload} in several {@link Way}s. The status is 1 if any two outputs differ.
 */
public final class Benchmarks {
    private static final String WORKLOADS = Workload.class.getPackageName();

    /** Separated by commas. If empty: all ways for {@link Kernels}, and else C2 and the agent. */
    private static final String NAMED_WAYS = System.getProperty("lanewise.ways", "");

    private Benchmarks() {}

    public static void main(String[] arguments) throws Exception {
        CommandLineOptions options;
        Set<Way> ways = EnumSet.noneOf(Way.class);
        try {
            options = new CommandLineOptions(arguments);
            ways.addAll(
                    NAMED_WAYS.isEmpty()
                            ? List.of(Way.values())
                            : Stream.of(NAMED_WAYS.split(",")).map(Way::named).toList());
        } catch (CommandLineOptionException | IllegalArgumentException e) {
            System.err.println("bench: " + e.getMessage());
            System.exit(2);
            return;
        }
        if (options.shouldHelp()) {
            options.showHelp();
        } else if (options.shouldList()) {
            new Runner(options).list();
        } else {
            System.exit(runAll(options, ways, List.of(arguments)));
        }
    }

    private static int runAll(Options selection, Set<Way> ways, List<String> arguments)
            throws Exception {
        List<RunResult> results =
                new ArrayList<>(CompilerGoals.measure(selection, "^" + WORKLOADS));
        List<Measured> measured = measure(workloadsIn(selection), ways, arguments);
        measured.forEach(it -> results.add(it.result()));
        if (results.isEmpty()) {
            System.err.println("bench: no benchmark matches " + selection.getIncludes());
            return 2;
        }
        writeResults(selection, results);
        Comparison comparison = new Comparison(measured);
        if (!measured.isEmpty()) {
            comparison.print();
        }
        return comparison.hasIdenticalOutputs() ? 0 : 1;
    }

    /** The classes of the selected workloads. */
    private static List<String> workloadsIn(Options selection) {
        return BenchmarkList.defaultList()
                .find(
                        OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT),
                        selection.getIncludes(),
                        selection.getExcludes())
                .stream()
                .map(BenchmarkListEntry::getUserClassQName)
                .filter(name -> name.startsWith(WORKLOADS))
                .distinct()
                .toList();
    }

    private static List<Measured> measure(
            List<String> workloads, Set<Way> ways, List<String> arguments) throws Exception {
        boolean hasKernels = workloads.contains(Kernels.class.getName());
        boolean hasOthers = workloads.size() > (hasKernels ? 1 : 0);
        List<Measured> measured = new ArrayList<>();
        Path folder = Files.createTempDirectory("bench");
        try {
            for (Way way : ways) {
                boolean takesOthers =
                        hasOthers
                                && (way == Way.C2
                                        || way == Way.AGENT
                                        || (way == Way.JAR && !NAMED_WAYS.isEmpty()));
                if (way == Way.CLANG && hasKernels && Preparations.clang().isEmpty()) {
                    System.err.println("bench: clang is not installed, so its code is left out");
                } else if (hasKernels || takesOthers) {
                    List<String> chosen = new ArrayList<>(arguments);
                    chosen.addAll(takesOthers ? List.of() : List.of("-e", Way.allBut(".*")));
                    List<String> jvmOptions = new Preparations(folder, takesOthers).jvmOptions(way);
                    measured.addAll(
                            Measurements.take(
                                    way,
                                    jvmOptions,
                                    chosen,
                                    Files.createDirectory(folder.resolve(way.toString()))));
                }
            }
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.toList().reversed()) {
                    Files.delete(file);
                }
            }
        }
        return measured;
    }

    /**
     * Each JVM has written only its own results to the file that {@code -rf} or {@code -rff} asks
     * for.
     */
    private static void writeResults(Options options, List<RunResult> results) {
        if (options.getResult().hasValue() || options.getResultFormat().hasValue()) {
            ResultFormatType format = options.getResultFormat().orElse(Defaults.RESULT_FORMAT);
            String usual =
                    Defaults.RESULT_FILE_PREFIX + "." + format.toString().toLowerCase(Locale.ROOT);
            ResultFormatFactory.getInstance(format, options.getResult().orElse(usual))
                    .writeOut(results);
        }
    }
}
