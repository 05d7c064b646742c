package dev.lanewise.driver.agent;

import static dev.lanewise.driver.agent.Application.FORCED;
import static dev.lanewise.driver.agent.Application.NATIVE_ACCESS;
import static dev.lanewise.driver.agent.Application.RESULT;
import static dev.lanewise.driver.agent.Application.assertOneLine;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.runtime.Architecture;
import dev.lanewise.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** The packaged agent in JVMs of its own. */
class AgentIT {
    /** What {@code Loops.get()} gives once {@link #RIVAL} has changed it. */
    private static final String CHANGED_RESULT = "299970000";

    /** Another agent, which turns the loop's factor of 3 into 5 and changes nothing else. */
    private static final String RIVAL =
            """
            class Rival implements java.lang.instrument.ClassFileTransformer {
                static java.lang.instrument.Instrumentation jvm;
                public static void premain(String when, java.lang.instrument.Instrumentation i) {
                    jvm = i;
                    if (when.equals("now")) jvm.addTransformer(new Rival(), true);
                }
                public byte[] transform(
                        ClassLoader l, String name, Class<?> c, ProtectionDomain d, byte[] bytes) {
                    if (!name.equals("app/Loops") && !name.equals("app/Callee")) return null;
                    byte[] changed = bytes.clone();
                    for (int i = 2; i < bytes.length; i++) { // iaload, iconst_3, imul
                        if (bytes[i - 2] == 0x2E && bytes[i - 1] == 6 && bytes[i] == 0x68) {
                            changed[i - 1] = 8;
                        }
                    }
                    return changed;
                }
            }
            """;

    private static final String CALLER =
            """
            class Callee {
                private final int[] data = IntStream.generate(() -> 1).limit(1000).toArray();
                int at(int i) { return data[i] * 3; }
            }
            class Caller {
                static int get() { return total(new Callee()); }
                static int total(Callee callee) {
                    int sum = 0;
                    for (int i = 0; i < 1000; i++) sum += callee.at(i);
                    return sum;
                }
            }
            """;

    @TempDir Path folder;

    @Test
    void eagerLoopsRunNativelyInSilence() throws IOException {
        Application app = Application.printingResult(folder);
        assertEquals(new Command.Result(0, RESULT, ""), app.run(Command.java(), "compile=eager"));
        app.assertRanNatively("sum");
    }

    @Test
    void anAnnotatedSumIsReordered() throws IOException {
        String sums =
                """
            class Sums {
                @dev.lanewise.runtime.Reassociate
                static float loose(float[] a) { float s = 0; for (float x : a) s += x; return s; }
            }
            """;
        String main = "float[] a = new float[9999]; Arrays.fill(a, 2); IO.print(Sums.loose(a));";
        Application app = Application.build(folder, main, sums);
        assertEquals("19998.0", app.run(Command.java(), "compile=eager").successfulOut());
        app.assertRanNatively("loose");
    }

    @Test
    void aLoopThatRunsOnceStaysCold() throws IOException {
        Application app = Application.printingResult(folder);
        assertEquals(RESULT, app.run(Command.java(), "compile=background").successfulOut());
        assertEquals(2, app.report().lines().filter(line -> line.contains("\"cold\"")).count());
    }

    @Test
    void hotLoopsAreCompiledOnADaemonThread() throws IOException {
        Application app =
                Application.build(
                        folder,
                        """
                        for (int i = 0; i < 500; i++) Loops.get();
                        for (Thread t : Thread.getAllStackTraces().keySet()) {
                            if (t.getName().equals("Lanewise compiler") && t.isDaemon()) t.join();
                        }
                        IO.print(Loops.get());
                        """,
                        "");
        assertEquals(RESULT, app.run(Command.java(), "force=true").successfulOut());
        app.assertRanNatively("add", "sum");
    }

    @Test
    void excludedClassesAreLeftAlone() throws IOException {
        Application app = Application.printingResult(folder);
        assertEquals(RESULT, app.run(Command.java(), FORCED + ",exclude=*.Loops").successfulOut());
        assertFalse(app.report().contains("Loops"));
    }

    @Test
    void aBadOptionStopsTheJvmWithOneLine() throws IOException {
        Application app = Application.printingResult(folder);
        String foreign = Architecture.host() == Architecture.X86_64 ? "armv8-a" : "x86-64-v2";
        for (String value : new String[] {"z80", foreign}) {
            Command.Result result = app.run(Command.java(), "target=" + value);
            assertEquals(2, result.status());
            assertEquals("", result.out());
            assertOneLine(result, "'" + value + "'");
        }
    }

