package dev.lanewise.core.opt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.testing.RandomArithmetic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SimplifierTest {
    private final RandomArithmetic example = new RandomArithmetic(0);
    private final Emitter<Value> out = new Simplifier<>(example.out);

    private static Value simplified(Value root, Emitter<Value> sink, Map<Value, Value> copies) {
        return Graphs.evaluate(
                root,
                copies,
                value -> value.op().operands(),
                value ->
                        value.op() instanceof Op.Leaf<Value>
                                ? value
                                : new Simplifier<>(sink)
                                        .emit(value.op().map(it -> simplified(it, sink, copies))));
    }

    @Test
    void simplifiedArithmeticKeepsItsValue() {
        for (int seed = 0; seed < 4000; seed++) {
            RandomArithmetic program = new RandomArithmetic(seed);
            List<Value> values = program.generate(8);
            Map<Value, Value> copies = new HashMap<>();
            for (int trial = 0; trial < 5; trial++) {
                Map<Value, Long> known = program.arguments();
                for (Value value : values) {
                    assertEquals(
                            program.evaluate(value, known),
                            program.evaluate(simplified(value, program.out, copies), known),
                            "seed " + seed);
                }
            }
        }
    }

    @Test
    void selectIsAMinimumOnlyIfItsBoundIsTheOneTested() {
        Value x = example.function.addParameter(Scalar.I32);
        Value below = out.compare(Relation.SLT, x, 256);
        Value bound = out.constant(Scalar.I32, 255);
        assertEquals(
                new Op.Binary<>(BinaryOp.SMIN, x, bound, Flags.NONE),
                out.select(below, x, bound).op());
        assertInstanceOf(Op.Select.class, out.select(below, x, out.constant(Scalar.I32, 254)).op());
    }

    @Test
    void divisionIsAProductOnlyIfTheReciprocalIsExact() {
        Value x = example.function.addParameter(Scalar.F32);
        assertEquals(
                new Op.Binary<>(BinaryOp.FMUL, x, out.floatConstant(Scalar.F32, 0.25), Flags.NONE),
                out.binary(BinaryOp.FDIV, x, out.floatConstant(Scalar.F32, 4)).op());
        Value three = out.floatConstant(Scalar.F32, 3);
        assertEquals(
                new Op.Binary<>(BinaryOp.FDIV, x, three, Flags.NONE),
                out.binary(BinaryOp.FDIV, x, three).op());
    }
}
