package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.IINC;
import static org.objectweb.asm.Opcodes.ILOAD;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the locals that a call in front of a loop passes, with every reference an {@code Object}.
 *
 * <p>A slot is live at the header if some path reads it before writing it, and that read's opcode
 * is then the slot's type. So no frame is needed, and no inference where a class has none.
 */
final class LoopInputs {
    /** The JVM allows a call 255; the rest are left to the call site. */
    private static final int MAX_SLOTS = 250;

    private static final int DEAD = 0;

    private final MethodCode code;
    private final LocalTypes types;

    /** By rank, the search that last came to a block. */
    private final int[] visited;

    private final CodeBlock[] pending;
    private int searches;

    /** By slot, an opcode with which the current loop uses it, and whether it writes it. */
    private final char[] uses;

    private final boolean[] isWritten;

    LoopInputs(MethodCode code, LocalTypes types) {
        this.code = code;
        this.types = types;
        visited = new int[code.blocks().length];
        pending = new CodeBlock[visited.length];
        uses = new char[code.raw.maxLocals()];
        isWritten = new boolean[uses.length];
    }

    Outcome<LoopInterface> of(Cycle cycle) {
        List<Local> inputs = new ArrayList<>();
        List<Local> state = new ArrayList<>();
        int slots = 0;
        for (int slot = 0, end = noteUses(cycle); slot < end; slot++) {
            int read = isWritten[slot] ? firstRead(slot, cycle.header) : uses[slot];
            if (read == DEAD) {
                continue;
            }
            Local local =
                    new Local(slot, Bytecodes.LOCAL_TYPES.get(read == IINC ? 0 : read - ILOAD));
            inputs.add(local);
            slots += local.isWide() ? 2 : 1;
            if (isWritten[slot] && !local.isReference()) {
                state.add(local);
            } else if (isWritten[slot] && !cycle.canAvoid(cycle.writersOf(slot))) {
                return cycle.refuse(
                        Kind.OBJECTS,
                        "the reference in "
                                + code.describe(slot, cycle.header.start)
                                + " changes from one iteration to the next");
            }
        }
        if (slots > MAX_SLOTS) {
            return cycle.refuse(
                    Kind.LIMIT, "the loop's variables take over " + MAX_SLOTS + " slots; split it");
        }
        LoopInterface erased = new LoopInterface(List.copyOf(inputs), List.copyOf(state));
        return types.mayHoldUnconstructed()
                        && types.refine(erased, cycle) instanceof Outcome.Refused<LoopInterface> no
                ? no
                : Outcome.of(erased);
    }

    /** Returns the slot after the last one that the loop uses. */
    private int noteUses(Cycle cycle) {
        Arrays.fill(uses, (char) DEAD);
        Arrays.fill(isWritten, false);
        int end = 0;
        for (CodeBlock block : cycle.iteration) {
            for (int position = block.start; position < block.end; position++) {
                int slot = code.local(position);
                if (slot != MethodCode.NO_LOCAL) {
                    uses[slot] = (char) code.opcode(position);
                    isWritten[slot] |= code.localWritten(position) == slot;
                    end = Math.max(end, slot + 1);
                }
            }
        }
        return end;
    }

    /** The opcode of an instruction that reads the value which a slot has as a block starts. */
    private int firstRead(int slot, CodeBlock from) {
        int search = ++searches;
        visited[from.rank] = search;
        pending[0] = from;
        for (int taken = 0, count = 1; taken < count; taken++) {
            CodeBlock block = pending[taken];
            int use = block.firstUseOf(slot);
            if (use < block.end && code.localRead(use) == slot) {
                return code.opcode(use);
            }
            // A handler may be entered before the block has written anything.
            for (int i = use < block.end ? block.successors.length : 0;
                    i < block.exitCount();
                    i++) {
                CodeBlock next = block.exit(i);
                if (visited[next.rank] != search) {
                    visited[next.rank] = search;
                    pending[count++] = next;
                }
            }
        }
        return DEAD;
    }
}
