package dev.lanewise.driver.aot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.driver.agent.ClassFilter;
import dev.lanewise.driver.agent.ClassPatterns;
import dev.lanewise.driver.aot.Jars.Optimized;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/** How a rewritten jar behaves in a program that differs from what the rewriter saw. */
class OptimizedJarTest {
    private static final String MAIN = "app.Main";

    private static final String APP =
            """
            package app;
            import lib.*;
            public class Main {
                public static String log = "";
                static int[] ones() { int[] a = new int[1000]; java.util.Arrays.fill(a, 1); return a; }

                static int sum(int[] a) { int s = 0; for (int x : a) s += x * 3; return s; }
                static int plain() { return sum(ones()); }

                static int scale(int[] a) { int s = 0; for (int x : a) s += Maths.twice(x); return s; }
                static int inlined() { return scale(ones()); }

                static int rare(int[] a, int bound) {
                    int s = 0;
                    for (int x : a) s += x > bound ? Lazy.factor : x;
                    return s;
                }
                static String untouched() { return rare(ones(), 1) + log; }
                static String touched() { return rare(ones(), 0) + log; }

                static int noisy(int[] a) { int s = 0; for (int x : a) s += Child.same(x); return s; }
                static String inherited() { return noisy(ones()) + log; }

                static int check(int[] a) { int s = 0; for (int x : a) s += Checked.even(x); return s; }
                static int asserting() { check(new int[1]); return check(ones()); }

                static int apply(int[] a, Step step) { int s = 0; for (int x : a) s += step.of(x); return s; }
                static int known() { return apply(ones(), new Step()); }
                static int overridden() {
                    return apply(ones(), new Step() { public int of(int x) { return 9; } });
                }

                static void feed(int[] a, Counter counter) { for (int x : a) counter.add(x); }
                static long counted() { Counter c = new Counter(); feed(ones(), c); return c.total(); }

                static int read(int[] a, Box box) { int s = 0; for (int x : a) s += x * box.value; return s; }
                static int boxed() { return read(ones(), new Box()); }
                static void write(int[] a, Box box) { for (int x : a) box.value += x; }
            }
            """;

    private static final String MATHS =
            "package lib; public class Maths { public static int twice(int x) { return 2 * x; } }";
    private static final String BOX = "package lib; public class Box { public int value = 4; }";

    private static final String[] SOURCES = {
        APP,
        MATHS,
        BOX,
        "package lib; public class Lazy { public static int factor = 5; static { app.Main.log += \"!\"; } }",
        "package lib; public class Parent { static { app.Main.log += \"?\"; } }",
        "package lib; public class Child extends Parent { public static int same(int x) { return x; } }",
        "package lib; public class Checked { public static int even(int x) { assert x % 2 == 0; return x; } }",
        "package lib; public class Step { public int of(int x) { return x + 1; } }",
        "package lib; public class Counter { private long total; public void add(int x) { total += x; } public long total() { return total; } }"
    };

    @TempDir static Path folder;
    private static Jars jars;
    private static Map<String, byte[]> classes;
    private static Path whole;

    @BeforeAll
    static void build() throws IOException {
        jars = new Jars(folder);
        classes = jars.compile(8, SOURCES);
        whole = jars.optimize(classes).jar();
    }

    private static LoadedJars eager(Path... path) throws IOException {
        return new LoadedJars("eager", path);
    }

    private static void assertCalls(long expected, String method, LoadedJars program)
            throws Exception {
        LoadedJars.Line line = program.lineFor(method);
        assertEquals(expected, line.calls(), line::toString);
    }

    private static void assertScalar(String reason, String method, LoadedJars program)
            throws Exception {
        assertCalls(0, method, program);
        assertEquals("scalar: " + reason, program.lineFor(method).outcome());
    }

    @Test
    void aLoopIsLinkedInTheBackgroundOnceItIsHot() throws Exception {
        try (LoadedJars program = new LoadedJars("background", whole)) {
            for (int i = 0; i < 100; i++) {
                assertEquals(3000, program.call(MAIN, "plain"));
            }
            assertEquals(0, program.runtimesLoaded());
            Instant end = Instant.now().plus(Duration.ofMinutes(5));
            while (program.lineFor("sum").calls() == 0 && Instant.now().isBefore(end)) {
                assertEquals(3000, program.call(MAIN, "plain"));
            }
            assertCalls(1, "sum", program);
        }
    }

