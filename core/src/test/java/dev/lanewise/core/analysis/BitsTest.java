package dev.lanewise.core.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.testing.RandomArithmetic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BitsTest {
    private static final int PROGRAMS = 3000;

    private static BitRanges<Value> ranges() {
        return new BitRanges<>(value -> KnownBits.unknown(value.type().element()));
    }

    private static DemandedBits<Value> demandOf(Value result) {
        return new DemandedBits<>(
                Graphs.postorder(List.of(result), it -> it.op().operands()), result::equals);
    }

    @Test
    void everyValueIsAsItsKnownBitsSay() {
        for (int seed = 0; seed < PROGRAMS; seed++) {
            RandomArithmetic program = new RandomArithmetic(seed);
            List<Value> values = program.generate(10);
            BitRanges<Value> ranges = ranges();
            for (int trial = 0; trial < 5; trial++) {
                Map<Value, Long> known = program.arguments();
                for (Value value : values) {
                    long x = program.evaluate(value, known);
                    KnownBits bits = ranges.of(value);
                    assertTrue(x >= bits.min() && x <= bits.max(), "range, seed " + seed);
                    assertEquals(0, (x & bits.zeros()) | (~x & bits.ones()), "bits, seed " + seed);
                }
            }
        }
    }

    @Test
    void bitsThatAreNotDemandedChangeNothing() {
        for (int seed = 0; seed < PROGRAMS; seed++) {
            RandomArithmetic program = new RandomArithmetic(seed);
            List<Value> values = program.generate(6);
            Value result = program.out.resize(values.getLast(), Scalar.I8, true);
            DemandedBits<Value> demand = demandOf(result);
            Map<Value, Long> arguments = program.arguments();
            for (Value value : values) {
                int width = demand.widthOf(value);
                long flipped = width == Long.SIZE ? 0 : -1L << width;
                long x = program.evaluate(value, new HashMap<>(arguments));
                Map<Value, Long> changed = new HashMap<>(arguments);
                changed.put(value, value.type().element().wrap(x ^ flipped));
                assertEquals(
                        program.evaluate(result, new HashMap<>(arguments)),
                        program.evaluate(result, changed),
                        "seed " + seed);
            }
        }
    }

    @Test
    void averageOfBytesNeedsNineBits() {
        RandomArithmetic program = new RandomArithmetic(0);
        IrBuilder out = program.out;
        Value a = out.resize(program.function.addParameter(Scalar.I8), Scalar.I32, false);
        Value sum = out.binary(BinaryOp.ADD, out.add(a, a), 1);
        Value stored = out.resize(out.binary(BinaryOp.ASHR, sum, 1), Scalar.I8, true);
        assertEquals(1, ranges().of(sum).min());
        assertEquals(511, ranges().of(sum).max());
        assertEquals(9, demandOf(stored).widthOf(sum));
    }
}
