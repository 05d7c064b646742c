package dev.lanewise.driver.agent;

import static dev.lanewise.driver.agent.Application.FORCED;
import static dev.lanewise.driver.agent.Application.NATIVE_ACCESS;
import static dev.lanewise.driver.agent.Application.RESULT;
import static dev.lanewise.driver.agent.Application.assertOneLine;
import static dev.lanewise.driver.agent.Application.quickJava;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where the packaged agent cannot work, the program runs as written and the user learns why. */
@Execution(ExecutionMode.CONCURRENT)
class FailuresIT {
    private static final String HEAP =
            """
            class Heap {
                static Object[] ballast;
                static void fill() {
                    for (int size = 1 << 14; size > 0; size /= 4) {
                        try {
                            while (true) {
                                Object[] more = new Object[size];
                                more[0] = ballast;
                                ballast = more;
                            }
                        } catch (OutOfMemoryError full) {}
                    }
                }
            }
            """;

    @TempDir Path folder;

    @ParameterizedTest
    @CsvSource({
        "-Dos.name=Plan9, compile=eager, this is Plan9",
        "-Dos.arch=riscv64, target=native+gfni, on riscv64",
        "--illegal-native-access=deny, compile=eager, " + NATIVE_ACCESS,
        "--illegal-native-access=deny, compile=background, " + NATIVE_ACCESS,
        "--illegal-native-access=deny, target=x86-64-v2, " + NATIVE_ACCESS
    })
    void anUnsupportedHostGetsOneLine(String flag, String options, String cause)
            throws IOException {
        Application app = Application.printingResult(folder);
        Command.Result result =
                quickJava(flag, app.agent(options), "-cp", app.classes().toString(), "app.Main")
                        .run();
        assertEquals(RESULT, result.successfulOut());
        assertOneLine(result, cause);
        assertTrue(app.report().contains(cause), app.report());
    }

    @Test
    void newerClassFilesGetOneLine() throws IOException {
        String main =
                """
                for (String name : List.of("app.First", "app.Second")) {
                    try { Class.forName(name); } catch (UnsupportedClassVersionError e) { IO.print("new "); }
                }
                IO.print(Loops.get());
                """;
        Application app = Application.build(folder, main, "class First {} class Second {}");
        for (String name : new String[] {"First", "Second"}) {
            Path file = app.classes().resolve("app/" + name + ".class");
            byte[] bytes = Files.readAllBytes(file);
            bytes[7] = 120;
            Files.write(file, bytes);
        }
        Command.Result result = app.run(quickJava(), FORCED);
        assertEquals("new new " + RESULT, result.successfulOut());
        assertOneLine(result, "version is too new");
        assertTrue(
                app.report().matches("(?s).*app.Second[^\n]*version is too new.*"), app.report());
    }

    @Test
    void aLoaderThatHidesTheAgentsGatesKeepsItsLoops() throws IOException {
        String main =
                """
                URL[] path = {Main.class.getProtectionDomain().getCodeSource().getLocation()};
                ClassLoader sandbox = new URLClassLoader(path, null) {
                    protected Class<?> loadClass(String name, boolean link) throws ClassNotFoundException {
                        if (name.startsWith("java.lang.Lane")) throw new ClassNotFoundException(name);
                        return super.loadClass(name, link);
                    }
                };
                Method get = sandbox.loadClass("app.Loops").getDeclaredMethod("get");
                get.setAccessible(true);
                IO.print(get.invoke(null));
                """;
        Application app = Application.build(folder, main, "");
        assertEquals(new Command.Result(0, RESULT, ""), app.run(quickJava(), FORCED));
        assertTrue(
                app.report().matches("(?s).*\"add\"[^\n]*loader does not give it.*"), app.report());
    }

    @Test
    void aSecondCopyOfTheAgentDoesNothing() throws IOException {
        Application app = Application.printingResult(folder);
        Command.Result result = app.run(quickJava(), FORCED, app.agent("exclude=*"));
        assertEquals(RESULT, result.successfulOut());
        assertOneLine(result, "named twice");
        assertEquals(1, app.nativeCalls("add"));
    }

    /** Which thread first finds no room varies, and with it the report. */
    @Test
    void aFullHeapLeavesTheLoopToJava() throws IOException {
        String main =
                """
                Thread.setDefaultUncaughtExceptionHandler((_, _) -> Runtime.getRuntime().halt(3));
                int[] a = IntStream.range(0, 10_000).toArray();
                int[] b = a.clone();
                Class.forName("app.Loops");
                List<byte[]> ballast = new ArrayList<>(9999);
                try {
                    while (true) ballast.add(new byte[64 << 10]);
                } catch (OutOfMemoryError full) {
                    for (int i = 0; i < 6; i++) ballast.removeLast();
                }
                Loops.add(a, b);
                ballast.clear();
                IO.print(Loops.sum(a));
                """;
        Application app = Application.build(folder, main, "");
        assertEquals(RESULT, app.run(quickJava("-Xmx24m"), FORCED).successfulOut());
        String report = Files.readString(folder.resolve("report.json"));
        assertTrue(report.matches("(?s).*\"add\"[^\n]*\"nativeCalls\": 0.*"), report);
    }

    /** The switch keeps the kernel's first call back until the heap is full. */
    @Test
    void aCallThatCannotBeLinkedLeavesThatEntryToJava() throws IOException {
        String main =
                """
                int[] a = IntStream.range(0, 10_000).toArray();
                int[] b = a.clone();
                Loops.sum(a);
                Operator.enable(false);
                Loops.add(a, new int[a.length]);
                Operator.enable(true);
                Heap.fill();
                Loops.add(a, b);
                Heap.ballast = null;
                Loops.add(a, new int[a.length]);
                IO.print(Loops.sum(a));
                """;
        String operator =
                """
                class Operator {
                    static void enable(boolean on) throws Exception {
                        java.lang.management.ManagementFactory.getPlatformMBeanServer()
                                .setAttribute(
                                        new javax.management.ObjectName("dev.lanewise:type=Agent"),
                                        new javax.management.Attribute("Enabled", on));
                    }
                }
                """;
        Application app = Application.build(folder, main, operator + HEAP);
        assertEquals(RESULT, app.run(quickJava("-Xmx24m"), FORCED + ",jmx=true").successfulOut());
        assertEquals(1, app.nativeCalls("add"));
    }

    /** Memory comes back in drops, so each step towards a kernel gets its turn to fail. */
    @Test
    void aLoopThatGrowsHotInAFullHeapCostsNothingLater() throws IOException {
        String main =
                """
                int[] none = {};
                int[] hot = new int[1 << 20];
                Object[] drops = new byte[150][1000];
                Loops.add(none, none);
                Heap.fill();
                for (int i = 0; i < drops.length; i++) {
                    drops[i] = null;
                    Loops.add(none, hot);
                }
                Heap.ballast = null;
                var threads = (com.sun.management.ThreadMXBean)
                        java.lang.management.ManagementFactory.getThreadMXBean();
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < 100_000; i++) Loops.add(none, hot);
                IO.print((threads.getCurrentThreadAllocatedBytes() - before) / 100_000);
                """;
        Application app = Application.build(folder, main, HEAP);
        String bytesPerEntry = app.run(quickJava("-Xmx16m"), "compile=background").successfulOut();
        // One object for each entry would be more; linking a kernel that came late is less.
        assertTrue(Integer.parseInt(bytesPerEntry) < 16, bytesPerEntry);
    }
}