    @Test
    void aLoaderWithLiveSitesCanBeCollected() throws Exception {
        Reference<LoadedJars> loader = runAndDrop();
        for (int tries = 0; tries < 200 && !loader.refersTo(null); tries++) {
            System.gc();
            Thread.sleep(50);
        }
        assertTrue(loader.refersTo(null));
    }

    private static Reference<LoadedJars> runAndDrop() throws Exception {
        try (LoadedJars program = eager(whole)) {
            // A report is written at exit, so it keeps its jar.
            System.clearProperty("lanewise.report");
            assertEquals(1000L, program.call(MAIN, "counted"));
            assertEquals(Jars.hostTarget().name(), program.lineFor("feed").outcome());
            return new WeakReference<>(program);
        }
    }

    @Test
    void aSiteThatKeepsDecliningTurnsItselfOff() throws Exception {
        String brief =
                """
                class Brief {
                    static int count(byte[] a) { int n = 0; for (byte x : a) if (x == 0) n++; return n; }
                    static int often() { int n = 0; byte[] a = {0}; for (int i = 0; i < 3_000_000; i++) n += count(a); return n; }
                    static int once() { return count(new byte[5000]); }
                }
                """;
        Settings priced =
                new Settings(
                        List.of(Jars.hostTarget()), ClassFilter.DEFAULT, ClassPatterns.NONE, false);
        Path jar = jars.optimize(jars.write(jars.compile(8, brief)), priced).jar();
        try (LoadedJars program = eager(jar)) {
            assertEquals(5000, program.call("Brief", "once"));
            assertEquals(3_000_000, program.call("Brief", "often"));
            assertEquals(5000, program.call("Brief", "once"));
            assertCalls(1, "count", program);
            assertTrue(program.lineFor("count").outcome().contains("turned off"));
        }
    }

    @Test
    void canBeTurnedOff() throws Exception {
        try (LoadedJars program = new LoadedJars("off", whole)) {
            assertEquals(3000, program.call(MAIN, "plain"));
            assertEquals(1, program.runtimesLoaded());
            assertEquals(List.of(), program.report());
        }
    }

    @Test
    void writesAPrivateFieldOfAnotherPackage() throws Exception {
        try (LoadedJars program = eager(whole)) {
            assertEquals(1000L, program.call(MAIN, "counted"));
            assertCalls(1, "feed", program);
        }
    }

    @Test
    void looksForAFieldInInterfacesBeforeTheSuperclass() throws Exception {
        String hidden =
                """
                class Hidden {
                    static class Base implements Face { private static int factor = 2; }
                    interface Face { int factor = "three".length() - 2; }
                    static class Both extends Base implements Face {}
                    static int sum(int[] a) { int s = 0; for (int x : a) s += (x + 1) * Both.factor; return s; }
                    static int run() { return Base.factor + Face.factor + sum(new int[1000]); }
                }
                """;
        try (LoadedJars program = eager(jars.optimize(jars.compile(11, hidden)).jar())) {
            assertEquals(3005, program.call("Hidden", "run"));
            assertCalls(1, "sum", program);
        }
    }

    @Test
    void anInterfacesStaticMethodDoesNotHideASuperclasssInitializer() throws Exception {
        String twins =
                """
                class Twins {
                    static String log = "";
                    static class Base { static { log += "!"; } static int same(int x) { return x; } }
                    interface Face { static int same(int x) { return -x; } }
                    static class Both extends Base implements Face {}
                    static int sum(int[] a) { int s = 0; for (int x : a) s += Both.same(x + 1); return s; }
                    static String run() { return sum(new int[1024]) + log; }
                }
                """;
        try (LoadedJars program = eager(jars.optimize(jars.compile(8, twins)).jar())) {
            assertEquals("1024!", program.call("Twins", "run"));
            assertCalls(0, "sum", program);
            assertEquals("1024!", program.call("Twins", "run"));
            assertCalls(1, "sum", program);
        }
    }

    @Test
    void waitsUntilTheProgramHasInitializedAClass() throws Exception {
        try (LoadedJars program = eager(whole)) {
            assertEquals("1000", program.call(MAIN, "untouched"));
            assertCalls(0, "rare", program);
            assertEquals("5000!", program.call(MAIN, "touched"));
            assertEquals("5000!", program.call(MAIN, "touched"));
            assertCalls(1, "rare", program);
        }
    }

