package dev.lanewise.driver.agent;

import static dev.lanewise.driver.agent.Subject.ramp;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Opcodes.ASM9;

import dev.lanewise.core.Outcome;
import dev.lanewise.testing.JavaSource;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.commons.SimpleRemapper;
import picocli.CommandLine;

/** Where calls go. The JVM verifies every class that these tests load. */
class RewritingTest {
    private static final String SUM = "for (int i = 0; i < a.length; i++) s += a[i];";

    @ParameterizedTest
    @ValueSource(
            strings = {
                // entered by jumps
                "int i = 0; if (a[0] > 0) i = 1; while (i < a.length) a[i++] = 0; return i;",
                "int i = 0; switch (a[0]) { case 1: i = 2; case 2: break; case 3: i = 1; }"
                        + " while (i < a.length) a[i++] = 0; return i;",
                "int i = 0; while (i < 3) a[i++] = 1; while (i < 9) a[i++] = 2; return i;",
                // values and an object under construction on the stack
                "return 7L + switch (a.length) { default -> { long s = 0; "
                        + SUM
                        + " yield s; } };",
                "return new java.util.Date(switch (a.length) { default -> { int s = 0; "
                        + SUM
                        + " yield s; } });",
                // inside handlers' ranges
                "int i = 0; synchronized (a) { while (i < a.length) a[i++] = 0; } return i;",
                "int i = 0; try { while (i < 99) a[i++] = 0; } catch (RuntimeException e) {} return i;"
            })
    void everyWayIntoALoopMeetsItsCallOnce(String body) {
        Subject subject = Subject.of("class T { static Object run(int[] a) { " + body + " } }");
        subject.check(() -> List.of(ramp(20))).assertCalls(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "int s; T(int[] a) { LOOP } static Object run(int[] a) { return new T(a).s; }",
                "T(int[] a) { int s = 0; LOOP super(); a[0] = s; }"
                        + " static void run(int[] a) { new T(a); }",
                "static Object run(int[] a) { java.util.function.IntUnaryOperator f ="
                        + " s -> { LOOP return s; }; return f.applyAsInt(3); }"
            })
    void loopsInConstructorsAndLambdasRunAsKernels(String members) {
        Subject subject = Subject.of("class T { " + members.replace("LOOP", SUM) + " }");
        subject.check(() -> List.of(ramp(20))).assertCalls(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"case 1, 2, 3", "case 2, 2000"})
    void aSwitchMayBeABackEdge(String cases) {
        int[] calls = {0};
        String loop = "while (i < 9) switch (a[i++]) { " + cases + ": a[0] = i; default: }";
        Map<String, byte[]> classes =
                JavaSource.compile("class T { static void run(int[] a, int i) { " + loop + " } }");
        new Subject(classes, standingStill(calls)).check(() -> List.of(ramp(20), 0));
        assertEquals(1, calls[0]);
    }

