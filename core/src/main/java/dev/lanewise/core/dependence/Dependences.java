package dev.lanewise.core.dependence;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.dependence.Access.*;
import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.evolution.ScevAlgebra;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Relation;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How many iterations may run side by side without changing the order of two accesses to one
 * address. Vector code runs each access for all its lanes before it starts the next.
 *
 * <p>Two accesses with one stride keep their distance, which gives a lane count: a constant, or one
 * that is computed at run time. Any other two must not overlap at all.
 */
public final class Dependences<V extends Node<V>> {
    /** More lanes than any plan has. */
    public static final int UNLIMITED = 1 << 16;

    /** A load this many vectors behind a store finds its data in the cache, not in flight. */
    private static final int FORWARDING_WINDOW = 8;

    /** Two accesses that limit the lane count, the one that runs first in vector code first. */
    public record Conflict<V extends Node<V>>(Access<V> first, Access<V> second) {}

    /** Distances of one shape are compared with one limit: {@code (gap + bias) / stride}. */
    private record Shape(long stride, long bias) {}

    private final ScevAlgebra<V> algebra;
    private final Scev<V> count;
    private final Map<Shape, Set<Scev<V>>> gaps = new LinkedHashMap<>();
    private final Set<Scev<V>> guards = new LinkedHashSet<>();
    private final Set<Long> forwardedDistances = new LinkedHashSet<>();
    private int gapCount;
    private int maxLanes = UNLIMITED;
    private @Nullable Conflict<V> tightest;

    /** The count is that of the iterations, which is positive. */
    public Dependences(ScevAlgebra<V> algebra, Scev<V> count) {
        this.algebra = algebra;
        this.count = count;
    }

    /** Adds two accesses that may alias, in the order in which vector code runs them. */
    public void add(Access<V> first, Access<V> second) {
        if (first.pattern() instanceof Strided<V> a
                && second.pattern() instanceof Strided<V> b
                && a.stride() == b.stride()
                && a.stride() != 0) {
            addAtDistance(first, a, second, b);
            return;
        }
        Within<V> a = extent(first);
        Within<V> b = extent(second);
        if (a == null || b == null) {
            limit(0, first, second);
            return;
        }
        Scev<V> apart = algebra.or(isBelow(a, b), isBelow(b, a));
        if (second.pattern() instanceof Packed(var cursor, _)
                && first.pattern() instanceof Strided(var reader, var stride)
                && !first.writes()
                && stride == second.bytes()
                && first.programOrder() < second.programOrder()) {
            // A cursor that starts no later than the reader, and is no faster, never overtakes it.
            guards.add(
                    algebra.or(
                            apart, algebra.compare(Relation.SGE, algebra.sub(reader, cursor), 0)));
        } else if (apart.is(0) || a.start().equals(b.start()) || isSameArray(first, second, a, b)) {
            limit(0, first, second);
        } else if (!apart.is(-1)) {
            guards.add(apart);
        }
    }

    /** The largest lane count that constant distances allow. Below 2, no vector code is legal. */
    public int maxLanes() {
        return maxLanes;
    }

    /** The pair that sets {@link #maxLanes}, if any does. */
    public @Nullable Conflict<V> tightest() {
        return tightest;
    }

    /** Conditions that rule out overlap at run time. */
    public List<Scev<V>> guards() {
        return List.copyOf(guards);
    }

    /** The largest lane count that the distances known only at run time allow. */
    public Scev<V> safeLanes() {
        Scev<V> lanes = algebra.i64(UNLIMITED);
        for (Map.Entry<Shape, Set<Scev<V>>> group : gaps.entrySet()) {
            long stride = group.getKey().stride();
            Scev<V> least = group.getValue().stream().reduce(this::unsignedMin).orElseThrow();
            Scev<V> capped = algebra.binary(UMIN, least, (UNLIMITED - 2) * stride);
            Scev<V> room = algebra.binary(ADD, capped, group.getKey().bias());
            Scev<V> allowed =
                    Long.bitCount(stride) == 1
                            ? algebra.binary(ASHR, room, Long.numberOfTrailingZeros(stride))
                            : algebra.binary(SDIV, room, stride);
            lanes = algebra.binary(SMIN, lanes, allowed);
        }
        return lanes;
    }

