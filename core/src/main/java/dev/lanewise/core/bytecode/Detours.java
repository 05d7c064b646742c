package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.NEW;

import dev.lanewise.core.bytecode.CallShapes.Weight;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * The paths of a loop that look like ones that a kernel will leave to Java, by the places at which
 * they rejoin the others.
 *
 * @param ends the instructions that lead off such paths, by a {@code goto} or by falling through
 * @param tail the code from the first such place to the loop's last back edge; none if every such
 *     path goes straight back to the header
 */
public record Detours(List<Integer> ends, Optional<Span> tail) {
    /** Consecutive instructions, of which the first has the given source line. */
    public record Span(int first, int last, int line) {}

    /** They are the calls if some path has none, or else the heavier ones among them. */
    static Optional<Detours> of(Cycle cycle, LocalTypes types) {
        for (Weight least : List.of(Weight.QUERY, Weight.COMMAND, Weight.HEAVY)) {
            BitSet rare = CallShapes.blocksFrom(least, cycle);
            if (rare.isEmpty()) {
                break;
            }
            if (cycle.canAvoid(rare)) {
                return around(cycle, cycle.reachedAvoiding(rare), types);
            }
        }
        return Optional.empty();
    }

    private static Optional<Detours> around(Cycle cycle, BitSet common, LocalTypes types) {
        CodeBlock header = cycle.header;
        List<Integer> ends = new ArrayList<>();
        CodeBlock first = null;
        CodeBlock last = header;
        for (CodeBlock block : cycle.iteration) {
            for (CodeBlock next : block.successors) {
                if (next == header && (last == header || block.start > last.start)) {
                    last = block;
                }
                boolean isDirect = block.lastOpcode() == GOTO || block.fallsInto(next);
                if (isDirect
                        && common.get(next.rank)
                        && !common.get(block.rank)
                        && !ends.contains(block.lastPc())) {
                    ends.add(block.lastPc());
                    first =
                            next != header && (first == null || next.start < first.start)
                                    ? next
                                    : first;
                }
            }
        }
        if (first == null) {
            return ends.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Detours(ends, Optional.empty()));
        }
        if (first.start > last.start
                || (first.start < header.start && header.start <= last.start)) {
            return Optional.empty();
        }
        // To the verifier, the copy of a `new` makes another type until the constructor has run.
        if (types.mayHoldUnconstructed() && allocates(first, last)) {
            return Optional.empty();
        }
        Span tail = new Span(first.code.pc(first.start), last.lastPc(), first.line());
        return Optional.of(new Detours(ends, Optional.of(tail)));
    }

    private static boolean allocates(CodeBlock first, CodeBlock last) {
        for (int position = first.start; position < last.end; position++) {
            if (first.code.opcode(position) == NEW) {
                return true;
            }
        }
        return false;
    }
}
