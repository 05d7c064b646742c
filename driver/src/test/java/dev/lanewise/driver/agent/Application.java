package dev.lanewise.driver.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.testing.Command;
import dev.lanewise.testing.JavaSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A program in the package {@code app}, on disk, for a JVM of its own with the packaged agent. */
record Application(Path folder) {
    static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
    static final String FORCED = "compile=eager,force=true";

    /** What {@code Loops.get()} gives: the sum of {@code 4 * i} below 10,000. */
    static final String RESULT = "199980000";

    private static final Path AGENT = Path.of("target", "lanewise.jar").toAbsolutePath();

    private static final String LOOPS =
            """
            package app;
            import module java.base;
            class Loops {
                static void add(int[] a, int[] b) {
                    for (int i = 0; i < a.length; i++) a[i] += b[i] * 3;
                }
                static long sum(int[] a) {
                    long sum = 0;
                    for (int x : a) sum += x;
                    return sum;
                }
                static long get() {
                    int[] a = IntStream.range(0, 10_000).toArray();
                    add(a, a.clone());
                    return sum(a);
                }
            }
            """;

    /** Compiles {@code Loops}, a class {@code Main} with the given body, and further classes. */
    static Application build(Path folder, String main, String others) throws IOException {
        Application application = new Application(folder);
        String source =
                "%s class Main { static void main() throws Exception { %s } } %s"
                        .formatted(LOOPS, main, others);
        Files.createDirectories(application.classes().resolve("app"));
        for (Map.Entry<String, byte[]> type :
                JavaSource.compile(source, "-classpath", AGENT.toString()).entrySet()) {
            String file = type.getKey().replace('.', '/') + ".class";
            Files.write(application.classes().resolve(file), type.getValue());
        }
        return application;
    }

    static Application printingResult(Path folder) throws IOException {
        return build(folder, "IO.print(Loops.get());", "");
    }

    /** A JVM for a short program, in which the JIT compiler and the collector do not matter. */
    static Command quickJava(String... arguments) {
        return Command.java("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC").with(arguments);
    }

    static void assertOneLine(Command.Result result, String text) {
        assertEquals(1, result.err().lines().count(), result.err());
        assertTrue(result.err().contains(text), result.err());
    }

    Path classes() {
        return folder.resolve("classes");
    }

    String agent(String options) {
        return "-javaagent:%s=report=%s,%s"
                .formatted(AGENT, folder.resolve("report.json"), options);
    }

    /** Completes a command that starts a JVM, and runs it. */
    Command.Result run(Command java, String options, String... laterFlags) {
        return java.with(NATIVE_ACCESS, agent(options))
                .with(laterFlags)
                .with("-cp", classes().toString(), "app.Main")
                .run();
    }

    String report() throws IOException {
        String report = Files.readString(folder.resolve("report.json"));
        assertFalse(report.contains("\"error\""), report);
        return report;
    }

    long nativeCalls(String method) throws IOException {
        String line = "\"method\": \"" + method + "\".*\"nativeCalls\": (\\d+)";
        Matcher found = Pattern.compile(line).matcher(report());
        assertTrue(found.find(), report());
        return Long.parseLong(found.group(1));
    }

    void assertRanNatively(String... methods) throws IOException {
        for (String method : methods) {
            String line = "\"method\": \"" + method + "\".*\"vectorized\".*\"nativeCalls\": [1-9]";
            assertTrue(Pattern.compile(line).matcher(report()).find(), report());
        }
    }
}
