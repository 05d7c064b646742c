package dev.lanewise.codegen.machine;

/**
 * What an instruction does, apart from its operands: a constant of the target's instruction table,
 * or a record of one with its operand size, addressing mode and the like.
 */
public interface Row {
    /**
     * Whether, given only registers and immediates, it computes its first operand from the others
     * and does nothing else. If so, a repetition of it within a block is dropped.
     */
    default boolean isPure() {
        return false;
    }

    /** Whether the result depends on the condition flags. Only the cost model asks. */
    default boolean readsFlags() {
        return false;
    }

    /** An instruction that changes the condition flags is never rematerialized. */
    default boolean writesFlags() {
        return false;
    }
}
