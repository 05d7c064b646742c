package dev.lanewise.core.bytecode;

import static dev.lanewise.core.bytecode.Subject.refusalOf;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Opcodes.ILOAD;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

class LoopFinderTest {
    private static final byte[] BYTES =
            Subject.bytesOf(
                    """
                    static void straight(int[] a, Object lock) { synchronized (lock) { a[0] = 1; } }
                    static void nest(int[][] m, String s) {
                        for (int[] row : m)
                            for (int i = 0; i < 9; i++) row[i] = 0;
                        while (s.isEmpty()) {}
                    }
                    static long types(byte[][] m, String[] s, char c, double d, long sum, int unused) {
                        float[] f = null;
                        if (c > 0) f = new float[3];
                        byte[] row = m[0];
                        var made = new StringBuilder();
                        for (int i = 0; i < s.length; i++) {
                            int temporary = m[0][i] + row[i] + made.length();
                            if (temporary == 0) return unused;
                            sum += temporary + c + d + f[i];
                        }
                        return sum;
                    }
                    static int handler(int[] a, int i, int seen) {
                        try { for (;; i++) seen = a[i]; } catch (RuntimeException e) { return seen; }
                    }
                    static void declaredWider(int n) {
                        Object o = new int[9];
                        while (n-- > 0) ((int[]) o)[n] = 1;
                    }
                    static void afterBranch(int[] a, int i) {
                        if (i < 0) i = 0;
                        while (i < 9) a[i++] = 0;
                    }
                    static void swaps(int[] a, int[] b) {
                        for (int i = 0; i < 9; i++) { int[] t = a; a = b; b = t; }
                    }
                    static void retries(int[] a) {
                        while (true) try { a[0]++; return; } catch (RuntimeException e) {}
                    }
                    int field;
                    Subject(int[] a) {
                        for (int i = 0; i < 9; i++) field = a[i];
                        super();
                        for (int i = 0; i < 9; i++) a[i] = field;
                    }
                    """);
    private static final Subject FRAMED = Subject.parse(BYTES, ClassReader.EXPAND_FRAMES);
    private static final Subject BARE =
            Subject.parse(BYTES, ClassReader.SKIP_FRAMES | ClassReader.SKIP_DEBUG);

    private static String describe(BytecodeLoop loop) {
        LoopInterface locals = loop.locals().orElseThrow();
        return locals.inputs().stream()
                .map(
                        in ->
                                in.slot()
                                        + ":"
                                        + in.descriptor()
                                        + (locals.state().contains(in) ? "!" : ""))
                .collect(joining(" "));
    }

    @Test
    void aHandlerThatCoversItselfIsNoLoop() {
        assertEquals(List.of(), FRAMED.loops("straight"));
    }

    @Test
    void findsNestingLinesAndArrayAccess() {
        List<BytecodeLoop> loops = FRAMED.loops("nest");
        assertEquals(List.of(0, 1, 2), loops.stream().map(BytecodeLoop::ordinal).toList());
        assertEquals(List.of(3, 4, 5), loops.stream().map(BytecodeLoop::line).toList());
        assertEquals(List.of(1, 2, 1), loops.stream().map(BytecodeLoop::depth).toList());
        assertEquals(
                List.of(false, true, true), loops.stream().map(BytecodeLoop::isInnermost).toList());
        assertEquals(
                List.of(true, true, false),
                loops.stream().map(BytecodeLoop::touchesPrimitiveMemory).toList());
    }

    @Test
    void inferredTypesAgreeWithFrames() {
        String expected =
                "0:[[B 1:Ljava/lang/Object; 2:I 3:D 5:J! 8:[F 9:[B 10:Ljava/lang/Object; 11:I!";
        assertEquals(expected, describe(FRAMED.loop("types")));
        assertEquals(expected, describe(BARE.loop("types")));
    }

    @Test
    void aFrameOverrulesInference() {
        assertEquals("0:I! 1:Ljava/lang/Object;", describe(FRAMED.loop("declaredWider")));
        assertEquals("0:I! 1:[I", describe(BARE.loop("declaredWider")));
    }

    @Test
    void aHandlerKeepsALocalLive() {
        assertEquals("0:[I 1:I! 2:I!", describe(FRAMED.loop("handler")));
    }

    @Test
    void tellsTheBackEdgesFromTheWaysIn() {
        assertEquals(
                List.of(IFGE + " enters", GOTO + " repeats"), jumpsToHeader(FRAMED, "afterBranch"));
        assertFalse(FRAMED.loop("afterBranch").bodyFallsIntoHeader());
        assertEquals(List.of(GOTO + " repeats"), jumpsToHeader(FRAMED, "handler"));
    }

