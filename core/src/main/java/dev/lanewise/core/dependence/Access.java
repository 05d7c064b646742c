package dev.lanewise.core.dependence;

import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.ir.Node;

/**
 * One load or store of a loop.
 *
 * @param value the operation, for remarks
 * @param bytes the size of one element
 * @param programOrder its place among the accesses of one scalar iteration
 */
public record Access<V extends Node<V>>(
        V value, boolean writes, int bytes, Pattern<V> pattern, int programOrder) {
    /** Which addresses an access touches. */
    public sealed interface Pattern<V extends Node<V>> {}

    /** {@code start + k * stride} in iteration {@code k}. */
    public record Strided<V extends Node<V>>(Scev<V> start, long stride) implements Pattern<V> {}

    /** Any from {@code start} up to {@code end}. */
    public record Within<V extends Node<V>>(Scev<V> start, Scev<V> end) implements Pattern<V> {}

    /** From {@code start} up, by at most one element in each iteration, inside an array. */
    public record Packed<V extends Node<V>>(Scev<V> start, Within<V> array) implements Pattern<V> {}

    /** Any at all. */
    public record Anywhere<V extends Node<V>>() implements Pattern<V> {}
}
