package dev.lanewise.core.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.ir.Catalogue;
import dev.lanewise.core.ir.Catalogue.Hole;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Samples;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import dev.lanewise.testing.Tool;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IrPrinterTest {
    private static void assertAssembles(String text) {
        assertEquals("", Tool.LLVM_AS.command("--disable-output").input(text).run().err());
    }

    @Test
    void printsBlockParametersAsPhis() {
        String text = IrPrinter.print(Samples.exchange());
        assertEquals(
                """
                define i32 @exchange(i32 %n) {
                entry:
                  br label %loop

                loop:
                  %i = phi i32 [ 0, %entry ], [ %i.1, %loop ]
                  %a = phi i32 [ 7, %entry ], [ %b, %loop ]
                  %b = phi i32 [ %n, %entry ], [ %a, %loop ]
                  %i.1 = add i32 %i, 1
                  %0 = icmp slt i32 %i.1, %n
                  br i1 %0, label %loop, label %exit

                exit:
                  ret i32 %a
                }
                """,
                text);
        assertAssembles(text);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void llvmAcceptsEveryOperation(boolean scalable) {
        Function function = new Function("all", Scalar.VOID);
        IrBuilder ir = new IrBuilder(function);
        for (Op<Hole> op : Catalogue.of(new Lanes(8, scalable))) {
            ir.emit(op.map(hole -> function.addParameter(hole.type())));
            ir.emit(op.map(hole -> ir.constant(hole.type(), 0x7FA0_0001)));
        }
        ir.ret(null);
        assertAssembles(IrPrinter.print(function));
    }

    @Test
    void noTwoOperationsPrintAlike() {
        OpPrinter<Hole> printer = new OpPrinter<>(_ -> "%x", IrPrinterTest::withMaskWidth);
        List<Op<Hole>> ops = Catalogue.of(Lanes.fixed(8));
        assertEquals(ops.size(), ops.stream().map(printer::print).distinct().count());
    }

    private static String withMaskWidth(Type type) {
        return type + "/" + type.laneBits();
    }

    @Test
    void namesAreUniqueAndQuoted() {
        Function function = new Function("a.B.<init>", Scalar.VOID);
        for (String name : List.of("", "0", "entry", "x.1", "x", "x", "größe", "a \"b\"\\\n")) {
            function.addParameter(Scalar.I8).named(name);
        }
        new IrBuilder(function).ret(null);
        String text = IrPrinter.print(function);
        assertEquals(
                """
                define void @"a.B.<init>"(i8 %0, i8 %"0", i8 %entry, i8 %x.1, i8 %x, i8 %x.2, \
                i8 %"größe", i8 %"a \\22b\\22\\5C\\0A") {
                entry.1:
                  ret void
                }
                """,
                text);
        assertAssembles(text);
    }

    @Test
    void keepsWhatLlvmTypesLack() {
        Function function = new Function("f", Scalar.VOID);
        function.addParameter(Scalar.PTR, new Pointee.JavaArray('B', 1));
        Value length = function.addParameter(Scalar.I32);
        IrBuilder ir = new IrBuilder(function);
        Type.Mask mask = new Type.Mask(16, Lanes.fixed(8));
        ir.emit(new Op.ActiveLanes<>(ir.resize(length, Scalar.I64, true), mask));
        ir.ret(null);
        String text = IrPrinter.print(function);
        assertTrue(text.contains("ptr \"array-of\"=\"B\" \"length-parameter\"=\"1\" %0"), text);
        assertTrue(text.contains("(i64 0, i64 %2), !governs !{i32 16}"), text);
        assertAssembles(text);
    }

    @ParameterizedTest
    @CsvSource({
        "3DCCCCCD, 0.10000000149011612",
        "80000000, -0.0",
        "FF800000, 0xFFF0000000000000",
        "7FA00001, 0x7FF4000020000000"
    })
    void floatsKeepTheirBits(String bits, String literal) {
        assertEquals(literal, Syntax.literal(Scalar.F32, Integer.parseUnsignedInt(bits, 16)));
    }

    @Test
    void callersSpellOperandsAndTypes() {
        OpPrinter<Hole> printer = new OpPrinter<>(_ -> "vp%1", type -> "<VF x " + type + ">");
        assertEquals(
                "call <VF x float> @llvm.sqrt(<VF x float> vp%1)",
                printer.print(new Op.Unary<>(UnaryOp.SQRT, new Hole(Scalar.F32))));
    }
}
