package dev.lanewise.core.text;

import java.util.List;

/** A part of a graph of operations, as much as it takes to draw it. Parts refer by name. */
public sealed interface Diagram {
    String name();

    /** The names of the parts that may run next, in the same region. */
    List<String> successors();

    record Block(String name, List<Operation> operations, List<String> successors)
            implements Diagram {}

    /** Holds its parts in an order in which each comes before its successors. */
    record Region(
            String name,
            String title,
            boolean repeats,
            List<Diagram> parts,
            List<String> successors)
            implements Diagram {}

    /**
     * One line of a block.
     *
     * @param statement as the IR spells it, and so with the names of its result and its operands
     * @param line its source line, or 0 if unknown
     */
    record Operation(String statement, String type, Role role, int line) {}

    enum Role {
        /** Takes a value from the iteration before. */
        CARRIED,
        MEMORY,
        /** Any other effect, such as leaving the loop. */
        CONTROL,
        VECTOR,
        SCALAR
    }
}
