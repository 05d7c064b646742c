package dev.lanewise.driver.aot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lanewise.runtime.Architecture;
import dev.lanewise.testing.AArch64Jvm;
import dev.lanewise.testing.Command;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** A jar for Java 8 that the packaged command has rewritten, in JVMs of every kind. */
class OptimizedJarIT {
    private static final String LANEWISE =
            Path.of("target", "lanewise.jar").toAbsolutePath().toString();
    private static final Path NEIGHBOURS = Path.of("target", "neighbours").toAbsolutePath();
    private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
    private static final List<String> BRIEF =
            List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    private static final String APP =
            """
            package app;
            public class Main {
                static long sum(byte[] a) { long s = 0; for (byte x : a) s += x * 3; return s; }
                static void feed(byte[] a, lib.Counter counter) { for (byte x : a) counter.add(x); }

                /** Enters the loop first with no stack left, and then with more and more. */
                static long dive(byte[] a) {
                    try { return dive(a); } catch (StackOverflowError e) { return sum(a); }
                }

                public static void main(String[] arguments) {
                    byte[] a = new byte[10000];
                    java.util.Arrays.fill(a, (byte) 2);
                    long deep = arguments.length > 0 ? dive(a) : 60000;
                    lib.Counter counter = new lib.Counter();
                    feed(a, counter);
                    System.out.print(deep + " " + sum(a) + " " + counter.total());
                }
            }
            """;

    private static final String COUNTER =
            """
            package lib;
            public class Counter {
                private long total;
                public void add(byte x) { total += x * 5; }
                public long total() { return total; }
            }
            """;

    @TempDir static Path shared;
    private static Jars jars;
    private static Path jar;

    @TempDir Path folder;

    @BeforeAll
    static void optimize() throws IOException {
        jars = new Jars(shared);
        Map<String, byte[]> contents = jars.compile(8, APP, COUNTER);
        ClassNode module = new ClassNode();
        new ClassReader(jars.compile(9, "module app {}").get("module-info.class"))
                .accept(module, 0);
        module.module.packages = List.of("app", "lib");
        ClassWriter descriptor = new ClassWriter(0);
        module.accept(descriptor);
        contents.put("module-info.class", descriptor.toByteArray());
        jar = shared.resolve("fast.jar");
        java().with("-jar", LANEWISE, "optimize", jars.write(contents).toString())
                .with("-o", jar.toString())
                .run()
                .successfulOut();
    }

    private static Command java(String... flags) {
        return Command.java(flags).with(BRIEF);
    }

    /** Checks that the program prints its results and nothing else, and returns its report. */
    private String run(Command java, String... program) throws IOException {
        Path report = folder.resolve("report.txt");
        Command.Result result =
                java.with("-Dlanewise.link=eager", "-Dlanewise.report=" + report)
                        .with(program)
                        .run();
        assertEquals("60000 60000 100000", result.successfulOut());
        assertEquals("", result.err());
        return Files.exists(report) ? Files.readString(report) : "";
    }

    private String run(Command java) throws IOException {
        return run(java, "-cp", jar.toString(), "app.Main");
    }

    private static String both(int calls, String outcome) {
        return "app.Main.feed:4\t%d\t%s\napp.Main.sum:3\t%1$d\t%2$s\n".formatted(calls, outcome);
    }

    @Test
    void picksTheBestTargetWithNeitherAgentNorCompiler() throws IOException {
        assertEquals(both(1, Jars.hostTarget().name()), run(java(NATIVE_ACCESS)));
    }

