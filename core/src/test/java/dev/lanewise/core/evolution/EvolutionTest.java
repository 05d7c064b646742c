package dev.lanewise.core.evolution;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.analysis.LoopScope;
import dev.lanewise.core.ir.Arithmetic;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.testing.RandomArithmetic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EvolutionTest {
    private static final LoopScope LOOP = () -> null;

    private final RandomArithmetic example = new RandomArithmetic(0);
    private final ScevAlgebra<Value> algebra = example.evolution().algebra();
    private final Value first = example.function.addParameter(Scalar.I32);
    private final Value second = example.function.addParameter(Scalar.I32);
    private final Scev<Value> x = algebra.unknown(first);
    private final Scev<Value> y = algebra.unknown(second);

    private long at(Scev<Value> expression, long xValue, long yValue) {
        return example.evaluate(expression, new HashMap<>(Map.of(first, xValue, second, yValue)));
    }

    @Test
    void expressionExpandsToTheValueThatItDescribes() {
        for (int seed = 0; seed < 3000; seed++) {
            RandomArithmetic program = new RandomArithmetic(seed);
            List<Value> values = program.generate(8);
            ScalarEvolution<Value> evolution = program.evolution();
            for (int trial = 0; trial < 3; trial++) {
                Map<Value, Long> known = program.arguments();
                for (Value value : values) {
                    assertEquals(
                            program.evaluate(value, known),
                            program.evaluate(evolution.of(value), known),
                            "seed " + seed);
                }
            }
        }
    }

    @Test
    void equalSumsAreOneExpressionButAnExtendedSumIsNoSum() {
        Scev<Value> sum = algebra.add(x, y);
        assertEquals(algebra.binary(BinaryOp.SHL, sum, 1), algebra.add(algebra.add(y, sum), x));
        assertNotEquals(
                algebra.resize(sum, Scalar.I64, true),
                algebra.add(
                        algebra.resize(x, Scalar.I64, true), algebra.resize(y, Scalar.I64, true)));
    }

    @Test
    void recurrencesOfANestGiveTheValueAfterIt() {
        LoopScope inner = () -> LOOP;
        Scev<Value> zero = algebra.constant(Scalar.I32, 0);
        Scev<Value> index =
                algebra.add(
                        algebra.recurrence(zero, x, LOOP),
                        algebra.recurrence(y, algebra.constant(Scalar.I32, 2), inner));
        Scev<Value> afterRow = algebra.atIteration(index, inner, algebra.i64(5));
        assertTrue(afterRow.isInvariantIn(inner));
        assertFalse(afterRow.isInvariantIn(LOOP));
        assertEquals(317, at(algebra.atIteration(afterRow, LOOP, algebra.i64(3)), 100, 7));
    }

    @Test
    void expandedDivisionNeverTraps() {
        Scev<Value> quotient = algebra.binary(BinaryOp.SDIV, x, y);
        assertEquals(-3, at(quotient, 7, -2));
        assertEquals(7, at(quotient, 7, 0));
        assertEquals(Integer.MIN_VALUE, at(quotient, Integer.MIN_VALUE, -1));
    }

    @Test
    void countIsExactAndEndsBeforeTheCounterWraps() {
        TripCount<Value> trips = new TripCount<>(algebra, LOOP);
        Scev<Value> counter = algebra.recurrence(x, algebra.constant(Scalar.I32, 3), LOOP);
        assertTrue(trips.require(algebra.compare(Relation.SLE, counter, y)));
        assertEquals(4, at(trips.count(), 1, 10));
        assertEquals(2, at(trips.count(), Integer.MAX_VALUE - 4, Integer.MAX_VALUE));
        assertFalse(trips.require(algebra.compare(Relation.SLE, algebra.mul(counter, counter), y)));
    }

    @Test
    void conditionHoldsInEveryCountedIteration() {
        List<Relation> relations =
                Stream.of(Relation.values()).filter(it -> !it.isFloat()).toList();
        int iterations = 0;
        for (int seed = 0; seed < 6000; seed++) {
            RandomArithmetic program = new RandomArithmetic(seed);
            Scalar type = program.pick(List.of(Scalar.I8, Scalar.I32, Scalar.I64));
            iterations += checkCount(program, type, program.pick(relations), "seed " + seed);
        }
        assertTrue(iterations > 50_000, "only " + iterations + " iterations were counted");
    }

    /** Each of start, step and limit is a constant, or known only at run time. */
    private static int checkCount(
            RandomArithmetic program, Scalar type, Relation relation, String label) {
        ScevAlgebra<Value> algebra = program.evolution().algebra();
        List<Scev<Value>> parts =
                Stream.generate(
                                () ->
                                        program.pick(
                                                List.of(
                                                        algebra.unknown(
                                                                program.function.addParameter(
                                                                        type)),
                                                        algebra.constant(
                                                                type, program.number(type)))))
                        .limit(3)
                        .toList();
        Scev<Value> counter = algebra.recurrence(parts.get(0), parts.get(1), LOOP);
        TripCount<Value> trips = new TripCount<>(algebra, LOOP);
        trips.require(algebra.compare(Relation.SLT, algebra.iteration(LOOP), 300));
        Map<Value, Long> known = program.arguments();
        if (!trips.require(algebra.compare(relation, counter, parts.get(2)))
                || trips.guards().stream().anyMatch(it -> program.evaluate(it, known) == 0)) {
            return 0;
        }
        long[] numbers = parts.stream().mapToLong(it -> program.evaluate(it, known)).toArray();
        long count = program.evaluate(trips.count(), known);
        int k = 0;
        for (; k < count; k++) {
            long value = type.wrap(numbers[0] + k * numbers[1]);
            assertTrue(Arithmetic.compare(relation, type, value, numbers[2]), label);
        }
        return k;
    }
}
