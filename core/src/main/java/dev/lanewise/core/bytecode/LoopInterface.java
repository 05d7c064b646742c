package dev.lanewise.core.bytecode;

import java.util.List;

/**
 * What passes between a method and the call in front of one of its loops.
 *
 * @param inputs by slot, the locals that are live at the header and that the loop reads or writes
 * @param state by slot, the primitive inputs that the loop writes. A path that writes a reference
 *     among them is left to Java
 */
public record LoopInterface(List<Local> inputs, List<Local> state) {
    /**
     * Whether the state fits one {@code long}, the first local in the low bits and a second in the
     * high half. If not, each local takes one element of a {@code long[]}. Either way a float is
     * its raw bits, and bits above a 32-bit local's are unspecified.
     */
    public boolean isStatePacked() {
        return state.size() < 2
                || (state.size() == 2 && !state.getFirst().isWide() && !state.getLast().isWide());
    }
}
