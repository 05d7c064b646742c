package dev.lanewise.codegen.aarch64;

import static dev.lanewise.core.ir.Type.Scalar.F32;
import static dev.lanewise.core.ir.Type.Scalar.I16;
import static dev.lanewise.core.ir.Type.Scalar.I32;
import static dev.lanewise.core.ir.Type.Scalar.I64;
import static dev.lanewise.core.ir.Type.Scalar.I8;
import static dev.lanewise.core.ir.Type.Scalar.PTR;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.lanewise.codegen.Backend;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.ActiveLanes;
import dev.lanewise.core.ir.Op.DotProduct;
import dev.lanewise.core.ir.Op.Load;
import dev.lanewise.core.ir.Op.Store;
import dev.lanewise.core.ir.Op.Unzip;
import dev.lanewise.core.ir.Op.VScale;
import dev.lanewise.core.ir.Op.Zip;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pins the instructions that common vector idioms become. */
class SelectionTest {
    private final IrBuilder ir = new IrBuilder(new Function("f", Scalar.VOID));
    private final Value a = ir.function().addParameter(PTR);
    private final Value b = ir.function().addParameter(PTR);
    private final Value out = ir.function().addParameter(PTR);
    private final Value n = ir.function().addParameter(I64);

    @Test
    void neighbouringRegistersLoadAndStoreInPairs() {
        Vector ints = fixed(I32, 8);
        ir.store(out, ir.add(ir.load(ints, a), ir.load(ints, b)));
        assertSelects("armv8-a", "ldp ldp add add stp");
    }

    @Test
    void loadsDoNotPairAcrossAStore() {
        Vector ints = fixed(I32, 4);
        ir.store(out, ir.load(ints, a));
        ir.store(b, ir.load(ints, ir.offset(a, ir.i64(16), 1)));
        assertSelects("armv8-a", "ldr str ldr str");
    }

    @Test
    void wideningAndNarrowingFoldIntoArithmetic() {
        Value x = ir.cast(CastOp.ZEXT, ir.load(fixed(I8, 16), a), I16);
        Value y = ir.cast(CastOp.ZEXT, ir.load(fixed(I8, 16), b), I16);
        ir.store(out, ir.cast(CastOp.TRUNC, ir.binary(BinaryOp.LSHR, ir.mul(x, y), 8), I8));
        assertSelects("armv8-a", "ldr ldr umull umull2 uzp2 str");
    }

    @Test
    void saturatingNarrowsFillBothHalves() {
        ir.store(out, ir.cast(CastOp.TRUNC_SAT_SIGNED, ir.load(fixed(I32, 8), a), I16));
        assertSelects("armv8-a", "ldp sqxtn sqxtn2 str");
    }

    @ParameterizedTest
    @CsvSource({"armv8-a, false, ld3 st3", "armv9-a, true, ptrue ld3b st3b"})
    void recordsLoadAndStoreByField(String target, boolean scalable, String expected) {
        Vector bytes = new Vector(I8, new Lanes(16, scalable));
        List<Value> loads =
                IntStream.range(0, 3).mapToObj(i -> ir.load(bytes, part(a, bytes, i))).toList();
        List<Value> fields =
                IntStream.range(0, 3).mapToObj(i -> ir.emit(new Unzip<>(loads, i))).toList();
        for (int i = 0; i < 3; i++) {
            ir.store(part(out, bytes, i), ir.emit(new Zip<>(fields.reversed(), i)));
        }
        assertEquals(expected, mnemonics(target).replace(" mov", ""));
    }

    @ParameterizedTest
    @CsvSource({
        "armv8-a,      true,  ldr ldr smull smull2 ldr sadalp sadalp str",
        "neoverse-n1,  true,  ldr ldr ldr sdot str",
        "armv8-a+i8mm, false, ldr ldr ldr usdot str"
    })
    void dotProductsUseWhatTheTargetHas(String target, boolean bothSigned, String expected) {
        Value sum = ir.load(fixed(I32, 4), out);
        Value x = ir.load(fixed(I8, 16), a);
        Value y = ir.load(fixed(I8, 16), b);
        ir.store(out, ir.emit(new DotProduct<>(sum, x, true, y, bothSigned)));
        assertSelects(target, expected);
    }

    @Test
    void sveExtendsAsItLoadsAndTruncatesAsItStores() {
        Value words = ir.cast(CastOp.SEXT, ir.load(scalable(I8, 4), ir.offset(a, n, 1)), I32);
        Value shifted = ir.binary(BinaryOp.SHL, words, 3);
        ir.store(ir.offset(out, n, 2), ir.cast(CastOp.TRUNC, shifted, I16));
        assertSelects("armv9-a", "ptrue ld1sb lsl st1h");
    }

    @Test
    void sveTailRunsUnderOnePredicate() {
        Vector floats = scalable(F32, 4);
        Value active = ir.emit(new ActiveLanes<>(n, (Mask) floats.condition()));
        Value x = ir.emit(new Load<>(floats, a, active));
        Value y = ir.emit(new Load<>(floats, b, active));
        Value less = ir.and(active, ir.compare(Relation.FOLT, x, y));
        ir.emit(new Store<>(out, ir.select(less, ir.binary(BinaryOp.FADD, x, y), x), active));
        assertSelects("armv8.2-a+sve", "whilelt ld1w ld1w fcmgt fadd st1w");
    }

    @Test
    void sveMaskOfTwoRegistersNeedsNoClamps() {
        Vector ints = scalable(I32, 8);
        Value active = ir.emit(new ActiveLanes<>(n, (Mask) ints.condition()));
        ir.emit(new Store<>(out, ir.constant(ints, 7), active));
        assertSelects("armv9-a", "cntw whilelt dup st1w whilelt st1w");
    }

    @Test
    void sveKeepsAnOverwrittenOperandWithAPrefix() {
        Value x = ir.load(scalable(I32, 4), a);
        ir.store(out, ir.add(ir.unary(UnaryOp.ABS, x), x));
        assertSelects("armv9-a", "ptrue ld1w movprfx abs add st1w");
    }

    @Test
    void sveMultipliesFixedDoublewords() {
        ir.store(out, ir.mul(ir.load(fixed(I64, 2), a), ir.load(fixed(I64, 2), b)));
        assertSelects("armv9-a", "ldr ldr mul str");
    }

    @Test
    void scalableVectorOfOneLaneIsRefused() {
        ir.store(out, ir.load(scalable(I64, 1), a));
        ir.ret(null);
        Backend backend = Backend.of(AArch64Target.parse("armv9-a"));
        assertInstanceOf(Outcome.Refused.class, backend.compile(ir.function(), true));
    }

    private Value part(Value base, Vector type, int index) {
        Value unit = type.lanes().scalable() ? ir.emit(new VScale<>()) : ir.i64(1);
        return index == 0 ? base : ir.offset(base, unit, 16 * index);
    }

    private void assertSelects(String target, String expected) {
        assertEquals(expected, mnemonics(target));
    }

    private String mnemonics(String target) {
        ir.ret(null);
        return Backend.of(AArch64Target.parse(target))
                .compile(ir.function(), true)
                .orElseThrow()
                .assembly()
                .lines()
                .filter(line -> line.matches("\t[a-z].* .*"))
                .map(line -> line.substring(1, line.indexOf(' ')))
                .collect(joining(" "));
    }

    private static Vector fixed(Scalar element, int lanes) {
        return new Vector(element, Lanes.fixed(lanes));
    }

    private static Vector scalable(Scalar element, int lanes) {
        return new Vector(element, Lanes.scalable(lanes));
    }
}
