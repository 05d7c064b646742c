package dev.lanewise.core.bytecode;

import static dev.lanewise.core.bytecode.Subject.interpret;
import static dev.lanewise.core.bytecode.Subject.refusalOf;
import static org.junit.jupiter.api.Assertions.*;
import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.text.IrPrinter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Label;

class LoopReaderTest {
    private static final byte[] BYTES =
            Subject.bytesOf(
                    """
                    static long sum(char[] a, int i, int n, long total) {
                        for (; i < n; i++) total += a[i];
                        return total;
                    }
                    static int leaves(int[] a, int i, int count) {
                        while (true) {
                            count++;
                            if (a[i] == 1) break;
                            if (a[i] == 2) return -1;
                            if (a[i] == 3) throw new IllegalStateException("at " + i);
                            try { a[i] = 60 / a[i]; } catch (ArithmeticException e) { e.getCause(); }
                            i++;
                        }
                        return count;
                    }
                    static void cases(int[] a, int i) {
                        for (; i < a.length; i++) {
                            switch (a[i]) {
                                case 1, 2: a[i] = 10; continue;
                                case 3: a[i] = 20;
                                case 4: a[i]++; break;
                                case 6: return;
                                default: a[i] = switch (a[i]) { case 1000 -> 1; case -9 -> 2; default -> 3; };
                            }
                        }
                    }
                    static void shuffles(long[] a, int[] b, int i) {
                        for (; i < 2; i++) b[i] = (int) (a[i] += b[i]++) + (int) a[i]++;
                    }
                    static int waiting(int[] a, int i, int sum) {
                        return 5 + switch (i) { default -> { for (; i < 3; i++) sum += a[i]; yield sum; } };
                    }
                    static int merges(int[] a, int i, int same, int differs) {
                        for (; i < 9; i++) {
                            int dead = 0;
                            if (a[i] > 0) { differs += same; dead = 1; }
                            if (differs > 99) return dead;
                        }
                        return differs;
                    }
                    static void guards(int[] a, long[] b, int i) {
                        for (; i < 9; i++) if (b[i] < 5) a[0] /= 7;
                    }
                    static int scale;
                    Subject next;
                    float[] data;
                    float[][] rows;
                    int row;
                    void sources(Subject[] all, int i) {
                        for (; i < all.length; i++) {
                            float[] above = rows[row - 1];
                            float[] ignored = rows[0];
                            if (data != null) next.next.data[i] = above[i] * scale * all[2].row;
                        }
                    }
                    """);
    private static final Subject SUBJECT = Subject.parse(BYTES, ClassReader.EXPAND_FRAMES);
    private static final Subject BARE =
            Subject.parse(BYTES, ClassReader.SKIP_FRAMES | ClassReader.SKIP_DEBUG);

    @Test
    void handsBackTheStateAtTheHeader() {
        char[] chars = {1, 0xFFFF, 3};
        for (Subject subject : List.of(SUBJECT, BARE)) {
            JavaLoop loop = subject.read("sum");
            assertEquals(List.of(2L, 65546L), interpret(loop, chars, 0, 2, 10L));
            assertEquals(List.of(3L, 65539L), interpret(loop, chars, 0, 9, 0L));
            assertEquals(List.of(-1L, 0L), interpret(loop, chars, -1, 9, 0L));
        }
    }

    @Test
    void everyWayOutLeavesTheIterationToJava() {
        JavaLoop loop = SUBJECT.read("leaves");
        for (int stop = 0; stop <= 3; stop++) {
            int[] array = {5, 6, stop, 4};
            assertEquals(List.of(2L, -5L), interpret(loop, array, 0, -7));
            assertArrayEquals(new int[] {12, 10, stop, 4}, array);
        }
    }

    @Test
    void switchesBecomeCompares() {
        int[] array = {1, 2, 3, 4, 5, 1000, -9, 6, 1};
        assertEquals(List.of(7L), interpret(SUBJECT.read("cases"), array, 0));
        assertArrayEquals(new int[] {10, 10, 21, 5, 3, 1, 2, 6, 1}, array);
    }

    @Test
    void followsWideValuesThroughTheStack() {
        long[] longs = {10, 20};
        int[] ints = {1, 2};
        interpret(SUBJECT.read("shuffles"), longs, ints, 0);
        assertArrayEquals(new long[] {12, 23}, longs);
        assertArrayEquals(new int[] {22, 44}, ints);
    }

    @Test
    void valuesMayWaitOnTheStack() {
        assertEquals(
                List.of(3L, 6L), interpret(SUBJECT.read("waiting"), new int[] {1, 2, 3}, 0, 0));
    }

