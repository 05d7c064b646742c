package dev.lanewise.transforms;

import dev.lanewise.core.ir.Lanes;

/** One way to vectorize a loop: the main loop runs {@code unroll} vectors of {@code lanes}. */
public record Choice(Lanes lanes, int unroll, TailStyle tail) {}