    @Test
    void anInlinedCallStillInitializesASuperclass() throws Exception {
        try (LoadedJars program = eager(whole)) {
            assertEquals("1000?", program.call(MAIN, "inherited"));
            assertCalls(0, "noisy", program);
            assertEquals("1000?", program.call(MAIN, "inherited"));
            assertCalls(1, "noisy", program);
        }
    }

    @Test
    void assertionsFireIfTheyAreEnabled() throws Exception {
        try (LoadedJars program = eager(whole)) {
            assertEquals(1000, program.call(MAIN, "asserting"));
            assertCalls(1, "check", program);
        }
        try (LoadedJars program = eager(whole)) {
            program.setClassAssertionStatus("lib.Checked", true);
            Throwable thrown =
                    assertThrows(
                            InvocationTargetException.class, () -> program.call(MAIN, "asserting"));
            assertInstanceOf(AssertionError.class, thrown.getCause());
        }
    }

    @Test
    void aVirtualCallKeepsItsGuard() throws Exception {
        try (LoadedJars program = eager(whole)) {
            assertEquals(2000, program.call(MAIN, "known"));
            assertEquals(9000, program.call(MAIN, "overridden"));
            assertCalls(1, "apply", program);
        }
    }

    @Test
    void declinesIfAnInlinedClassIsShadowed() throws Exception {
        Path patch = jars.write(jars.compile(8, MATHS.replace("2 * x", "7 * x")));
        try (LoadedJars program = eager(patch, whole)) {
            assertEquals(7000, program.call(MAIN, "inlined"));
            assertScalar("lib.Maths is not the class that was optimized", "scale", program);
            assertEquals(3000, program.call(MAIN, "plain"));
            assertCalls(1, "sum", program);
        }
    }

    @Test
    void declinesIfItsOwnClassHasChanged() throws Exception {
        Map<String, byte[]> contents = Jars.read(whole);
        ClassNode main = new ClassNode();
        new ClassReader(contents.get("app/Main.class")).accept(main, 0);
        main.visitField(Opcodes.ACC_STATIC, "woven", "I", null, null);
        contents.put("app/Main.class", bytesOf(main));
        try (LoadedJars program = eager(jars.write(contents))) {
            assertEquals(3000, program.call(MAIN, "plain"));
            assertScalar("app.Main is not the class that was optimized", "sum", program);
        }
    }

    @Test
    void aRelocatedClassRunsAsWrittenUntilItIsOptimizedAgain() throws Exception {
        Remapper relocation =
                new Remapper(Opcodes.ASM9) {
                    @Override
                    public String map(String name) {
                        return name.replaceFirst("^app/", "moved/");
                    }

                    @Override
                    public Object mapValue(Object value) {
                        return value instanceof String text
                                ? text.replaceFirst("^app[.]", "moved.")
                                : super.mapValue(value);
                    }
                };
        Map<String, byte[]> moved = new HashMap<>();
        Jars.read(whole)
                .forEach(
                        (name, bytes) -> {
                            ClassNode node = new ClassNode();
                            if (name.startsWith("app/")) {
                                new ClassReader(bytes)
                                        .accept(new ClassRemapper(node, relocation), 0);
                            }
                            moved.put(
                                    relocation.map(name),
                                    node.name == null ? bytes : bytesOf(node));
                        });
        try (LoadedJars program = eager(jars.optimize(moved).jar())) {
            assertEquals(3000, program.call("moved.Main", "plain"));
            assertTrue(program.report().getFirst().outcome().contains("has been renamed"));
            assertCalls(1, "sum", program);
        }
    }

