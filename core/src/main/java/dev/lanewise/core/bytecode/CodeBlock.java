package dev.lanewise.core.bytecode;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A basic block of bytecode. The same handlers cover all of its instructions. */
final class CodeBlock {
    static final int UNRANKED = -1;
    private static final CodeBlock[] NONE = {};

    final MethodCode code;

    /** The position of the first instruction, and the one after the last. */
    final int start;

    final int end;

    /**
     * A jump's target, then the next block if it is reached; a switch's default, then its cases.
     */
    CodeBlock[] successors = NONE;

    CodeBlock[] handlers = NONE;

    /** The reachable blocks that have this one as a successor or as a handler. */
    CodeBlock[] predecessors = NONE;

    /** The blocks among which this one is ranked: a method's, or an unrolled loop's. */
    CodeBlock[] graph = NONE;

    /** The block's place in reverse postorder. */
    int rank = UNRANKED;

    /** Whether a jump or a fall-through comes back to this block. */
    boolean isHeader;

    /** A bit for each slot that the block reads or writes, modulo 64. */
    private final long slotFilter;

    private @Nullable Cycle cycle;

    CodeBlock(MethodCode code, int start, int end) {
        this.code = code;
        this.start = start;
        this.end = end;
        long slots = 0;
        for (int position = start; position < end; position++) {
            int slot = code.local(position);
            slots |= slot == MethodCode.NO_LOCAL ? 0 : 1L << slot;
        }
        slotFilter = slots;
    }

    int size() {
        return end - start;
    }

    boolean isRankedWith(CodeBlock other) {
        return graph[0] == other.graph[0];
    }

    int lastPc() {
        return code.pc(end - 1);
    }

    int lastOpcode() {
        return code.opcode(end - 1);
    }

    /** The source line of the first instruction, or 0 if unknown. */
    int line() {
        return code.line(start);
    }

    /** The position of the first instruction that reads or writes a slot; {@link #end} if none. */
    int firstUseOf(int slot) {
        int position = (slotFilter & (1L << slot)) == 0 ? end : start;
        while (position < end && code.local(position) != slot) {
            position++;
        }
        return position;
    }

    boolean writes(int slot) {
        for (int position = firstUseOf(slot); position < end; position++) {
            if (code.localWritten(position) == slot) {
                return true;
            }
        }
        return false;
    }

    /** Whether a block is a successor. */
    boolean leadsTo(CodeBlock block) {
        return has(successors, block);
    }

    boolean throwsTo(CodeBlock block) {
        return has(handlers, block);
    }

    private static boolean has(CodeBlock[] blocks, CodeBlock wanted) {
        for (CodeBlock block : blocks) {
            if (block == wanted) {
                return true;
            }
        }
        return false;
    }

    /** Whether the last instruction can run on into a block. */
    boolean fallsInto(CodeBlock block) {
        return end == block.start && Bytecodes.fallsThrough(lastOpcode());
    }

    /** The successors and then the handlers are a block's exits. */
    int exitCount() {
        return successors.length + handlers.length;
    }

    CodeBlock exit(int index) {
        return index < successors.length ? successors[index] : handlers[index - successors.length];
    }

    /** The loop of which this block is the header. */
    Cycle cycle() {
        Cycle known = cycle;
        if (known == null) {
            known = new Cycle(this);
            cycle = known;
        }
        return known;
    }

    List<Instruction> instructions() {
        return code.instructions().subList(start, end);
    }

    Instruction first() {
        return code.instructions().get(start);
    }

    Instruction last() {
        return code.instructions().get(end - 1);
    }
}
