package dev.lanewise.jmh;

import static dev.lanewise.jmh.Sources.repeat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the agent adds to short programs, each in fresh JVMs: {@code scripts/bench --start-up}.
 * Arguments are the jars whose classes are loaded, in place of the benchmarks' libraries.
 */
public final class StartUp {
    private static final int RUNS = 7;
    private static final int LOADED_CLASSES = 10_000;
    private static final int MILLISECONDS_PER_TICK = 10;

    /** Given an argument, a program ends by printing the size of its live heap. */
    private static final String MAIN =
            """
            public class Main {
                public static void main(String[] arguments) throws Exception {
                    %s
                    if (arguments.length > 0) {
                        System.gc();
                        Runtime heap = Runtime.getRuntime();
                        System.out.print(heap.totalMemory() - heap.freeMemory());
                    }
                }
            }
            %s
            """;

    private static final String LOAD_CLASSES =
            """
            var names = java.nio.file.Files.readAllLines(java.nio.file.Path.of("classes"));
            for (String name : names) {
                try {
                    Class.forName(name, false, Main.class.getClassLoader());
                } catch (LinkageError optionalDependency) {
                }
            }
            """;

    private static final List<String> LOOP_BODIES =
            List.of(
                    "a[i] = b[i] * 3 + 1;",
                    "sum += a[i] * b[i];",
                    "c[i] = (byte) Math.min((c[i] & 255) + 40, 255);",
                    "if (b[i] > 7) a[i] = b[i];",
                    "sum = Math.max(sum, a[i]);",
                    "f[i] = f[i] * 0.5f + c[i];",
                    "if (c[i] == 32) break; sum++;",
                    "sum = 31 * sum + c[i];");

    private record Program(String name, String agentOptions, String source) {}

    private record Cost(double wallMillis, double cpuMillis) {}

    private StartUp() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<Path> jars =
                arguments.length == 0
                        ? Libraries.withDependencies()
                        : Stream.of(arguments).map(jar -> Path.of(jar).toAbsolutePath()).toList();
        List<String> classes = evenSample(List.copyOf(Libraries.classes(jars).keySet()));
        List<Program> programs =
                List.of(
                        new Program("an empty program", "", MAIN.formatted("", "")),
                        new Program("1,000 cold loops", "", loops(100, 10)),
                        new Program(
                                "loading " + classes.size() + " classes",
                                "",
                                MAIN.formatted(LOAD_CLASSES, "")),
                        new Program("one kernel", "=compile=eager", loops(1, 1)),
                        new Program("eight kernels", "=compile=eager", loops(1, 8)));
        System.out.printf("%-24s %17s %17s %13s%n", "", "wall ms", "CPU ms", "heap MB");
        for (Program program : programs) {
            try (Sources sources = Sources.compile(program.source)) {
                Files.write(sources.folder().resolve("classes"), classes);
                compare(program, jars, sources.folder());
            }
        }
    }

    private static List<String> evenSample(List<String> names) {
        int count = Math.min(names.size(), LOADED_CLASSES);
        return IntStream.range(0, count)
                .mapToObj(i -> names.get((int) ((long) i * names.size() / count)))
                .toList();
    }

    private static String method(int n) {
        return """
                static int loop%d(int[] a, int[] b, byte[] c, float[] f) {
                    int sum = 0;
                    for (int i = 0; i < a.length; i++) { %s }
                    return sum;
                }
                """
                .formatted(n, LOOP_BODIES.get(n % LOOP_BODIES.size()));
    }

    /** A program that runs each loop of each class once. */
    private static String loops(int classes, int loopsInEach) {
        String members =
                repeat(loopsInEach, n -> method(n))
                        + "static void run(int[] a, int[] b, byte[] c, float[] f) {"
                        + repeat(loopsInEach, n -> "loop" + n + "(a, b, c, f);")
                        + "}";
        return MAIN.formatted(
                "int[] a = new int[99], b = new int[99]; var c = new byte[99]; var f = new float[99];"
                        + repeat(classes, n -> "Loops" + n + ".run(a, b, c, f);"),
                repeat(classes, n -> "class Loops" + n + " {" + members + "}"));
    }

    private static void compare(Program program, List<Path> jars, Path folder)
            throws IOException, InterruptedException {
        List<String> plain = command(program, jars);
        List<String> withAgent = new ArrayList<>(plain);
        withAgent.add(
                1, "-javaagent:" + System.getProperty("lanewise.agent") + program.agentOptions);
        Cost before = measure(plain, folder);
        Cost after = measure(withAgent, folder);
        System.out.printf(
                Locale.ROOT,
                "%-24s %7.0f -> %6.0f %7.0f -> %6.0f %5.1f -> %4.1f%n",
                program.name,
                before.wallMillis,
                after.wallMillis,
                before.cpuMillis,
                after.cpuMillis,
                heapMegabytes(plain, folder),
                heapMegabytes(withAgent, folder));
    }

    private static List<String> command(Program program, List<Path> jars) {
        StringBuilder classPath = new StringBuilder(".");
        if (program.source.contains(LOAD_CLASSES)) {
            jars.forEach(jar -> classPath.append(':').append(jar));
        }
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return List.of(java, "--enable-native-access=ALL-UNNAMED", "-cp", "" + classPath, "Main");
    }

    /** The median wall time, and the mean CPU time of all threads. */
    private static Cost measure(List<String> command, Path folder)
            throws IOException, InterruptedException {
        List<Long> nanos = new ArrayList<>();
        long ticks = childTicks();
        for (int i = 0; i < RUNS; i++) {
            long start = System.nanoTime();
            Sources.run(command, folder);
            nanos.add(System.nanoTime() - start);
        }
        nanos.sort(Comparator.naturalOrder());
        double cpu = (childTicks() - ticks) * MILLISECONDS_PER_TICK / (double) RUNS;
        return new Cost(nanos.get(RUNS / 2) / 1e6, cpu);
    }

    private static double heapMegabytes(List<String> command, Path folder)
            throws IOException, InterruptedException {
        List<String> asking = Stream.concat(command.stream(), Stream.of("heap")).toList();
        return Long.parseLong(Sources.run(asking, folder)) / 1e6;
    }

    /** The user and system time of the children that have ended: fields 16 and 17 in proc(5). */
    private static long childTicks() throws IOException {
        String[] fields = Files.readString(Path.of("/proc/self/stat")).split(" ", -1);
        return Long.parseLong(fields[15]) + Long.parseLong(fields[16]);
    }
}
