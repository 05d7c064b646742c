package dev.lanewise.driver.agent;

import static dev.lanewise.driver.agent.Application.FORCED;
import static dev.lanewise.driver.agent.Application.RESULT;
import static dev.lanewise.driver.agent.Application.quickJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** How an operator sees and stops the packaged agent, and what becomes of its memory. */
@Execution(ExecutionMode.CONCURRENT)
class OperatorsIT {
    private static final String BEAN =
            """
            class Bean {
                static final javax.management.MBeanServer SERVER =
                        java.lang.management.ManagementFactory.getPlatformMBeanServer();
                static javax.management.ObjectName name() throws Exception {
                    var name = new javax.management.ObjectName("dev.lanewise:type=Agent");
                    while (!SERVER.isRegistered(name)) Thread.sleep(10);
                    return name;
                }
                static long get(String count) throws Exception {
                    return ((Number) SERVER.getAttribute(name(), count)).longValue();
                }
                static void enable(boolean on) throws Exception {
                    SERVER.setAttribute(name(), new javax.management.Attribute("Enabled", on));
                }
            }
            """;

    @TempDir Path folder;

    @Test
    void theSwitchSendsEverySiteToJavaAndBack() throws IOException {
        String main =
                """
                Loops.sum(new int[99]);
                Bean.enable(false);
                for (int i = 0; i < 5; i++) Loops.get();
                Bean.enable(true);
                IO.print(Loops.get());
                for (String count : List.of("Kernels", "Compilations", "VerifiedCalls", "Errors")) {
                    IO.print(" " + Bean.get(count));
                }
                """;
        Application app = Application.build(folder, main, BEAN);
        assertEquals(
                new Command.Result(0, RESULT + " 2 2 3 0", ""),
                app.run(quickJava(), FORCED + ",verify=true"));
        assertEquals(1, app.nativeCalls("add"));
        assertEquals(2, app.nativeCalls("sum"));
    }

    /** An application server names its own log manager and MBean server long after it starts. */
    @Test
    void theBeanLeavesLateChoicesToTheApplication() throws IOException {
        String main =
                """
                Loops.get();
                while (Thread.getAllStackTraces().keySet().stream().noneMatch(t ->
                        t.getName().equals("Lanewise JMX") && t.getState() == Thread.State.TIMED_WAITING)) {
                    Thread.sleep(1);
                }
                System.setProperty("java.util.logging.manager", "app.Late$Logs");
                System.setProperty("javax.management.builder.initial", "app.Late$Builder");
                IO.print(Bean.get("Kernels") + " " + java.util.logging.LogManager.getLogManager().getClass());
                """;
        String late =
                """
                class Late {
                    public static class Logs extends java.util.logging.LogManager {}
                    public static class Builder extends javax.management.MBeanServerBuilder {
                        public Builder() { IO.print("builder "); }
                    }
                }
                """;
        assertEquals(
                new Command.Result(0, "builder 2 class app.Late$Logs", ""),
                Application.build(folder, main, BEAN + late).run(quickJava(), FORCED));
    }

    @Test
    void theBeanCanComeAheadOfEveryKernel() throws IOException {
        Application app =
                Application.build(folder, "Bean.enable(false); IO.print(Loops.get());", BEAN);
        assertEquals(RESULT, app.run(quickJava(), FORCED + ",jmx=true").successfulOut());
        assertEquals(0, app.nativeCalls("add"));
    }

    /** The search always stops at once, so its site gives up. */
    @Test
    void theFlightRecorderSeesCompilationsAndSitesThatTurnOff() throws IOException {
        String main =
                """
                byte[] text = new byte[9999];
                for (int i = 0; i < 1 << 22; i++) Search.find(text);
                Search.chain(new int[99]);
                """;
        String search =
                """
                class Search {
                    static int find(byte[] text) {
                        for (int i = 0; i < text.length; i++) if (text[i] == 0) return i;
                        return -1;
                    }
                    static void chain(int[] a) { for (int i = 0; a[i] != 0; i = a[i]) a[i]--; }
                }
                """;
        Path file = folder.resolve("flight.jfr");
        Application.build(folder, main, search)
                .run(
                        quickJava("-XX:StartFlightRecording=filename=" + file),
                        "compile=eager,include=app.Search")
                .successfulOut();
        List<String> events =
                RecordingFile.readAllEvents(file).stream()
                        .filter(event -> event.getEventType().getName().startsWith("dev.lanewise."))
                        .map(OperatorsIT::describe)
                        .sorted()
                        .toList();
        assertEquals(
                List.of(
                        "dev.lanewise.Compilation app.Search.chain scalar with a reason",
                        "dev.lanewise.Compilation app.Search.find vectorized",
                        "dev.lanewise.SiteOff app.Search.find scalar with a reason"),
                events);
    }

