package dev.lanewise.core.bytecode;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A basic block of bytecode. The same handlers cover all of its instructions. */
final class CodeBlock {
    /** The position of the first instruction. */
    final int start;

    final List<Instruction> instructions;

    /**
     * A jump's target, then the next block if it is reached; a switch's default, then its cases.
     */
    final List<CodeBlock> successors = new ArrayList<>(2);

    final List<CodeBlock> handlers = new ArrayList<>(0);

    /** The reachable blocks that have this one as a successor or as a handler. */
    final List<CodeBlock> predecessors = new ArrayList<>(2);

    /** The slots that the block writes, and those that it reads before it does. */
    final BitSet written = new BitSet();

    final BitSet readFirst = new BitSet();

    /** The block's place in reverse postorder. */
    int rank;

    CodeBlock(int start, List<Instruction> instructions) {
        this.start = start;
        this.instructions = instructions;
        for (Instruction instruction : instructions) {
            int read = instruction.localRead();
            if (read != Instruction.NO_LOCAL && !written.get(read)) {
                readFirst.set(read);
            }
            if (instruction.localWritten() != Instruction.NO_LOCAL) {
                written.set(instruction.localWritten());
            }
        }
    }

    Instruction first() {
        return instructions.getFirst();
    }

    Instruction last() {
        return instructions.getLast();
    }

    List<CodeBlock> successorsAndHandlers() {
        if (handlers.isEmpty()) {
            return successors;
        }
        List<CodeBlock> all = new ArrayList<>(successors);
        all.addAll(handlers);
        return all;
    }
}
