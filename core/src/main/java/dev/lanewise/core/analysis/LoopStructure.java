package dev.lanewise.core.analysis;

import dev.lanewise.core.ir.Node;
import org.jspecify.annotations.Nullable;

/** What the analyses need to know of the code around values, be it a function or a plan. */
public interface LoopStructure<V extends Node<V>> {
    /** A header phi is {@code start} in the first iteration, then the last one's {@code next}. */
    record Carry<V>(V start, V next) {}

    /** The innermost loop that computes the value. */
    @Nullable LoopScope loopOf(V value);

    /** Null unless the value is a phi in a loop's header. */
    @Nullable Carry<V> carryOf(V value);

    /** What is known of a value that no operation explains, such as an array's length. */
    default KnownBits knownBitsOf(V value) {
        return KnownBits.unknown(value.type().element());
    }
}
