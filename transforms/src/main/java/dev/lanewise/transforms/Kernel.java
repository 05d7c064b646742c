package dev.lanewise.transforms;

import dev.lanewise.core.ir.Function;
import java.util.List;
import java.util.stream.Stream;

/**
 * Vector code that advances a Java loop by some number of whole iterations, perhaps none.
 *
 * @param function has the parameters and the result of the scalar function
 * @param gate has the same parameters and says, as an {@code i1}, whether a call would pay. It is
 *     one block of scalar integer arithmetic, compares, selects and casts that cannot trap and that
 *     uses no pointer, so a call site can run it as bytecode
 * @param assumptions in a user's words, the guesses without which the kernel does nothing
 */
public record Kernel(
        Function function,
        Function gate,
        Progress progress,
        Choice choice,
        Prediction prediction,
        List<String> assumptions) {
    /**
     * How a call site tells that a kernel stopped only to let the JVM reach a safepoint.
     *
     * @param stateIndex an {@code int} or {@code long} of the state that changes in each iteration
     * @param repeatFrom the absolute change in it from which the site calls again
     * @param paysFrom the absolute change in it from which a call pays; 0 if that is not to be
     *     judged
     */
    public record Progress(int stateIndex, long repeatFrom, long paysFrom) {
        /** For a loop with no such counter. Java runs whatever the first call leaves. */
        public static final Progress NEVER_AGAIN = new Progress(0, Long.MAX_VALUE, 0);
    }

    /** This kernel with the guesses that were made ahead of its own. */
    Kernel alsoAssuming(List<String> earlier) {
        List<String> all = Stream.concat(earlier.stream(), assumptions.stream()).toList();
        return new Kernel(function, gate, progress, choice, prediction, all);
    }
}
