package dev.lanewise.core.bytecode;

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
        for (CodeBlock header : cycle.body) {
            if (header == cycle.header || !header.isHeader) {
                continue;
            }
            Cycle inner = header.cycle();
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
    Optional<String> obstacle() {
        if (others.size() > 1
                || (others.size() == 1
                        && (!isSimple(others.getFirst())
                                || copiesOf(others.getFirst().header) > 1))) {
            return Optional.of("the loop contains other loops");
        }
        if (!shortLoops.isEmpty() && unrolledSize() > MAX_UNROLLED) {
            return Optional.of("the loop contains other loops, too large to unroll");
        }
        return walksRows()
                ? Optional.of(
                        "the loop contains another loop, and moves from row to row of a 2D array")
                : Optional.empty();
    }

    private boolean isSimple(Cycle inner) {
        return inner.hasOneEntrance && inner.iteration.length > 0 && cycle.iterates(inner.header);
    }

    /** How often unrolling repeats a block, or some number above the limit. */
    private long copiesOf(CodeBlock block) {
        long copies = 1;
        for (ShortLoop loop : shortLoops) {
            if (loop.cycle().contains(block) && copies <= MAX_UNROLLED) {
                copies *= loop.entries();
            }
        }
        return copies;
    }

    private long unrolledSize() {
        long size = 0;
        for (CodeBlock block : cycle.iteration) {
            size += copiesOf(block) * block.size();
        }
        return size;
    }

    /** Whether a counter that unrolling leaves is the index into an array of references. */
    private boolean walksRows() {
        MethodCode code = cycle.header.code;
        BitSet counters = new BitSet();
        BitSet indexes = new BitSet();
        for (CodeBlock block : cycle.iteration) {
            for (int position = block.start; position < block.end; position++) {
                if (code.opcode(position) == Opcodes.AALOAD
                        && position > block.start
                        && code.opcode(position - 1) == Opcodes.ILOAD) {
                    indexes.set(code.local(position - 1));
                } else if (code.localWritten(position) != MethodCode.NO_LOCAL
                        && ShortLoop.amountAdded(block, position) != null) {
                    counters.set(code.local(position));
                }
            }
        }
        for (ShortLoop loop : shortLoops) {
            counters.clear(loop.counter());
        }
        return counters.intersects(indexes);
    }
}