    /** Its kernels count their calls, and give the zeros with which these loops start. */
    private static KernelCompiler standingStill(int[] calls) {
        return (_, loop) ->
                Outcome.of(
                        RewritingLoader.emulate(
                                loop,
                                Subject.scalarKernel(loop, true, Long.MAX_VALUE),
                                _ -> {
                                    calls[0]++;
                                    return 0;
                                }));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "interface T { static int run(int[] a) { int s = 0; " + SUM + " return s; } }",
                "class T { int t; T(int[] a) { int s = 0; "
                        + SUM
                        + " super(); t = s; } static int run(int[] a) { return new T(a).t; } }",
                "class T { static int t; static { int[] a = {1, 2}; int s = 0; "
                        + SUM
                        + " t = s; } static int run(int[] a) { return t; } }",
                "class T { static void run(int[] a) { int i = 0; loop(a, i); }"
                        + " static void loop(int[] a, int i) { do a[i] = i; while (++i < 9); } }"
            })
    void everyKindOfMethodTakesACall(String source) {
        Subject.of(source).check(() -> List.of(ramp(20))).assertCalls(1);
    }

    /** {@code long run(int[] a)} sums with the test at the bottom, as older compilers have it. */
    private static byte[] testAtBottom(int version) {
        ClassWriter writer =
                new ClassWriter(
                        (version & 0xFFFF) < V1_7
                                ? ClassWriter.COMPUTE_MAXS
                                : ClassWriter.COMPUTE_FRAMES);
        writer.visit(version, 0, "T", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_STATIC, "run", "([I)J", null, null);
        Label body = new Label();
        Label test = new Label();
        code.visitInsn(LCONST_0);
        code.visitVarInsn(LSTORE, 1);
        code.visitInsn(ICONST_0);
        code.visitVarInsn(ISTORE, 3);
        code.visitJumpInsn(GOTO, test);
        code.visitLabel(body);
        code.visitVarInsn(ALOAD, 0);
        code.visitVarInsn(ILOAD, 3);
        code.visitInsn(IALOAD);
        code.visitInsn(I2L);
        code.visitVarInsn(LLOAD, 1);
        code.visitInsn(LADD);
        code.visitVarInsn(LSTORE, 1);
        code.visitIincInsn(3, 1);
        code.visitLabel(test);
        code.visitVarInsn(ILOAD, 3);
        code.visitVarInsn(ALOAD, 0);
        code.visitInsn(ARRAYLENGTH);
        code.visitJumpInsn(IF_ICMPLT, body);
        code.visitVarInsn(LLOAD, 1);
        code.visitInsn(LRETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    @ParameterizedTest
    @ValueSource(ints = {V1_1, V1_4, V1_5, V1_6, V1_7, V25})
    void theBackEdgeSkipsTheCallInEveryVersion(int version) {
        int[] calls = {0};
        Map<String, byte[]> classes = Map.of("T", testAtBottom(version));
        new Subject(classes, standingStill(calls)).check(() -> List.of(ramp(20)));
        assertEquals(1, calls[0]);
        new Subject(classes, Subject.INTERPRETED).check(() -> List.of(ramp(20))).assertCalls(1);
    }

    /** The padding is in statements of three bytes; the loop and the rest take 25 more. */
    @ParameterizedTest
    @CsvSource({
        "89, vectorized",
        "99, scalar",
        "101, vectorized",
        "2657, scalar",
        "2660, vectorized"
    })
    void noCallTakesAMethodAcrossALimitOfTheJvm(int padding, String status) {
        Subject subject =
                Subject.of(
                        "class T { static int run(int[] a) { int s = 0; "
                                + "s++;".repeat(padding)
                                + SUM
                                + " return s; } }");
        assertEquals(status, subject.check(() -> List.of(ramp(9))).loop().verdict().status());
    }

    @Test
    void loopsWithNoCallAreReportedWithTheirReasons() {
        Subject subject =
                Subject.of(
                        """
                        class T {
                            static void run(int[] a) {
                                for (int r = 0; r < 2; r++)
                                    for (int i = 0; i < 9; i++) { a[i] = r; a = a.clone(); }
                            }
                        }
                        """);
        subject.check(() -> List.of(ramp(9))).assertScalar("reference");
        assertEquals(List.of(3, 4), subject.loader.loops().stream().map(l -> l.line()).toList());
    }

    @Test
    void localsPastTheShortFormsArePassed() {
        String padding =
                IntStream.range(0, 150).mapToObj(i -> "long p" + i + " = 0;").collect(joining());
        Subject.of(
                        "class T { static int run(int[] a) { "
                                + padding
                                + "int s = 0; "
                                + SUM
                                + " return s; } }")
                .check(() -> List.of(ramp(20)))
                .assertCalls(1);
    }

    /** The tail, which is copied, has a switch and a handler, and throws once. */
    @Test
    void theCopyOfATailKeepsItsSwitchAndItsHandlers() {
        Subject subject =
                Subject.of(
                        """
                        class T {
                            static Object run(int[] a) {
                                int s = 0;
                                for (int i = 0; i < a.length; i++) {
                                    if (a[i] % 5 == 0) s += new String("ab").length();
                                    try {
                                        switch (a[i] & 3) { case 0 -> s++; case 1 -> s -= 7; default -> s *= 3; }
                                        s += 100 / (a[i] - 5);
                                    } catch (ArithmeticException e) { s = -s; }
                                }
                                return s;
                            }
                        }
                        """);
        subject.check(() -> List.of(ramp(40)));
        assertTrue(subject.loop().nativeCalls().orElseThrow() > 3);
    }

    @Test
    void aModuleMayHaveMoreLoopsThanOneHolderHasGates() throws ClassNotFoundException {
        String methods =
                IntStream.range(0, 1000)
                        .mapToObj(i -> "static void m" + i + "(int[] a, int s) {" + SUM + "}")
                        .collect(joining());
        Map<String, byte[]> classes =
                new TreeMap<>(
                        JavaSource.compile(
                                "class Many {"
                                        + methods
                                        + "} class T { static int run(int[] a) {"
                                        + " int s = 0; "
                                        + SUM
                                        + " return s; } }"));
        for (int copy = 0; copy < 33; copy++) {
            ClassWriter writer = new ClassWriter(0);
            Remapper renamer = new SimpleRemapper(ASM9, "Many", "Many" + copy);
            new ClassReader(classes.get("Many")).accept(new ClassRemapper(writer, renamer), 0);
            classes.put("Many" + copy, writer.toByteArray());
        }
        Subject subject = new Subject(classes, Subject.INTERPRETED);
        for (int copy = 0; copy < 33; copy++) {
            subject.loader.loadClass("Many" + copy);
        }
        subject.check(() -> List.of(ramp(20))).assertCalls(1);
    }

    @Test
    void aDefinitionThatIsTriedAgainTakesNoNewSwitches() {
        Subject subject =
                Subject.of(
                        "class T { static int run(int[] a) { int s = 0; " + SUM + " return s; } }");
        assertArrayEquals(subject.loader.rewrite("T"), subject.loader.rewrite("T"));
        subject.check(() -> List.of(ramp(20))).assertCalls(1);
    }

    @Test
    void aClassGainsNoMember() throws ClassNotFoundException {
        Class<?> type =
                Subject.of("class T { static void run(int[] a, int s) { " + SUM + " } }")
                        .loader
                        .loadClass("T");
        assertEquals(1, type.getDeclaredMethods().length);
        assertEquals(0, type.getDeclaredFields().length);
    }

    @ParameterizedTest
    @ValueSource(classes = {ClassReader.class, CommandLine.class})
    void realLibrariesStillVerify(Class<?> member)
            throws IOException, URISyntaxException, ClassNotFoundException {
        Path jar = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
        Map<String, byte[]> classes = new TreeMap<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String name = entry.getName();
                if (name.endsWith(".class") && !name.endsWith("module-info.class")) {
                    byte[] bytes = zip.getInputStream(entry).readAllBytes();
                    classes.put(new ClassReader(bytes).getClassName().replace('/', '.'), bytes);
                }
            }
        }
        RewritingLoader loader = new RewritingLoader(classes, Subject.INTERPRETED);
        for (String name : classes.keySet()) {
            assertDoesNotThrow(loader.loadClass(name)::getDeclaredMethods); // links the class
        }
        assertTrue(loader.loops().stream().anyMatch(l -> l.verdict().status().equals("cold")));
    }
}
