package dev.lanewise.codegen.machine;

import dev.lanewise.codegen.machine.Register.Physical;
import java.util.List;

/**
 * What a function keeps on the stack. The target lays it out.
 *
 * @param saved the callee-saved registers that the function writes, in allocation order
 * @param fixedBytes the size of the area of fixed slots, a multiple of 16
 * @param scalableBytes the size of the area of scalable slots when {@code vscale} is 1, likewise
 */
public record Frame(List<Physical> saved, int fixedBytes, int scalableBytes) {
    /** The most that the slots and the saved registers take on any machine. */
    public int largestSize() {
        return saved.size() * Long.BYTES + fixedBytes + scalableBytes * Storage.LARGEST_VSCALE;
    }
}
