package dev.lanewise.core.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call knows of the function that it runs.
 *
 * @param symbol null for a call through a pointer, which is then the call's first operand
 * @param fixedParameters how many arguments precede the variable ones, if it takes any
 * @param variants functions that compute the same for each lane of their vector arguments
 */
public record Callee(
        @Nullable Symbol symbol,
        @Nullable Integer fixedParameters,
        Purity purity,
        List<Variant> variants) {
    /** Each level includes the one before it. */
    public enum Purity {
        NONE,
        /** It touches no memory, and returns. */
        PURE,
        /** No argument makes it misbehave, so it may run where the program would not run it. */
        TOTAL
    }

    /**
     * A vector form, all of whose parameters are vectors.
     *
     * @param registerBits the size of the registers that its instruction set has
     */
    public record Variant(Symbol symbol, int lanes, int registerBits) {}

    public static Callee of(Symbol symbol, Purity purity) {
        return new Callee(symbol, null, purity, List.of());
    }

    /** The function in a user's words. */
    public String describe() {
        return symbol == null ? "a function through a pointer" : "`" + symbol.name() + "`";
    }
}