    /** The number of comparisons that a call makes. */
    public int runTimeChecks() {
        return guards.size() + gapCount;
    }

    /**
     * The most lanes at which no load straddles two recent stores. Such a load cannot take its data
     * from them, and waits until both have reached the cache.
     */
    public int lanesWithoutStalls() {
        int lanes = 1;
        while (lanes < UNLIMITED && !stalls(lanes * 2)) {
            lanes *= 2;
        }
        return lanes;
    }

    private boolean stalls(int lanes) {
        return forwardedDistances.stream()
                .anyMatch(
                        distance -> distance % lanes != 0 && distance / lanes < FORWARDING_WINDOW);
    }

    /**
     * With the second access {@code d} bytes ahead, the first one reaches it {@code j} iterations
     * later if {@code d - firstBytes < j * stride < d + secondBytes}. Scalar code runs that pair
     * second-then-first for every {@code j} from 1, or from 0 if they have been reordered.
     */
    private void addAtDistance(Access<V> first, Strided<V> a, Access<V> second, Strided<V> b) {
        long stride = Math.abs(a.stride());
        Scev<V> distance = algebra.sub(b.start(), a.start());
        if (a.stride() < 0) {
            distance = algebra.sub(algebra.i64(first.bytes() - second.bytes()), distance);
        }
        long nearest = first.programOrder() < second.programOrder() ? 1 : 0;
        if (!distance.isConstant()) {
            // Distances that are harmless wrap around to huge unsigned gaps.
            long harmful = nearest * stride - second.bytes() + 1;
            Shape shape = new Shape(stride, harmful + stride - first.bytes());
            if (gaps.computeIfAbsent(shape, _ -> new LinkedHashSet<>())
                    .add(algebra.binary(SUB, distance, harmful))) {
                gapCount++;
            }
            return;
        }
        long d = distance.constant().orElseThrow();
        long j = Math.max(nearest, Math.floorDiv(d - first.bytes(), stride) + 1);
        if (j * stride < d + second.bytes()) {
            limit((int) Math.min(j, UNLIMITED), first, second);
        }
        boolean loadTrails = first.writes() != second.writes() && (first.writes() ? d < 0 : d > 0);
        if (loadTrails && d % stride == 0) {
            forwardedDistances.add(Math.abs(d) / stride);
        }
    }

    private void limit(int lanes, Access<V> first, Access<V> second) {
        if (lanes < maxLanes) {
            maxLanes = lanes;
            tightest = new Conflict<>(first, second);
        }
    }

    /** An irregular access spans its whole array, and so meets any other access to that array. */
    private boolean isSameArray(Access<V> first, Access<V> second, Within<V> a, Within<V> b) {
        return (first.pattern() instanceof Within<V> && isBasedOn(b.start(), a.start()))
                || (second.pattern() instanceof Within<V> && isBasedOn(a.start(), b.start()));
    }

    private boolean isBasedOn(Scev<V> address, Scev<V> base) {
        return algebra.asSum(address).terms().contains(new Scev.Term<>(1, base));
    }

    private @Nullable Within<V> extent(Access<V> access) {
        return switch (access.pattern()) {
            case Within<V> range -> range;
            case Packed(_, var array) -> array;
            case Anywhere<V> _ -> null;
            case Strided(var start, var stride) -> {
                Scev<V> travel = algebra.binary(MUL, algebra.binary(SUB, count, 1), stride);
                Scev<V> last = algebra.add(start, travel);
                Scev<V> end = algebra.binary(ADD, stride < 0 ? start : last, access.bytes());
                yield new Within<>(stride < 0 ? last : start, end);
            }
        };
    }

    private Scev<V> isBelow(Within<V> low, Within<V> high) {
        return algebra.compare(Relation.SGE, algebra.sub(high.start(), low.end()), 0);
    }

    private Scev<V> unsignedMin(Scev<V> a, Scev<V> b) {
        return algebra.binary(UMIN, a, b);
    }
}