    private static List<String> jumpsToHeader(Subject subject, String name) {
        RawMethod method = subject.method(name);
        BytecodeLoop loop = subject.loop(name);
        return IntStream.iterate(0, pc -> pc < method.size(), method::next)
                .filter(
                        pc ->
                                IntStream.of(method.targetsAt(pc))
                                        .anyMatch(to -> to == loop.header()))
                .mapToObj(
                        pc -> method.opcodeAt(pc) + (loop.repeatsFrom(pc) ? " repeats" : " enters"))
                .toList();
    }

    @Test
    void refusesACarriedReference() {
        assertEquals(
                "the reference in `a` changes from one iteration to the next",
                refusalOf(FRAMED.loop("swaps").locals()).message());
        assertEquals(
                "the reference in local 0 changes from one iteration to the next",
                refusalOf(BARE.loop("swaps").locals()).message());
    }

    @Test
    void refusesALoopThatRepeatsOnlyThroughAHandler() {
        assertRefused(FRAMED.loop("retries"), Kind.SHAPE, "only after catching");
    }

    @Test
    void refusesThisUntilItIsConstructed() {
        for (Subject subject : List.of(FRAMED, BARE)) {
            assertRefused(
                    subject.loops("<init>").getFirst(), Kind.SHAPE, "before it is constructed");
            assertEquals("0:Ljava/lang/Object; 1:[I 2:I!", describe(subject.loop("<init>")));
        }
    }

    /** {@code while (i > 0) a[--i] = 7}, with the test after the body. */
    private static void testAtBottom(MethodVisitor code, Label body) {
        Label test = new Label();
        code.visitJumpInsn(GOTO, test);
        code.visitLabel(body);
        code.visitIincInsn(1, -1);
        code.visitVarInsn(ILOAD, 1);
        code.visitVarInsn(ALOAD, 0);
        code.visitInsn(SWAP);
        code.visitIntInsn(BIPUSH, 7);
        code.visitInsn(IASTORE);
        code.visitLabel(test);
        code.visitVarInsn(ILOAD, 1);
        code.visitJumpInsn(IFGT, body);
        code.visitInsn(RETURN);
    }

    @Test
    void aTestAtTheBottomIsTheHeader() {
        Subject subject = Subject.assemble("([II)V", 2, code -> testAtBottom(code, new Label()));
        BytecodeLoop loop = subject.loop("run");
        assertEquals(IFGT, subject.method("run").opcodeAt(loop.header() + 1));
        assertTrue(loop.bodyFallsIntoHeader());
        assertEquals(List.of(GOTO + " enters"), jumpsToHeader(subject, "run"));
        int[] array = new int[4];
        assertEquals(List.of(0L), Subject.interpret(subject.read("run"), array, 3));
        assertArrayEquals(new int[] {7, 7, 7, 0}, array);
    }

    @Test
    void refusesAnIrreducibleLoop() {
        Subject subject =
                Subject.assemble(
                        "([II)V",
                        2,
                        code -> {
                            Label body = new Label();
                            code.visitVarInsn(ILOAD, 1);
                            code.visitJumpInsn(IFNE, body);
                            testAtBottom(code, body);
                        });
        assertRefused(subject.loop("run"), Kind.SHAPE, "more than one place");
    }

    @Test
    void refusesSubroutines() {
        Subject subject =
                Subject.assemble(
                        "([II)V",
                        3,
                        code -> {
                            Label subroutine = new Label();
                            code.visitJumpInsn(JSR, subroutine);
                            testAtBottom(code, new Label());
                            code.visitLabel(subroutine);
                            code.visitVarInsn(ASTORE, 2);
                            code.visitVarInsn(RET, 2);
                        });
        assertRefused(subject.loop("run"), Kind.SHAPE, "jsr");
    }

    @Test
    void refusesWhatIsPastALimit() {
        List<String> names = IntStream.range(0, 126).mapToObj(index -> "x" + index).toList();
        Subject subject =
                Subject.compile(
                        """
                        static void wide(long %s) { while (x0 > 0) x0 = %s; }
                        static void big(int[] a) { for (int i = 0; i < 9; i++) { %s } }
                        """
                                .formatted(
                                        String.join(", long ", names),
                                        String.join("+", names),
                                        "a[i] = i;".repeat(500)));
        assertRefused(subject.loop("wide"), Kind.LIMIT, "over 250 slots");
        assertRefused(subject.loop("big"), Kind.LIMIT, "over 2000 instructions");

        Subject huge =
                Subject.assemble(
                        "([II)V",
                        60_000,
                        code -> {
                            IntStream.range(0, 200).forEach(_ -> code.visitInsn(NOP));
                            testAtBottom(code, new Label());
                        });
        assertRefused(huge.loop("run"), Kind.LIMIT, "without stack map frames");
    }

    private static void assertRefused(BytecodeLoop loop, Kind kind, String part) {
        Refusal refusal = refusalOf(loop.locals());
        assertEquals(kind, refusal.kind());
        assertTrue(refusal.message().contains(part), refusal.message());
    }
}
