package dev.lanewise.core.dependence;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.evolution.ScevAlgebra;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.testing.RandomArithmetic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DependencesTest {
    private static final int TRIPS = 100;

    /** A load at address 0 and then a store, both moving by the stride. */
    private record Pair(int loadBytes, int storeBytes, long stride, boolean reordered) {
        /** The fewest iterations by which a load that must see a store follows it. */
        int nearestConflict(long distance) {
            for (int j = reordered ? 0 : 1; j < TRIPS; j++) {
                if (j * stride < distance + storeBytes && distance < j * stride + loadBytes) {
                    return j;
                }
            }
            return Dependences.UNLIMITED;
        }
    }

    private final RandomArithmetic program = new RandomArithmetic(0);
    private final ScevAlgebra<Value> algebra = program.evolution().algebra();
    private final Value unknown = program.function.addParameter(Scalar.I64);

    private Access<Value> access(
            boolean writes, int bytes, Scev<Value> start, long stride, int order) {
        return new Access<>(unknown, writes, bytes, new Access.Strided<>(start, stride), order);
    }

    private Dependences<Value> between(Access<Value> first, Access<Value> second) {
        Dependences<Value> dependences = new Dependences<>(algebra, algebra.i64(TRIPS));
        dependences.add(first, second);
        return dependences;
    }

    private Dependences<Value> of(Pair pair, Scev<Value> distance) {
        return between(
                access(false, pair.loadBytes, algebra.i64(0), pair.stride, pair.reordered ? 2 : 0),
                access(true, pair.storeBytes, distance, pair.stride, 1));
    }

    private long at(Scev<Value> expression, long distance) {
        return program.evaluate(expression, new HashMap<>(Map.of(unknown, distance)));
    }

    @Test
    void lanesStopShortOfTheNearestConflictAtEveryDistance() {
        for (long stride : new long[] {4, -4, 8, -8, 12, -12}) {
            for (List<Integer> bytes : List.of(List.of(4, 4), List.of(1, 4), List.of(4, 2))) {
                check(new Pair(bytes.getFirst(), bytes.getLast(), stride, false));
                check(new Pair(bytes.getFirst(), bytes.getLast(), stride, true));
            }
        }
    }

    private void check(Pair pair) {
        Scev<Value> safeLanes = of(pair, algebra.unknown(unknown)).safeLanes();
        for (long distance = -60; distance <= 60; distance++) {
            int nearest = pair.nearestConflict(distance);
            String label = pair + " at " + distance;
            assertEquals(nearest, of(pair, algebra.i64(distance)).maxLanes(), label);
            // At run time, accesses less than a stride apart may be taken to meet.
            long safe = at(safeLanes, distance);
            assertTrue(
                    (nearest >= 2 && nearest < TRIPS) ? safe == nearest : safe <= nearest, label);
        }
        assertTrue(at(safeLanes, -10 * pair.stride) > TRIPS, "a store behind the load is harmless");
    }

    @Test
    void differentStridesMustNotOverlapAtAll() {
        Scev<Value> apart =
                between(
                                access(false, 4, algebra.i64(0), 4, 0),
                                access(true, 4, algebra.unknown(unknown), -4, 1))
                        .guards()
                        .getFirst();
        assertEquals(
                List.of(-1L, 0L, 0L, -1L),
                List.of(at(apart, -4), at(apart, -3), at(apart, 795), at(apart, 796)));
    }

    @Test
    void loadThatStraddlesRecentStoresStalls() {
        Pair pair = new Pair(4, 4, 4, false);
        assertEquals(4, of(pair, algebra.i64(4 * 12)).lanesWithoutStalls());
        assertEquals(16, of(pair, algebra.i64(4 * 16)).lanesWithoutStalls());
        assertEquals(Dependences.UNLIMITED, of(pair, algebra.i64(-4 * 12)).lanesWithoutStalls());
    }
}
