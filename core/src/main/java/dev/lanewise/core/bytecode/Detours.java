package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.GOTO;

import dev.lanewise.core.bytecode.CallShapes.Weight;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;

/**
 * The paths of a loop that look like ones that a kernel will leave to Java, by the places at which
 * they rejoin the others.
 *
 * @param ends the instructions that lead off such paths, by a {@code goto} or by falling through
 * @param tail the code from the first such place to the loop's last back edge; none if every such
 *     path goes straight back to the header
 */
public record Detours(List<AbstractInsnNode> ends, Optional<Span> tail) {
    /** Consecutive instructions, of which the first has the given source line. */
    public record Span(AbstractInsnNode first, AbstractInsnNode last, int line) {}

    /** They are the calls if some path has none, or else the heavier ones among them. */
    static Optional<Detours> of(Cycle cycle) {
        for (Weight least : List.of(Weight.QUERY, Weight.COMMAND, Weight.HEAVY)) {
            Set<CodeBlock> rare = CallShapes.blocksFrom(least, cycle);
            if (rare.isEmpty()) {
                break;
            }
            if (cycle.canAvoid(rare)) {
                return around(cycle, cycle.reachedAvoiding(rare));
            }
        }
        return Optional.empty();
    }

    private static Optional<Detours> around(Cycle cycle, Set<CodeBlock> common) {
        CodeBlock header = cycle.header();
        List<AbstractInsnNode> ends = new ArrayList<>();
        CodeBlock first = null;
        CodeBlock last = header;
        for (CodeBlock block : cycle.iteration()) {
            for (CodeBlock next : block.successors) {
                if (next == header && (last == header || block.start > last.start)) {
                    last = block;
                }
                Instruction from = block.last();
                boolean isDirect =
                        from.opcode() == GOTO
                                || (from.fallsThrough() && from.position() + 1 == next.start);
                if (isDirect
                        && common.contains(next)
                        && !common.contains(block)
                        && !ends.contains(from.node())) {
                    ends.add(from.node());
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
        Span tail = new Span(first.first().node(), last.last().node(), first.first().line());
        return Optional.of(new Detours(ends, Optional.of(tail)));
    }
}
