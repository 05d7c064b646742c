package dev.lanewise.core.text;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.interpret.LoadedModule;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.ir.Catalogue;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Samples;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IrParserTest {
    private static final String SAMPLE =
            """
            target triple = "x86_64-pc-linux-gnu"
            %pair = type { i8, [2 x i32] }
            @"größe" = internal global %pair { i8 1, [2 x i32] [i32 2, i32 -3] }, align 4
            @next = constant ptr getelementptr inbounds (%pair, ptr @"gr\\C3\\B6\\C3\\9Fe", i64 0, i32 1)

            define signext i16 @sum(i32 noundef %0) #0 {
              %2 = load ptr, ptr @next, align 8, !tbaa !0
              %slot = alloca i32
              br label %3
            done: ; out of order
              %r = trunc nsw i32 %s.next to i16
              ret i16 %r
            3:
              %i = phi i32 [ 0, %1 ], [ %i.next, %3 ]
              %s = phi i32 [ 0, %1 ], [ %s.next, %3 ]
              %at = getelementptr inbounds nuw i32, ptr %2, i32 %i
              %x = load i32, ptr %at
              %v = insertelement <2 x i32> <i32 1, i32 2>, i32 %x, i64 0
              %w = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> zeroinitializer
              %y = tail call range(i32 0, 9) i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %w)
              %s.next = add nsw i32 %s, %y
              store i32 %s, ptr %slot
              %i.next = add i32 %i, 1
              switch i32 %i.next, label %3 [
                i32 2, label %done
              ]
            }
            attributes #0 = { nounwind memory(argmem: read) "frame-pointer"="none" }
            !0 = !{!"a", i64 0}
            """;

    private static long run(String text, String function, long... arguments) {
        return new LoadedModule(IrParser.parse(text), 1, new Memory(), Map.of())
                .run(function, arguments)
                .result();
    }

    @Test
    void readsGlobalsAndBlocksInAnyOrderWithAnyLineEnds() {
        assertEquals(-2, run(SAMPLE, "sum", 0));
        assertEquals(-2, run(SAMPLE.replace("\n", "\r\n"), "sum", 0));
        assertEquals(-2, run(IrPrinter.print(IrParser.parse(SAMPLE)), "sum", 0));
    }

    @Test
    void readsBackEveryOperation() {
        for (Lanes lanes : List.of(Lanes.fixed(8), Lanes.scalable(8))) {
            for (Op<Catalogue.Hole> op : Catalogue.of(lanes)) {
                Function function =
                        Samples.returning(
                                op.type(),
                                (ir, _) ->
                                        ir.emit(
                                                op.map(
                                                        hole ->
                                                                ir.function()
                                                                        .addParameter(
                                                                                hole.type()))));
                String text = IrPrinter.print(function);
                assertEquals(text, IrPrinter.print(IrParser.parse(text)));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    %r = call i8 @llvm.fshl.i8(i8 1, i8 -128, i8 9)                    | 3
                    %t = mul i33 4294967295, 3 %u = lshr i33 %t, 27 %r = trunc i33 %u to i8 | 31
                    %t = trunc i8 13 to i3 %u = udiv i3 %t, 2 %r = zext i3 %u to i8    | 2
                    %t = add i3 7, 6 %r = sext i3 %t to i8                             | -3
                    %t = icmp ult i5 15, 16 %r = zext i1 %t to i8                      | 1
                    %r = call i8 @llvm.fshr.i8(i8 1, i8 2, i8 0)                       | 2
                    %r = call i8 @llvm.fshr.i8(i8 3, i8 3, i8 1)                       | -127
                    %r = call i8 @llvm.scmp.i8.i32(i32 -1, i32 1)                      | -1
                    %r = call i8 @llvm.ucmp.i8.i32(i32 -1, i32 1)                      | 1
                    %t = call float @llvm.trunc.f32(float -2.5) %r = fptosi float %t to i8 | -2
                    %t = call double @llvm.copysign.f64(double 3.0, double -0.0) %r = fptosi double %t to i8 | -3
                    %t = uitofp i8 200 to float %r = fptoui float %t to i8              | -56
                    """)
    void expandsWhatTheIrLacks(String instructions, long expected) {
        String body = instructions.replaceAll(" (%. =)", "\n$1");
        assertEquals(expected, run("define i8 @f() {\n" + body + "\nret i8 %r\n}", "f"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sadd", "uadd", "ssub", "usub", "smul", "umul"})
    void overflowIsThatOfTrueIntegers(String op) {
        String text =
                """
                define i1 @f(i8 %a, i8 %b) {
                  %pair = call { i8, i1 } @llvm.OP.with.overflow.i8(i8 %a, i8 %b)
                  %r = extractvalue { i8, i1 } %pair, 1
                  ret i1 %r
                }
                """;
        LoadedModule module =
                new LoadedModule(IrParser.parse(text.replace("OP", op)), 1, new Memory(), Map.of());
        int least = op.startsWith("s") ? -128 : 0;
        for (int a = least; a < least + 256; a++) {
            for (int b = least; b < least + 256; b += 3) {
                int exact = op.endsWith("add") ? a + b : op.endsWith("sub") ? a - b : a * b;
                assertEquals(
                        exact < least || exact >= least + 256, module.run("f", a, b).result() != 0);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    %r = atomicrmw add ptr %p, i32 1 seq_cst | 2:6: the instruction `atomicrmw` is not supported
                    %r = load volatile i32, ptr %p           | 2:11: the keyword `volatile` is not supported
                    %r = load i128, ptr %p                   | 2:11: the type `i128` is not supported
                    %r = load i32, i32* %p                   | 2:19: typed pointers are not supported
                    %r = load { i32, i32 }, ptr %p           | 2:11: a structure as a value is not supported
                    %r = add i32 %r, 1                       | 2:14: `%r` is not defined on every path
                    %r = add i32 %p, 1                       | 2:14: `%p` does not have the type `i32`
                    %r = add i8 300, 1                       | 2:13: expected a value of type `i8`
                    %r = fadd i32 1, 1                       | 2:6: cannot take this `fadd`
                    call void @llvm.va_start.p0(ptr %p)      | 2:11: the intrinsic `@llvm.va_start.p0` is not
                    call void @f(ptr byval(i32) %p)          | 2:18: the keyword `byval` is not supported
                    call void @g()                           | 2:11: `@g` is not declared
                    br label %nowhere                        | 2:10: the block `%nowhere` is not defined
                    """)
    void errorNamesPlaceAndConstruct(String line, String message) {
        assertError(message, "define void @f(ptr %p) {\n" + line + "\nret void\n}");
    }

    private static void assertError(String part, String text) {
        String message =
                assertThrows(IrSyntaxException.class, () -> IrParser.parse(text)).getMessage();
        assertTrue(message.contains(part), message);
    }

    @Test
    void hostileTextIsAnError() {
        assertError(
                "nested",
                "@g = global " + "[1 x ".repeat(100_000) + "i8" + "]".repeat(100_000) + " undef");
        assertError("nested", "%t = type { %t }\n@g = global %t undef");
        assertError(
                "larger than any memory", "@g = global [99999999999 x [99999999999 x i64]] undef");
        assertError(
                "too large",
                "@g = global { [999999999 x i8], i8 } { [999999999 x i8] undef, i8 1 }");
        assertError(
                "irreducible",
                "define void @f(i1 %c) {\nbr i1 %c, label %a, label %b\na:\nbr label %b\nb:\nbr label %a\n}");
    }

    @Test
    void longGapsInContentsAreZeros() {
        IrModule.Variable variable =
                IrParser.parse(
                                "@g = global { i16, [200 x i8], [3 x i8] } { i16 513, [200 x i8] undef, [3 x i8] c\"\\03\\00\\04\" }")
                        .variables()
                        .getFirst();
        byte[] expected = new byte[206];
        expected[0] = 1;
        expected[1] = 2;
        expected[202] = 3;
        expected[204] = 4;
        for (int from = 0; from <= expected.length; from++) {
            for (int to = from; to <= expected.length; to++) {
                assertArrayEquals(Arrays.copyOfRange(expected, from, to), variable.bytes(from, to));
            }
        }
    }

    /** Any exception but the parser's own fails the test. */
    @Test
    void damagedTextParsesOrIsAnError() {
        List<String> texts = new ArrayList<>();
        for (int end = 0; end < SAMPLE.length(); end++) {
            texts.add(SAMPLE.substring(0, end));
        }
        Random random = new Random(1);
        List<String> words = List.of(SAMPLE.split("(?<=[ \n(,])|(?=[,)\n])"));
        for (int i = 0; i < 20_000; i++) {
            List<String> damaged = new ArrayList<>(words);
            damaged.set(random.nextInt(words.size()), words.get(random.nextInt(words.size())));
            texts.add(String.join("", damaged));
        }
        int errors = 0;
        for (String text : texts) {
            try {
                IrParser.parse(IrPrinter.print(IrParser.parse(text)));
            } catch (IrSyntaxException e) {
                assertTrue(e.line() >= 1 && e.column() >= 1, text);
                errors++;
            }
        }
        assertTrue(errors > texts.size() / 2);
    }
}
