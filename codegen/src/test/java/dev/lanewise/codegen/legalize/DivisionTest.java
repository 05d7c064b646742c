package dev.lanewise.codegen.legalize;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.codegen.CountedLoop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.ir.Arithmetic;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;

/** Division by reciprocals, on the dividends next to a multiple, where an error shows first. */
class DivisionTest {
    private static final int TRIALS = 1500;
    private static final Lanes LANES = Lanes.fixed(2);
    private static final List<BinaryOp> DIVISIONS =
            List.of(BinaryOp.SDIV, BinaryOp.UDIV, BinaryOp.SREM, BinaryOp.UREM);

    @Test
    void aUniformDivisorGivesExactResults() {
        for (Scalar element : List.of(Scalar.I8, Scalar.I16, Scalar.I32, Scalar.I64)) {
            for (BinaryOp op : DIVISIONS) {
                IrBuilder b = new IrBuilder(new Function("divide", element));
                Function function = onSplats(b, element, (x, y) -> b.binary(op, x, y));
                assertExact(legalize(function), op, element);
            }
        }
    }

    @Test
    void longsDivideExactlyThroughDoubles() {
        for (BinaryOp op : List.of(BinaryOp.SDIV, BinaryOp.UDIV)) {
            IrBuilder b = new IrBuilder(new Function("divide", Scalar.I64));
            boolean signed = op == BinaryOp.SDIV;
            assertExact(
                    onSplats(b, Scalar.I64, (x, y) -> Division.longQuotient(x, y, signed, b)),
                    op,
                    Scalar.I64);
        }
    }

    @Test
    void theReciprocalLeavesTheLoop() {
        CountedLoop f = new CountedLoop();
        Vector ints = new Vector(Scalar.I32, LANES);
        Value divisor = f.b.splat(f.b.load(Scalar.I32, f.base), LANES);
        List<Value> results =
                f.loop(
                        f.loads(ints, 1),
                        (_, last) -> List.of(f.b.binary(BinaryOp.SDIV, last.getFirst(), divisor)));

        Function legal = legalize(f.finish(results));

        LoopForest loops = new LoopForest(legal);
        assertEquals(
                List.of(false),
                legal.blocks().stream()
                        .flatMap(block -> block.body().stream())
                        .filter(
                                value ->
                                        value.op() instanceof Op.Binary<Value> it
                                                && (it.op() == BinaryOp.FDIV
                                                        || it.op().isDivision()))
                        .map(value -> loops.loops().getFirst().contains(value.block()))
                        .toList());
    }

    private static Function legalize(Function function) {
        return Legalizer.run(function, new MinimalLegality(true), _ -> true).orElseThrow();
    }

    private static Function onSplats(IrBuilder b, Scalar element, BinaryOperator<Value> divide) {
        Value dividend = b.splat(b.function().addParameter(element), LANES);
        Value divisor = b.splat(b.function().addParameter(element), LANES);
        b.ret(b.emit(new Op.ExtractLane<>(divide.apply(dividend, divisor), 1)));
        return b.function();
    }

    private static void assertExact(Function function, BinaryOp op, Scalar type) {
        SplittableRandom random = new SplittableRandom(type.bits());
        Interpreter interpreter = new Interpreter(function, 1);
        boolean signed = op == BinaryOp.SDIV || op == BinaryOp.SREM;
        for (int trial = 0; trial < TRIALS; trial++) {
            int shift = random.nextInt(type.bits());
            long y =
                    type.wrap(
                            random.nextBoolean()
                                    ? type.wrap(random.nextLong()) >> shift
                                    : (1L << shift) + random.nextInt(-1, 2));
            long near =
                    type.wrap(
                            random.nextBoolean()
                                    ? random.nextLong()
                                    : signed ? type.signedMin() + random.nextInt(-1, 1) : -1);
            if (Arithmetic.isDefined(op, type, near, y)) {
                long rest =
                        Arithmetic.binary(signed ? BinaryOp.SREM : BinaryOp.UREM, type, near, y);
                long x = type.wrap(near - rest + random.nextInt(-1, 2));
                if (Arithmetic.isDefined(op, type, x, y)) {
                    assertEquals(
                            Arithmetic.binary(op, type, x, y),
                            interpreter.run(new Memory(), x, y).result(),
                            () -> "%s %s %d, %d".formatted(op, type, x, y));
                }
            }
        }
    }
}
