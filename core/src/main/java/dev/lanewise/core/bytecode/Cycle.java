package dev.lanewise.core.bytecode;

import dev.lanewise.core.analysis.Graphs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The blocks of one loop.
 *
 * @param body the blocks from which the header is reached again, handlers among them
 * @param iteration in reverse postorder, the blocks on the paths from the header back to it that
 *     catch no exception: all that a kernel stands in for. Empty if there is no such path
 */
record Cycle(CodeBlock header, Set<CodeBlock> body, List<CodeBlock> iteration) {
    /** Whether a jump or a fall-through comes back to this block. */
    static boolean isHeader(CodeBlock block) {
        for (CodeBlock from : block.predecessors) {
            if (from.rank >= block.rank && from.successors.contains(block)) {
                return true;
            }
        }
        return false;
    }

    static Cycle at(CodeBlock header) {
        List<CodeBlock> start = List.of(header);
        Set<CodeBlock> body =
                new HashSet<>(Graphs.postorder(start, block -> before(block, header, true)));
        List<CodeBlock> latches = before(header, header, false);
        Set<CodeBlock> returning =
                new HashSet<>(Graphs.postorder(latches, block -> before(block, header, false)));
        List<CodeBlock> iteration =
                returning.contains(header)
                        ? Graphs.reversePostorder(header, block -> after(block, returning))
                        : List.of();
        return new Cycle(header, body, iteration);
    }

    /** A block's predecessors, but none that comes before the header. */
    private static List<CodeBlock> before(CodeBlock block, CodeBlock header, boolean throwing) {
        List<CodeBlock> found = new ArrayList<>();
        for (CodeBlock from : block.predecessors) {
            if (from.rank >= header.rank && (throwing || from.successors.contains(block))) {
                found.add(from);
            }
        }
        return found;
    }

    private static List<CodeBlock> after(CodeBlock block, Set<CodeBlock> among) {
        List<CodeBlock> found = new ArrayList<>(block.successors);
        found.retainAll(among);
        return found;
    }

    /** Whether every way in is a jump or a fall-through to the header. */
    boolean hasOneEntrance() {
        for (CodeBlock block : body) {
            for (CodeBlock from : block.predecessors) {
                if (!body.contains(from) && (block != header || from.handlers.contains(header))) {
                    return false;
                }
            }
        }
        return true;
    }

    /** The headers of the loops within this one, in no particular order. */
    List<CodeBlock> innerHeaders() {
        List<CodeBlock> headers = new ArrayList<>();
        for (CodeBlock block : body) {
            if (block != header && isHeader(block)) {
                headers.add(block);
            }
        }
        return headers;
    }

    /** The slots that an iteration may write. */
    BitSet written() {
        BitSet slots = new BitSet();
        for (Instruction instruction : instructions()) {
            if (instruction.localWritten() != Instruction.NO_LOCAL) {
                slots.set(instruction.localWritten());
            }
        }
        return slots;
    }

    /** The instructions of {@link #iteration}. */
    List<Instruction> instructions() {
        List<Instruction> all = new ArrayList<>();
        for (CodeBlock block : iteration) {
            all.addAll(block.instructions);
        }
        return all;
    }

    /** The blocks of an iteration that assign a local. */
    Set<CodeBlock> writersOf(int slot) {
        Set<CodeBlock> writers = new LinkedHashSet<>();
        for (CodeBlock block : iteration) {
            for (Instruction instruction : block.instructions) {
                if (instruction.localWritten() == slot) {
                    writers.add(block);
                }
            }
        }
        return writers;
    }

    /** Whether some iteration runs none of the given blocks. */
    boolean canAvoid(Set<CodeBlock> avoided) {
        for (CodeBlock block : reachedAvoiding(avoided)) {
            if (block.successors.contains(header)) {
                return true;
            }
        }
        return false;
    }

    /** The blocks that an iteration can get to without running any of the given ones. */
    Set<CodeBlock> reachedAvoiding(Set<CodeBlock> avoided) {
        Set<CodeBlock> entered = new HashSet<>(List.of(header));
        Set<CodeBlock> reached = new HashSet<>();
        for (CodeBlock block : iteration) {
            if (entered.contains(block) && !avoided.contains(block)) {
                reached.add(block);
                entered.addAll(block.successors);
            }
        }
        return reached;
    }
}