    @ParameterizedTest
    @CsvSource({"-XX:UseAVX=0", "-Dlanewise.target=x86-64-v2"})
    void keepsToACap(String cap) throws IOException {
        assumeTrue(Architecture.host() == Architecture.X86_64, "needs an x86-64 JDK");
        assertEquals(both(1, "x86-64-v2"), run(java(NATIVE_ACCESS, cap)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ' ',
            value = {
                "cortex-a72 armv8-a",
                "max,pauth=off,sve-default-vector-length=32 armv8.2-a+sve"
            })
    void runsNativelyOnAArch64(String cpu, String target) throws IOException {
        assertEquals(both(1, target), run(AArch64Jvm.on(cpu).with(BRIEF).with(NATIVE_ACCESS)));
    }

    @ParameterizedTest
    @CsvSource({"-Dos.name=FreeBSD", "-Dos.arch=riscv64"})
    void loadsNoRuntimeOnAnotherSystem(String disguise) throws IOException {
        assertEquals("", run(java(NATIVE_ACCESS, disguise)));
    }

    @Test
    void runsAsWrittenOnAnOlderJdk() throws IOException {
        File[] installed =
                Path.of(System.getProperty("java.home")).getParent().toFile().listFiles();
        Optional<Path> older =
                Stream.of(installed)
                        .filter(home -> home.getName().matches("\\D*(8|11|17|21)\\b.*"))
                        .map(home -> home.toPath().resolve("bin/java"))
                        .filter(Files::isExecutable)
                        .findFirst();
        assumeTrue(older.isPresent(), "needs an older JDK beside this one");
        assertEquals("", run(Command.of(older.orElseThrow())));
    }

    @Test
    void runsAsWrittenIfNativeAccessIsDenied() throws IOException {
        String report = run(java("--illegal-native-access=deny"));
        assertEquals(
                2,
                report.lines()
                        .filter(it -> it.contains("\t0\tscalar: native access is denied"))
                        .count(),
                report);
    }

    @Test
    void runsAsAModuleThatHasItsOwnNativeAccess() throws IOException {
        ModuleDescriptor module =
                ModuleDescriptor.read(ByteBuffer.wrap(Jars.read(jar).get("module-info.class")));
        assertEquals(3, module.packages().size());
        assertTrue(module.exports().isEmpty() && module.opens().isEmpty());
        Command java = java("--enable-native-access=app", "--illegal-native-access=deny");
        assertEquals(
                both(1, Jars.hostTarget().name()),
                run(java, "-p", jar.toString(), "-m", "app/app.Main"));
    }

    @Test
    void aFirstEntryWithNoStackLeftDoesNoHarm() throws IOException {
        String report =
                run(java(NATIVE_ACCESS, "-Xss256k"), "-cp", jar.toString(), "app.Main", "dive");
        assertEquals(2, report.lines().filter(it -> it.matches(".*\t[12]\t[^ ]*")).count(), report);
    }

    /** The agent sees what the JVM runs, so it takes the loop that the jar cannot vouch for. */
    @Test
    void worksBesideTheAgent() throws IOException {
        Path agents = folder.resolve("agent.json");
        String agent = "-javaagent:" + LANEWISE + "=compile=eager,include=app.*,report=" + agents;
        String report = run(java(NATIVE_ACCESS, agent));
        assertTrue(report.contains("feed:4\t0\tscalar: a Java agent may have changed"), report);
        assertTrue(report.contains("sum:3\t1\t"), report);
        assertFalse(Files.readString(agents).contains("\"error\""));
    }

    @Test
    void leavesEveryIterationToACoverageTool() throws IOException {
        String jacoco =
                "-javaagent:" + NEIGHBOURS.resolve("org.jacoco.agent-runtime.jar") + "=output=none";
        assertEquals(
                both(0, "scalar: a Java agent has changed app.Main"),
                run(java(NATIVE_ACCESS, jacoco)));
    }

    @Test
    void anOldAsmReadsEveryClass() throws Exception {
        URL[] asm = {NEIGHBOURS.resolve("asm.jar").toUri().toURL()};
        Map<String, byte[]> classes = Jars.read(jar);
        classes.keySet()
                .removeIf(name -> !name.endsWith(".class") || name.startsWith("module-info"));
        try (URLClassLoader old = new URLClassLoader(asm, null)) {
            Class<?> reader = old.loadClass("org.objectweb.asm.ClassReader");
            for (String name : classes.keySet()) {
                Object file = reader.getConstructor(byte[].class).newInstance(classes.get(name));
                assertEquals(name, reader.getMethod("getClassName").invoke(file) + ".class");
            }
        }
    }
}
