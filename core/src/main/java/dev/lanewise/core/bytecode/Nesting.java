package dev.lanewise.core.bytecode;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.Opcodes;

/**
 * The loops within a loop. It can be read if at most one is left once the short ones are unrolled.
 *
 * @param others those that are not short
 */
record Nesting(Cycle cycle, List<ShortLoop> shortLoops, List<Cycle> others) {
    /** The most instructions that an iteration may have once it is unrolled. */
    private static final int MAX_UNROLLED = 2000;

    static Nesting of(Cycle cycle) {
        Nesting nesting = new Nesting(cycle, new ArrayList<>(), new ArrayList<>());
        for (CodeBlock header : cycle.innerHeaders()) {
            Cycle inner = Cycle.at(header);
            ShortLoop counted = nesting.isSimple(inner) ? ShortLoop.of(inner) : null;
            if (counted != null) {
                nesting.shortLoops.add(counted);
            } else {
                nesting.others.add(inner);
            }
        }
        return nesting;
    }

    /** Why the inner loops rule the loop out, if they do. */
    Optional<Refusal> obstacle() {
        if (shortLoops.isEmpty() && others.isEmpty()) {
            return Optional.empty();
        }
        if (others.size() > 1
                || (others.size() == 1
                        && (!isSimple(others.getFirst())
                                || copiesOf(others.getFirst().header()) > 1))) {
            return refuse("the loop contains other loops");
        }
        if (!shortLoops.isEmpty() && unrolledSize() > MAX_UNROLLED) {
            return refuse("the loop contains other loops, too large to unroll");
        }
        return walksRows()
                ? refuse("the loop contains another loop, and moves from row to row")
                : Optional.empty();
    }

    private boolean isSimple(Cycle inner) {
        return inner.hasOneEntrance()
                && !inner.iteration().isEmpty()
                && cycle.iteration().contains(inner.header());
    }

    /** How often unrolling repeats a block, or some number above the limit. */
    private long copiesOf(CodeBlock block) {
        long copies = 1;
        for (ShortLoop loop : shortLoops) {
            if (loop.cycle().body().contains(block) && copies <= MAX_UNROLLED) {
                copies *= loop.entries();
            }
        }
        return copies;
    }

    private long unrolledSize() {
        long size = 0;
        for (CodeBlock block : cycle.iteration()) {
            size += copiesOf(block) * block.instructions.size();
        }
        return size;
    }

    /** Whether a counter that unrolling leaves is the index into an array of references. */
    private boolean walksRows() {
        List<Instruction> code = cycle.instructions();
        BitSet counters = new BitSet();
        BitSet indexes = new BitSet();
        for (int i = 1; i < code.size(); i++) {
            if (code.get(i).opcode() == Opcodes.AALOAD
                    && code.get(i - 1).opcode() == Opcodes.ILOAD) {
                indexes.set(code.get(i - 1).localRead());
            } else if (code.get(i).localWritten() != Instruction.NO_LOCAL
                    && ShortLoop.amountAdded(code, i) != null) {
                counters.set(code.get(i).localWritten());
            }
        }
        for (ShortLoop loop : shortLoops) {
            counters.clear(loop.counter());
        }
        return counters.intersects(indexes);
    }

    private Optional<Refusal> refuse(String message) {
        return Optional.of(new Refusal(Kind.OUTER_LOOP, cycle.header().first().line(), message));
    }
}