    private static String describe(RecordedEvent event) {
        return "%s %s.%s %s%s"
                .formatted(
                        event.getEventType().getName(),
                        event.getString("className"),
                        event.getString("method"),
                        event.getString("status"),
                        event.getString("reason") == null ? "" : " with a reason");
    }

    @Test
    void thePerfMapNamesPagesThatAreNotWritableWithOnlyTwoModules() throws IOException {
        String main =
                """
                IO.println(Loops.get());
                Path map = Path.of("/tmp/perf-" + ProcessHandle.current().pid() + ".map");
                for (String entry : Files.readAllLines(map)) {
                    String[] kernel = entry.split(" ", 3);
                    long address = Long.parseLong(kernel[0], 16);
                    for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
                        String[] pages = line.split("[- ]", 3);
                        if (Long.parseUnsignedLong(pages[0], 16) <= address
                                && address + Long.parseLong(kernel[1], 16) <= Long.parseUnsignedLong(pages[1], 16)) {
                            IO.println(kernel[2] + " " + pages[2].substring(0, 3));
                        }
                    }
                }
                Files.delete(map);
                """;
        Application app = Application.build(folder, main, "");
        String expected =
                RESULT + "\napp.Loops.add:5 [lanewise] r-x\napp.Loops.sum:9 [lanewise] r-x\n";
        assertEquals(
                new Command.Result(0, expected, ""),
                app.run(
                        quickJava("--limit-modules", "java.base,java.instrument"),
                        FORCED + ",perfmap=true,verify=true,jmx=true"));
        app.assertRanNatively("add", "sum");
    }

    @Test
    void pastTheCodeLimitLoopsStayScalar() throws IOException {
        String main = "for (int i = 0; i < 20; i++) Copy.run(); IO.print(Bean.get(\"CodeBytes\"));";
        Application app = Application.build(folder, main, BEAN + copies("KEPT.add(loader);"));
        assertEquals("65536", app.run(quickJava(), FORCED + ",codelimit=64k").successfulOut());
        assertTrue(app.report().contains("over 65536 bytes; raise codelimit"), app.report());
        assertTrue(app.nativeCalls("add") > 0);
    }

    /** {@code scripts/bench --unloading} measures the bytes, over many more copies. */
    @Test
    void aDroppedClassLeavesNothingBehind() throws IOException {
        String main =
                """
                var classes = java.lang.management.ManagementFactory.getClassLoadingMXBean();
                int[] loaded = new int[2];
                for (int round = 0; round < 2; round++) {
                    for (int i = 0; i < 50; i++) Copy.run();
                    while (Bean.get("CodeBytes") + Bean.get("Kernels") > 0
                            || !Copy.KEPT.stream().allMatch(it -> ((Reference<?>) it).get() == null)) {
                        System.gc();
                        Thread.sleep(10);
                    }
                    loaded[round] = classes.getLoadedClassCount();
                }
                IO.print(loaded[1] - loaded[0]);
                """;
        Application app =
                Application.build(
                        folder, main, BEAN + copies("KEPT.add(new WeakReference<>(loader));"));
        int newClasses = Integer.parseInt(app.run(quickJava(), FORCED).successfulOut());
        assertTrue(newClasses < 50, newClasses + " more classes after 50 more copies");
        assertEquals(100, app.nativeCalls("add"));
        assertEquals(1, app.report().lines().filter(line -> line.contains("\"add\"")).count());
    }

    /** A class that runs {@code Loops} in a new loader each time. */
    private static String copies(String keep) {
        return """
               class Copy {
                   static final List<Object> KEPT = new ArrayList<>();
                   static void run() throws Exception {
                       URL[] path = {Main.class.getProtectionDomain().getCodeSource().getLocation()};
                       try (URLClassLoader loader = new URLClassLoader(path, null)) {
                           Method get = loader.loadClass("app.Loops").getDeclaredMethod("get");
                           get.setAccessible(true);
                           if (!get.invoke(null).equals(%sL)) throw new AssertionError();
                           %s
                       }
                   }
               }
               """
                .formatted(RESULT, keep);
    }
}
