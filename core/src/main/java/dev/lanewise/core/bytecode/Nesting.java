package dev.lanewise.core.bytecode;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.Opcodes;

/** Decides which loops around other loops are worth a call, and can be read. */
final class Nesting {
    private Nesting() {}

    /** Why the loops within a loop rule it out, if they do. */
    static Optional<Refusal> obstacleIn(Cycle cycle) {
        List<CodeBlock> headers = cycle.innerHeaders();
        if (headers.isEmpty()) {
            return Optional.empty();
        }
        if (headers.size() > 1 || !isSimple(Cycle.at(headers.getFirst()), cycle)) {
            return refuse(cycle, "the loop contains other loops");
        }
        return walksRows(cycle)
                ? refuse(cycle, "the loop contains another loop, and moves from row to row")
                : Optional.empty();
    }

    private static boolean isSimple(Cycle inner, Cycle outer) {
        return inner.hasOneEntrance()
                && !inner.iteration().isEmpty()
                && outer.iteration().contains(inner.header());
    }

    /** Whether a local that the loop writes is the index into an array of references. */
    private static boolean walksRows(Cycle cycle) {
        BitSet written = cycle.written();
        int index = Instruction.NO_LOCAL;
        for (Instruction instruction : cycle.instructions()) {
            if (instruction.opcode() == Opcodes.AALOAD && index >= 0 && written.get(index)) {
                return true;
            }
            index = instruction.localRead();
        }
        return false;
    }

    private static Optional<Refusal> refuse(Cycle cycle, String message) {
        return Optional.of(new Refusal(Kind.OUTER_LOOP, cycle.header().first().line(), message));
    }
}