    @Test
    void refusesACounterOnTheStack() {
        Subject subject =
                Subject.assemble(
                        "([I)V",
                        1,
                        code -> {
                            Label header = new Label();
                            code.visitInsn(ICONST_0);
                            code.visitLabel(header);
                            code.visitVarInsn(ALOAD, 0);
                            code.visitInsn(SWAP);
                            code.visitInsn(IALOAD);
                            code.visitJumpInsn(GOTO, header);
                        });
        assertEquals(
                new Refusal(Kind.SHAPE, 0, "the loop keeps a value on the operand stack"),
                refusalOf(subject.read(subject.loop("run"))));
    }

    @Test
    void addsPhisOnlyForLiveValuesThatDiffer() {
        List<Value> phis =
                SUBJECT.read("merges").function().blocks().stream()
                        .flatMap(block -> block.phis().stream())
                        .toList();
        assertEquals(List.of("i", "differs", "differs"), phis.stream().map(Value::name).toList());
        assertEquals(List.of(34, 34, 37), phis.stream().map(Value::line).toList());
    }

    @Test
    void needsNoSelectForALongCompareOrAConstantDivisor() {
        String text = IrPrinter.print(SUBJECT.read("guards").function());
        assertTrue(text.contains("icmp sge i64") && text.contains("sdiv"), text);
        assertFalse(text.contains("select") || text.contains("icmp ne"), text);
    }

    @Test
    void fieldsAndRowsBecomeSources() {
        JavaLoop loop = SUBJECT.read("sources");
        List<Value> parameters = loop.function().parameters();
        assertEquals(
                "i, all.length, row, rows[row - 1].length, rows[row - 1], scale,"
                        + " all[2].row, next.next.data.length, next.next.data",
                String.join(", ", parameters.stream().map(Value::name).toList()));

        Source self = new Source.Variable(new Local(0, LocalTypes.OBJECT));
        Source rows = new Source.InstanceField(self, "Subject", "rows", "[[F");
        Source row = new Source.InstanceField(self, "Subject", "row", "I");
        assertEquals(
                new Argument.Elements(new Source.Element(rows, row, -1, "[F")),
                loop.arguments().get(4));
        assertEquals(new Pointee.JavaArray('F', 3), loop.function().pointee(parameters.get(4)));
        assertEquals(loop.arguments(), BARE.read("sources").arguments());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    for (int j : a) for (int k : a) a[j] = k; | OUTER_LOOP | contains other loops
                    a[i] = o.hashCode();                  | CALL       | calls `Object.hashCode`
                    a[i] = (int) Math.sin(i);             | CALL       | calls `Math.sin`
                    System.out.printf("%d", a[i]);        | CALL       | calls `PrintStream.printf`
                    String s = "" + a[i];                 | CALL       | builds a string
                    Runnable r = () -> {};                | CALL       | makes a lambda
                    next = this;                          | FIELD      | reference to the field `next`
                    a[i] = shared;                        | FIELD      | volatile field `shared`
                    new Object();                         | OBJECTS    | instance of `Object`
                    int[] t = new int[i];                 | OBJECTS    | allocates an array
                    synchronized (o) { a[i] = 0; }        | OBJECTS    | takes a lock
                    m[i] = a;                             | OBJECTS    | stores references
                    a[i] = m[i][0];                       | OBJECTS    | a row of `m`
                    (i > 3 ? a : m[0])[i] = 0;            | OBJECTS    | chooses which array
                    if (o instanceof String) a[i] = 0;    | OBJECTS    | type `String`
                    if (o == a) a[i] = 0;                 | OBJECTS    | compares references
                    Object c = int[].class;                  | OBJECTS    | not a number
                    a[i] %= 1.5f;                         | OPERATION  | floating-point `%`
                    int t = a.length;                     | ACCESS     | no primitive array
                    switch (i) { case 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17: a[i]++; } | LIMIT | 16 cases
                    """)
    void refusesInTheUsersTerms(String body, Kind kind, String part) {
        Subject subject =
                Subject.compile(
                        """
                        int plain; volatile int shared; Subject next;
                        void run(int[] a, int[][] m, boolean[] flags, Object o) {
                            for (int i = 0; i < 9; i++) { %s }
                        }
                        """
                                .formatted(body));
        Refusal refusal = refusalOf(subject.read(subject.loops("run").getFirst()));
        assertEquals(new Refusal(kind, 3, refusal.message()), refusal);
        assertTrue(refusal.message().contains(part), refusal.message());
    }
}