    @Test
    void theApplicationGainsNoAccessToTheJdk() throws IOException {
        String main =
                "IO.print(Object.class.getModule().isOpen(\"java.lang\", Main.class.getModule()));";
        assertEquals(
                "false",
                Application.build(folder, main, "").run(Command.java(), FORCED).successfulOut());
    }

    @Test
    void aLoaderThatSeesOnlyTheJdkWorks() throws IOException {
        Application app =
                Application.build(
                        folder,
                        """
                        URL[] path = {Main.class.getProtectionDomain().getCodeSource().getLocation()};
                        Class<?> loops = new URLClassLoader(path, null).loadClass("app.Loops");
                        Method get = loops.getDeclaredMethod("get");
                        get.setAccessible(true);
                        IO.print(get.invoke(null));
                        """,
                        "");
        assertEquals(RESULT, app.run(Command.java(), FORCED).successfulOut());
        app.assertRanNatively("add", "sum");
    }

    @Test
    void aNamedModuleThatOpensNothingWorks() throws IOException {
        Application app = Application.printingResult(folder);
        ClassWriter descriptor = new ClassWriter(0);
        descriptor.visit(Opcodes.V25, Opcodes.ACC_MODULE, "module-info", null, null, null);
        descriptor
                .visitModule("app", 0, null)
                .visitRequire("java.base", Opcodes.ACC_MANDATED, null);
        Files.write(app.classes().resolve("module-info.class"), descriptor.toByteArray());
        Command java =
                Command.java(NATIVE_ACCESS, app.agent(FORCED))
                        .with("-p", app.classes().toString(), "-m", "app/app.Main");
        assertEquals(RESULT, java.run().successfulOut());
        app.assertRanNatively("add", "sum");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void kernelsFollowAnotherAgentsChange(boolean rivalFirst) throws IOException {
        Application app = Application.build(folder, "IO.print(Loops.get());", RIVAL);
        Command.Result result =
                rivalFirst
                        ? app.run(Command.java(rival("now")), FORCED)
                        : app.run(Command.java(), FORCED, rival("now"));
        assertEquals(CHANGED_RESULT, result.successfulOut());
        app.assertRanNatively("add");
    }

    /** The late agent puts {@code "three".length()} in the place of 3. */
    @Test
    void anAttachedAgentsChangeToALaterClassTakesEffect() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Agent-Class", "app.Late");
        manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
        Path jar = folder.resolve("late.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        Application app =
                Application.build(
                        folder,
                        """
                        com.sun.tools.attach.VirtualMachine.attach("" + ProcessHandle.current().pid())
                                .loadAgent(System.getProperty("late"));
                        IO.print(Loops.get());
                        Unchanged.fill(new int[999]);
                        """,
                        """
                        class Unchanged {
                            static void fill(int[] a) { for (int i = 0; i < a.length; i++) a[i] = i; }
                        }
                        class Late implements java.lang.instrument.ClassFileTransformer {
                            public static void agentmain(String s, java.lang.instrument.Instrumentation i) {
                                i.addTransformer(new Late(), true);
                            }
                            public byte[] transform(
                                    ClassLoader l, String name, Class<?> c, ProtectionDomain d, byte[] bytes) {
                                if (!"app/Loops".equals(name)) return null;
                                CodeTransform change = (code, element) -> {
                                    if (element instanceof Instruction it && it.opcode() == Opcode.ICONST_3) {
                                        code.ldc("three").invokevirtual(
                                                ConstantDescs.CD_String, "length", MethodTypeDesc.ofDescriptor("()I"));
                                    } else code.with(element);
                                };
                                return ClassFile.of().transformClass(
                                        ClassFile.of().parse(bytes), ClassTransform.transformingMethodBodies(change));
                            }
                        }
                        """);
        Command java =
                Command.java(
                        "-Djdk.attach.allowAttachSelf=true",
                        "-XX:+EnableDynamicAgentLoading",
                        "-Dlate=" + jar);
        assertEquals(CHANGED_RESULT, app.run(java, FORCED).successfulOut());
        assertTrue(app.report().contains("another agent has changed it"), app.report());
        app.assertRanNatively("fill");
    }

    @Test
    void aRetransformedClassDropsItsKernels() throws IOException {
        Application app =
                Application.build(
                        folder,
                        """
                        IO.print(Loops.get() + " ");
                        Rival.jvm.addTransformer(new Rival(), true);
                        Rival.jvm.retransformClasses(Loops.class);
                        IO.print(Loops.get());
                        """,
                        RIVAL);
        Command.Result result = app.run(Command.java(), FORCED, rival("later"));
        assertEquals(RESULT + " " + CHANGED_RESULT, result.successfulOut());
        app.assertRanNatively("add");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void inlinedCodeFollowsAnotherAgentsChange(boolean rivalFirst) throws IOException {
        Application app = Application.build(folder, "IO.print(Caller.get());", RIVAL + CALLER);
        Command.Result result =
                rivalFirst
                        ? app.run(Command.java(rival("now")), FORCED)
                        : app.run(Command.java(), FORCED, rival("now"));
        assertEquals("5000", result.successfulOut());
        app.assertRanNatively("total");
    }

    @Test
    void retransformingACalleeTurnsItsCallersOff() throws IOException {
        String main =
                """
                IO.print(Caller.get() + " ");
                Rival.jvm.addTransformer(new Rival(), true);
                Rival.jvm.retransformClasses(Callee.class);
                IO.print(Caller.get());
                """;
        Application app = Application.build(folder, main, RIVAL + CALLER);
        assertEquals("3000 5000", app.run(Command.java(), FORCED, rival("later")).successfulOut());
        String turnedOff = "(?s).*app.Callee, which was redefined[^\n]*\"nativeCalls\": 1}.*";
        assertTrue(app.report().matches(turnedOff), app.report());
    }

    @Test
    void anExcludedCalleeIsNotInlined() throws IOException {
        Application app = Application.build(folder, "IO.print(Caller.get());", CALLER);
        assertEquals("3000", app.run(Command.java(), FORCED + ",exclude=*.Callee").successfulOut());
        assertTrue(app.report().contains("the code of app.Callee is excluded"), app.report());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-da", "-ea"})
    void assertionsAreCheckedOnlyIfEnabled(String flag) throws IOException {
        Application app =
                Application.build(
                        folder,
                        "IO.print(Checked.count());",
                        """
                class Checked {
                    static int count() {
                        int[] a = IntStream.range(0, 900).toArray();
                        List<String> list = new ArrayList<>(Collections.nCopies(800, ""));
                        int i = 0;
                        try {
                            for (; i < list.size(); i++) { assert a[i] != 700 : "at " + i; a[i]++; }
                        } catch (AssertionError e) {}
                        return i;
                    }
                }
                """);
        String result = app.run(Command.java(flag), FORCED).successfulOut();
        assertEquals(flag.equals("-ea") ? "700" : "800", result);
        app.assertRanNatively("count");
    }

    @Test
    void aLoopFirstReachedWithNoStackLeftStaysExact() throws IOException {
        Application app =
                Application.build(
                        folder,
                        "Class.forName(\"app.Deep\"); Deep.dive(); IO.print(Deep.wrong);",
                        """
                        class Deep {
                            static int[] a = new int[1000];
                            static int wrong, cursor;
                            static void dive() {
                                try { dive(); } catch (StackOverflowError e) {}
                                int next = a[0] + 1;
                                int end = cursor + a.length;
                                for (int i = 0; i < a.length; i++) { a[i]++; cursor++; }
                                if (a[0] != next || a[999] != next || cursor != end) wrong++;
                            }
                        }
                        """);
        assertEquals("0", app.run(Command.java("-Xss512k"), FORCED).successfulOut());
        app.assertRanNatively("dive");
    }

    /** C2 drops the poll of a counted loop with a call in it, so collections rely on the site's. */
    @ParameterizedTest
    @ValueSource(strings = {"G1", "Z", "Shenandoah", "Parallel", "Serial"})
    void everyCollectorReachesItsSafepoints(String collector) throws IOException {
        Application app =
                Application.build(
                        folder,
                        """
                        Thread.ofPlatform().daemon().start(Spinner::spin);
                        for (int i = 1; i <= 2; i++) {
                            while (Spinner.rounds < 200_000L * i) Thread.sleep(1);
                            System.gc();
                        }
                        IO.print(Loops.get());
                        """,
                        """
                        class Spinner {
                            static volatile long rounds;
                            static void spin() {
                                int[] a = new int[1024];
                                for (long r = 0; r < 1L << 60; r++) { Loops.add(a, a); rounds++; }
                            }
                        }
                        """);
        String awaitJit = "-XX:CompileCommand=BackgroundCompilation,app.*::*,false";
        Command java =
                Command.java("-XX:CompileCommand=quiet", awaitJit, "-XX:+Use" + collector + "GC");
        assertEquals(RESULT, app.run(java, FORCED).successfulOut());
        app.assertRanNatively("add");
    }

    private String rival(String when) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", "app.Rival");
        manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
        Path jar = folder.resolve("rival.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return "-javaagent:" + jar + "=" + when;
    }
}
