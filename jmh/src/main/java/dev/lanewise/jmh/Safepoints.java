package dev.lanewise.jmh;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The time to safepoint beside kernels that stream over 1 GB, as the JVM's own log has it: {@code
 * scripts/bench --safepoints}.
 */
public final class Safepoints {
    private static final List<String> COLLECTORS =
            List.of("G1", "Z", "Shenandoah", "Parallel", "Serial");

    private static final Pattern THREAD_DUMP =
            Pattern.compile("\"ThreadDump\".*Reaching safepoint: (\\d+) ns");

    /** Small arrays first get every caller compiled by C2, which is what drops polls. */
    private static final String MAIN =
            """
            public class Main {
                static volatile int passes;
                static long sink;
                static void clamp(int[] a) {
                    for (int i = 0; i < a.length; i++) if (a[i] < 9) a[i] = i;
                }
                static long sum(int[] a) {
                    long sum = 0;
                    for (int x : a) if (x > 9) sum += x;
                    return sum;
                }
                static void both(int[] a) {
                    clamp(a);
                    sink += sum(a);
                }
                public static void main(String[] arguments) throws Exception {
                    int[] small = new int[4096];
                    for (int i = 0; i < 30_000; i++) both(small);
                    int[] large = new int[1 << 28];
                    Thread.ofPlatform().daemon().start(() -> { for (; ; passes++) both(large); });
                    while (passes == 0) Thread.sleep(10);
                    for (int i = 0; i < 101; i++) {
                        Thread.sleep(4);
                        Thread.getAllStackTraces();
                    }
                }
            }
            """;

    private Safepoints() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        System.out.printf("%-12s %-8s %10s %10s%n", "", "headers", "median ms", "worst ms");
        try (Sources sources = Sources.compile(MAIN)) {
            for (String collector : arguments.length == 0 ? COLLECTORS : List.of(arguments)) {
                measure(sources, collector, false);
                measure(sources, collector, true);
            }
        }
    }

    private static void measure(Sources sources, String collector, boolean isCompact)
            throws IOException, InterruptedException {
        String log =
                sources.runWithAgent(
                        "compile=eager,report=report.json",
                        "-XX:+Use" + collector + "GC",
                        "-XX:" + (isCompact ? "+" : "-") + "UseCompactObjectHeaders",
                        "-Xmx2g",
                        "-Xlog:safepoint");
        String report = Files.readString(sources.folder().resolve("report.json"));
        if (report.lines().filter(line -> line.contains("\"vectorized\"")).count() != 2) {
            throw new IllegalStateException("both loops need kernels:\n" + report);
        }
        double[] millis =
                THREAD_DUMP
                        .matcher(log)
                        .results()
                        .mapToDouble(found -> Long.parseLong(found.group(1)) / 1e6)
                        .sorted()
                        .toArray();
        System.out.printf(
                Locale.ROOT,
                "%-12s %-8s %10.3f %10.3f%n",
                collector,
                isCompact ? "compact" : "plain",
                millis[millis.length / 2],
                millis[millis.length - 1]);
    }
}