    private static byte[] bytesOf(ClassNode node) {
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);
        return writer.toByteArray();
    }

    @Test
    void readsTheFieldsOfAnotherJarButInlinesNoneOfItsCode() throws Exception {
        Map<String, byte[]> own = new HashMap<>(classes);
        own.keySet().removeIf(name -> name.startsWith("lib/"));
        Optimized app = jars.optimize(own);
        assertTrue(app.reasonFor("scale").contains("lib.Maths is not in the jar"));
        assertTrue(app.reasonFor("write").contains("declared outside the jar"));
        try (LoadedJars program = eager(app.jar(), jars.write(classes))) {
            assertEquals(4000, program.call(MAIN, "boxed"));
            assertCalls(1, "read", program);
        }
        Path newer = jars.write(jars.compile(8, BOX.replace("int", "volatile int")));
        try (LoadedJars program = eager(app.jar(), newer, jars.write(classes))) {
            assertEquals(4000, program.call(MAIN, "boxed"));
            assertScalar("the field `value` is volatile", "read", program);
        }
    }

    @Test
    void aClassWithAVariantForAnotherReleaseIsNotInlined() throws Exception {
        Map<String, byte[]> contents = new HashMap<>(classes);
        contents.put("META-INF/versions/11/lib/Maths.class", classes.get("lib/Maths.class"));
        assertTrue(jars.optimize(contents).reasonFor("scale").contains("for another release"));
    }

    @Test
    void survivesAScannerThatInitializesEveryClass() throws Exception {
        try (LoadedJars program = eager(whole)) {
            for (String name : Jars.read(whole).keySet()) {
                if (name.endsWith(".class")) {
                    Class.forName(name.replace(".class", "").replace('/', '.'), true, program);
                }
            }
            assertEquals(3000, program.call(MAIN, "plain"));
            assertTrue(program.lineFor("sum").outcome().contains("the program has initialized"));
        }
    }

    @Test
    void twoJarsKeepTheirOwnRuntimesWhenMergedAndOptimizedAgain() throws Exception {
        String other =
                "package other; class Other { static int run() { int[] a = new int[99]; int s = 0;"
                        + " for (int x : a) s += x + 2; return s; } }";
        Map<String, byte[]> merged = Jars.read(whole);
        merged.putAll(jars.compile(8, other));
        Optimized again = jars.optimize(merged);
        assertEquals(1, again.loops().size());
        try (LoadedJars program = eager(again.jar())) {
            assertEquals(2000, program.call(MAIN, "inlined"));
            assertEquals(198, program.call("other.Other", "run"));
            assertEquals(2, program.runtimesLoaded());
            assertCalls(1, "scale", program);
            assertCalls(1, "run", program);
        }
    }

    @Test
    void reachesHeapBuffersAndViewsOfBytes() throws Exception {
        String views =
                """
                import module java.base;
                class Views {
                    static byte[] bytes() { byte[] a = new byte[404]; for (int i = 4; i < 404; i += 4) a[i] = 1; return a; }
                    static long sum(ByteBuffer b) { long s = 0; for (int i = 0; i < b.limit(); i += 4) s += b.getInt(i); return s; }
                    static long heap() { return sum(ByteBuffer.wrap(bytes()).slice(3, 400).position(9)); }
                    static long direct() { return sum(ByteBuffer.allocateDirect(404).put(bytes())); }
                    static long view(byte[] a, VarHandle h) { long s = 0; for (int i = 0; i < a.length; i += 4) s += (int) h.get(a, i); return s; }
                    static long big() { return view(bytes(), MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN)); }
                    static long little() { return view(bytes(), MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN)); }
                    static int drain(ByteBuffer b) { int s = 0; while (b.hasRemaining()) s += b.get(); return s; }
                    static int letters(String t) { int s = 0; for (int i = 0; i < t.length(); i++) s += t.charAt(i); return s; }
                }
                """;
        Optimized jar = jars.optimize(jars.compile(25, views));
        assertTrue(jar.reasonFor("drain").contains("cannot move a buffer's position"));
        assertTrue(jar.reasonFor("letters").contains("only the agent reaches strings"));
        try (LoadedJars program = eager(jar.jar())) {
            assertEquals(100L << 16, program.call("Views", "heap"));
            assertEquals(100L << 24, program.call("Views", "direct"));
            assertCalls(1, "sum", program);
            assertEquals(100L, program.call("Views", "little"));
            assertEquals(100L << 24, program.call("Views", "big"));
            assertCalls(2, "view", program);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Opcodes.V1_1, Opcodes.V1_5, Opcodes.V1_6})
    void addsNoClassNewerThanItsInput(int version) throws Exception {
        Map<String, byte[]> old = new HashMap<>();
        for (String name : List.of("app/Main.class", "lib/Maths.class")) {
            ClassNode node = new ClassNode();
            new ClassReader(classes.get(name)).accept(node, ClassReader.SKIP_FRAMES);
            node.version = version;
            old.put(name, bytesOf(node));
        }
        Path jar = jars.optimize(old).jar();
        Jars.read(jar).forEach((name, bytes) -> assertVersion(version, name, bytes));
        try (LoadedJars program = eager(jar, jars.write(classes))) {
            assertEquals(2000, program.call(MAIN, "inlined"));
            assertCalls(1, "scale", program);
        }
    }

    private static void assertVersion(int version, String name, byte[] bytes) {
        if (name.endsWith(".class")) {
            assertEquals(version, ByteBuffer.wrap(bytes).getInt(4), name);
        }
    }
}
