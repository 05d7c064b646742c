package dev.lanewise.codegen.cost;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.lanewise.codegen.Backend;
import dev.lanewise.codegen.CountedLoop;
import dev.lanewise.codegen.Toy;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.core.target.RegisterClass;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;

class PricingTest {
    private static final Vector ONE = new Vector(Scalar.F32, Lanes.fixed(4));

    private final CountedLoop f = new CountedLoop();
    private final IrBuilder b = f.b;

    @Test
    void aSumIsBoundByItsChainAndItsFourOperationsShareThreePorts() {
        assertEquals(
                cost(4.0 / 3, 4, 2, 4), sum(ONE, (x, term) -> b.binary(BinaryOp.FADD, x, term)));
    }

    @Test
    void eightAccumulatorsAreBoundByTheLoadPort() {
        Vector eight = ONE.withLanes(Lanes.fixed(32));
        Estimate.LoopCost cost = sum(eight, (x, term) -> b.binary(BinaryOp.FADD, x, term));
        assertEquals(new Cycles(8), cost.throughput());
        assertEquals(new Cycles(4), cost.carriedLatency());
    }

    @Test
    void aDividerThatIsNotPipelinedBoundsThroughputButIsNoPartOfTheChain() {
        assertEquals(
                cost(5, 4, 10, 20),
                sum(
                        ONE,
                        (x, term) ->
                                b.binary(BinaryOp.FADD, x, b.binary(BinaryOp.FDIV, term, term))));
    }

    @Test
    void accumulatorsSpillOnceTheyAndTheirOneTemporaryOutnumberTheRegisters() {
        int registers = Backend.of(new Toy()).tti().registerCount(RegisterClass.VECTOR);
        List<Value> sums =
                f.loop(
                        f.loads(ONE, registers + 2),
                        (at, x) ->
                                x.stream()
                                        .map(it -> b.binary(BinaryOp.FADD, it, b.load(ONE, at)))
                                        .toList());
        assertEquals(3, estimate(sums).loops().getFirst().spills());
    }

    @Test
    void anAccumulatorMayBeReadLate() {
        assertEquals(
                new Cycles(2),
                sum(ONE, (x, term) -> b.emit(new Op.Fma<>(term, term, x))).carriedLatency());
    }

    @Test
    void aChainThroughTwoPhisTakesTwoIterations() {
        List<Value> pair =
                f.loop(
                        f.loads(ONE, 2),
                        (_, x) -> List.of(x.get(1), b.binary(BinaryOp.FADD, x.get(0), x.get(0))));
        assertEquals(new Cycles(2), estimate(pair).loops().getFirst().carriedLatency());
    }

    @Test
    void codeOutsideLoopsTakesItsLongestChain() {
        Value x = b.load(ONE, f.base);
        Estimate estimate = estimate(List.of(b.binary(BinaryOp.FDIV, x, x)));
        assertEquals(new Estimate(new Cycles(5 + 11 + 1), List.of()), estimate);
    }

    @Test
    void aModelOverridesWhatItIncludes() {
        Map<String, String> files =
                Map.of(
                        "base", "dispatch 4\ngroup alu p0\nadd 1 1 alu\nadd.512 2 2 alu*2 # halves",
                        "wide", "include base\ndispatch 6\ngroup alu p0 p1");
        CpuModel cpu = CpuModel.parse("wide", files::get);
        assertEquals(6, cpu.dispatchWidth());
        assertEquals(
                new Timing(1, 1, 1, List.of(new Timing.Demand(0b11, 1))), cpu.timing("add", 128));
        assertEquals(
                new Timing(2, 2, 2, List.of(new Timing.Demand(0b11, 2))), cpu.timing("add", 512));
        assertEquals(
                "the CPU wide lacks divide",
                assertThrows(IllegalArgumentException.class, () -> cpu.timing("divide"))
                        .getMessage());
    }

    private Estimate.LoopCost sum(Vector type, BinaryOperator<Value> accumulate) {
        List<Value> sum =
                f.loop(
                        f.loads(type, 1),
                        (at, x) -> List.of(accumulate.apply(x.getFirst(), b.load(type, at))));
        return estimate(sum).loops().getFirst();
    }

    private Estimate estimate(List<Value> results) {
        return Backend.of(new Toy()).tti().estimate(f.finish(results));
    }

    private static Estimate.LoopCost cost(double throughput, double latency, double... unrolled) {
        return new Estimate.LoopCost(
                new Cycles(throughput),
                new Cycles(latency),
                0,
                Arrays.stream(unrolled).mapToObj(Cycles::new).toList());
    }
}
