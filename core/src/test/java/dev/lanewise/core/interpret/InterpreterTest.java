package dev.lanewise.core.interpret;

import static dev.lanewise.core.ir.Samples.returning;
import static dev.lanewise.core.ir.Type.Scalar.*;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Flags.Flag;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Samples;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterpreterTest {
    /** Four lanes, since every test runs with a vscale of 2. */
    private static final Vector INTS = new Vector(I32, Lanes.scalable(2));

    private final Memory memory = new Memory();
    private final int[] array = {10, 11, 12};
    private final MemorySegment segment = MemorySegment.ofArray(array);
    private final long address = memory.map(segment, 4);

    private interface Body {
        Value build(IrBuilder ir);
    }

    private Execution run(Function function, long... arguments) {
        return new Interpreter(function, 2).run(memory, arguments);
    }

    private Execution run(Type type, Body body) {
        return run(returning(type, (ir, _) -> body.build(ir)));
    }

    private void perform(Consumer<IrBuilder> body) {
        Function function = new Function("f", VOID);
        IrBuilder ir = new IrBuilder(function);
        body.accept(ir);
        ir.ret(null);
        run(function);
    }

    private void assertLanes(Type type, Body body, long... expected) {
        assertArrayEquals(expected, run(type, body).lanes().stream().mapToLong(x -> x).toArray());
    }

    private static void assertUndefined(String expected, Runnable action) {
        String message = assertThrows(UndefinedBehaviour.class, action::run).getMessage();
        assertTrue(message.contains(expected), message);
    }

    private static Value from(IrBuilder ir, int first) {
        return ir.binary(BinaryOp.ADD, ir.emit(new Op.StepVector<>(INTS)), first);
    }

    private static Value below(IrBuilder ir, int count) {
        return ir.emit(new Op.ActiveLanes<>(ir.i64(count), (Mask) INTS.condition()));
    }

    /** 1 << 30, 1 << 31, and two lanes of poison. */
    private static Value halfPoison(IrBuilder ir) {
        return ir.binary(BinaryOp.SHL, ir.constant(INTS, 1), from(ir, 30));
    }

    private Value pointer(IrBuilder ir) {
        return ir.constant(PTR, address);
    }

    @Test
    void phisChangeAllAtOnce() {
        Execution even = run(Samples.exchange(), 4);
        assertEquals(4, even.result());
        assertEquals(0, even.vectorOperations());
        assertEquals(7, run(Samples.exchange(), 5).result());
    }

    @Test
    void countsVectorOperations() {
        Execution sum = run(I32, ir -> ir.emit(new Op.Reduce<>(BinaryOp.ADD, from(ir, 1))));
        assertEquals(10, sum.result());
        assertEquals(3, sum.vectorOperations());
    }

    @Test
    void shufflesFollowVscale() {
        assertLanes(I64, ir -> ir.laneCount(INTS.lanes()), 4);
        assertLanes(I32, ir -> ir.emit(new Op.ExtractLane<>(from(ir, 0), -2)), 2);
        assertLanes(INTS, ir -> ir.splat(ir.constant(I32, 9), INTS.lanes()), 9, 9, 9, 9);
        assertLanes(INTS, ir -> ir.emit(new Op.Splice<>(from(ir, 0), from(ir, 10))), 3, 10, 11, 12);
        assertLanes(INTS, ir -> ir.emit(new Op.Unzip<>(thirds(ir), 1)), 1, 10, 13, 22);
        assertLanes(INTS, ir -> ir.emit(new Op.Zip<>(thirds(ir), 1)), 11, 21, 2, 12);
        Lanes half = Lanes.scalable(1);
        assertLanes(
                INTS.withLanes(half), ir -> ir.emit(new Op.Slice<>(from(ir, 0), 1, half)), 2, 3);
        Type twice = INTS.withLanes(Lanes.scalable(4));
        assertLanes(
                twice,
                ir -> ir.emit(new Op.Concat<>(from(ir, 4), from(ir, 0))),
                4,
                5,
                6,
                7,
                0,
                1,
                2,
                3);
    }

    private static List<Value> thirds(IrBuilder ir) {
        return List.of(from(ir, 0), from(ir, 10), from(ir, 20));
    }

    @ParameterizedTest
    @CsvSource({"true, true, 2", "true, false, -254", "false, true, -510", "false, false, 64770"})
    void dotProductExtendsEachFactor(boolean leftSigned, boolean rightSigned, long product) {
        Vector bytes = new Vector(I8, Lanes.scalable(8));
        Body total =
                ir -> {
                    Value left = ir.constant(bytes, -1);
                    Value right = ir.constant(bytes, -2);
                    Value sums =
                            ir.emit(
                                    new Op.DotProduct<>(
                                            from(ir, 0), left, leftSigned, right, rightSigned));
                    return ir.emit(new Op.Reduce<>(BinaryOp.ADD, sums));
                };
        assertLanes(I32, total, 6 + 16 * product);
    }

    @Test
    void maskedOffLanesAreNotTouched() {
        assertLanes(
                INTS, ir -> ir.emit(new Op.Load<>(INTS, pointer(ir), below(ir, 3))), 10, 11, 12, 0);
        assertLanes(
                INTS,
                ir -> ir.emit(new Op.Gather<>(INTS, pointer(ir), from(ir, 1), below(ir, 2))),
                11,
                12,
                0,
                0);
        perform(ir -> ir.emit(new Op.Store<>(pointer(ir), halfPoison(ir), below(ir, 2))));
        assertArrayEquals(new int[] {1 << 30, 1 << 31, 12}, array);
        assertEquals("{0, 1, 2, 3, 4, 5, 6, 7}", memory.written(segment).toString());
    }

    @Test
    void theLaterLaneOfAScatterWins() {
        perform(
                ir ->
                        ir.emit(
                                new Op.Scatter<>(
                                        pointer(ir), ir.constant(INTS, 1), from(ir, 0), null)));
        assertArrayEquals(new int[] {10, 3, 12}, array);
    }

    @Test
    void anArrayHasOneAddress() {
        assertEquals(4, address % 4096);
        assertEquals(address, memory.map(MemorySegment.ofArray(array), 16));
        MemorySegment slice = segment.asSlice(8);
        assertEquals(address + 8, memory.map(slice));
        perform(ir -> ir.store(ir.constant(PTR, address + 7), ir.constant(I16, 0)));
        assertEquals("{0}", memory.written(slice).toString());
    }

    @Test
    void accessOutsideASegment() {
        assertUndefined(
                "a load of i32 at offset 12 of a segment of 12 bytes, at `%0 = load",
                () -> run(INTS, ir -> ir.load(INTS, pointer(ir))));
        assertUndefined(
                "a store of i64 at the unmapped address 0x0",
                () -> perform(ir -> ir.store(ir.constant(PTR, 0), ir.i64(1))));
    }

    @ParameterizedTest
    @CsvSource({
        "ADD, NSW, 100, 27, 28",
        "ADD, NUW, 100, -101, -100",
        "SUB, NSW, -100, 28, 29",
        "SUB, NUW, 100, 100, 101",
        "MUL, NSW, -16, 8, -8",
        "MUL, NUW, 16, 15, 16",
        "SHL, NSW, 1, 6, 7",
        "SHL, NUW, 2, 6, 7",
        "SDIV, EXACT, -12, 4, 5",
        "UDIV, EXACT, -6, 5, 3",
        "LSHR, EXACT, -4, 2, 3",
        "ASHR, EXACT, 0, 7, 8"
    })
    void aBrokenPromiseIsPoison(BinaryOp op, Flag flag, long left, long keeps, long breaks) {
        Function promised =
                returning(
                        I8,
                        (ir, p) -> ir.emit(new Op.Binary<>(op, p[0], p[1], Flags.of(flag))),
                        I8,
                        I8);
        Function plain = returning(I8, (ir, p) -> ir.binary(op, p[0], p[1]), I8, I8);
        assertEquals(run(plain, left, keeps), run(promised, left, keeps));
        assertUndefined("poison reaches a return", () -> run(promised, left, breaks));
    }

    @ParameterizedTest
    @CsvSource({"NNAN, 0", "NINF, 1"})
    void aRuledOutQuotientIsPoison(Flag flag, double dividend) {
        Function divide =
                returning(
                        F32,
                        (ir, p) ->
                                ir.emit(new Op.Binary<>(BinaryOp.FDIV, p[0], p[1], Flags.of(flag))),
                        F32,
                        F32);
        assertEquals(
                F32.encode(dividend), run(divide, F32.encode(dividend), F32.encode(1)).result());
        assertUndefined("poison", () -> run(divide, F32.encode(dividend), 0));
    }

    @ParameterizedTest
    @CsvSource({
        "FPTOSI, 2147483647.9, 2147483647, 2147483648",
        "FPTOSI, -2147483648.9, -2147483648, -2147483649",
        "FPTOSI, 0, 0, NaN",
        "FPTOUI, -0.9, 0, -1",
        "FPTOUI, 4294967295, -1, 4294967296"
    })
    void aCastOutOfRangeIsPoison(CastOp op, double inside, long result, double outside) {
        Function cast = returning(I32, (ir, p) -> ir.cast(op, p[0], I32), F64);
        assertEquals(result, run(cast, F64.encode(inside)).result());
        assertUndefined("poison", () -> run(cast, F64.encode(outside)));
    }

    @Test
    void anInboundsOffsetEndsJustPastItsSegment() {
        Flags inbounds = Flags.of(Flag.INBOUNDS);
        Function offset =
                returning(
                        PTR,
                        (ir, p) -> ir.emit(new Op.Offset<>(pointer(ir), p[0], 4, inbounds)),
                        I64);
        assertEquals(address + 12, run(offset, 3).result());
        assertUndefined("poison", () -> run(offset, 4));
    }

    @Test
    void aSelectDiscardsPoison() {
        assertLanes(
                INTS, ir -> ir.select(below(ir, 1), halfPoison(ir), from(ir, 0)), 1 << 30, 1, 2, 3);
    }

    @Test
    void poisonMustNotReachMemory() {
        assertUndefined(
                "poison reaches a store in lane 2",
                () -> perform(ir -> ir.store(pointer(ir), halfPoison(ir))));
        assertUndefined(
                "poison reaches the mask",
                () -> run(INTS, ir -> ir.emit(new Op.Load<>(INTS, pointer(ir), below(ir, 5)))));
        assertUndefined(
                "poison reaches an address",
                () -> run(I8, ir -> ir.load(I8, ir.offset(pointer(ir), poison(ir), 1))));
    }

    private static Value poison(IrBuilder ir) {
        return ir.binary(BinaryOp.LSHR, ir.i64(0), 64);
    }

    @Test
    void poisonMustNotDecideABranch() {
        Consumer<IrBuilder> branch =
                ir -> {
                    Block yes = ir.function().addBlock("yes");
                    Block no = ir.function().addBlock("no");
                    ir.branch(ir.compare(Relation.EQ, poison(ir), 0), Edge.to(yes), Edge.to(no));
                    ir.moveTo(yes).jump(no);
                    ir.moveTo(no);
                };
        assertUndefined("poison reaches a branch, in block entry.0 of f", () -> perform(branch));
    }

    @Test
    void divisionsFault() {
        Function divide = returning(I32, (ir, p) -> ir.binary(BinaryOp.SREM, p[0], p[1]), I32, I32);
        assertUndefined("a division by zero", () -> run(divide, 1, 0));
        assertUndefined("a division overflows", () -> run(divide, Integer.MIN_VALUE, -1));
        assertUndefined(
                "poison reaches a divisor",
                () -> perform(ir -> ir.binary(BinaryOp.UDIV, ir.i64(1), poison(ir))));
    }
}
