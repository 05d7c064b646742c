package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import java.util.BitSet;

/** The blocks of one loop. A {@link BitSet} of blocks has their ranks. */
final class Cycle {
    private static final byte IN_BODY = 1;
    private static final byte RETURNS = 2;
    private static final byte IN_ITERATION = 4;

    final CodeBlock header;

    /** By rank, the blocks from which the header is reached again, handlers among them. */
    final CodeBlock[] body;

    /**
     * By rank, the blocks on the paths from the header back to it that catch no exception: all that
     * a kernel stands in for. Empty if there is no such path.
     */
    final CodeBlock[] iteration;

    /** Whether every way in is a jump or a fall-through to the header. */
    final boolean hasOneEntrance;

    /** What holds of each block from the header on, by rank. */
    private final byte[] marks;

    Cycle(CodeBlock header) {
        this.header = header;
        marks = new byte[header.graph.length - header.rank];
        CodeBlock[] found = new CodeBlock[marks.length + 1];
        body = marked(IN_BODY, markBackward(IN_BODY, found));
        markBackward(RETURNS, found);
        iteration = marked(IN_ITERATION, markIteration());
        hasOneEntrance = isEnteredOnlyAtHeader();
    }

    private boolean is(byte mark, CodeBlock block) {
        return block.rank >= header.rank
                && block.isRankedWith(header)
                && (marks[block.rank - header.rank] & mark) != 0;
    }

    private void set(byte mark, CodeBlock block) {
        marks[block.rank - header.rank] |= mark;
    }

    /** Marks and counts the blocks that lead to the header, and do not come before it. */
    private int markBackward(byte mark, CodeBlock[] queue) {
        queue[0] = header;
        int count = 0;
        for (int taken = 0; taken <= count; taken++) {
            CodeBlock block = queue[taken];
            for (CodeBlock from : block.predecessors) {
                if (from.rank >= header.rank
                        && !is(mark, from)
                        && (mark == IN_BODY || from.handlers.length == 0 || from.leadsTo(block))) {
                    set(mark, from);
                    queue[++count] = from;
                }
            }
        }
        if (mark == IN_BODY && !is(IN_BODY, header)) {
            set(IN_BODY, header);
            count++;
        }
        return count;
    }

    private int markIteration() {
        if (!is(RETURNS, header)) {
            return 0;
        }
        set(IN_ITERATION, header);
        int count = 1;
        for (CodeBlock block : body) {
            if (is(IN_ITERATION, block)) {
                for (CodeBlock next : block.successors) {
                    if (next.rank > block.rank && is(RETURNS, next) && !is(IN_ITERATION, next)) {
                        set(IN_ITERATION, next);
                        count++;
                    }
                }
            }
        }
        return count;
    }

    private CodeBlock[] marked(byte mark, int count) {
        CodeBlock[] blocks = new CodeBlock[count];
        for (int index = 0, filled = 0; filled < count; index++) {
            if ((marks[index] & mark) != 0) {
                blocks[filled++] = header.graph[header.rank + index];
            }
        }
        return blocks;
    }

    private boolean isEnteredOnlyAtHeader() {
        for (CodeBlock block : body) {
            for (CodeBlock from : block.predecessors) {
                if (!contains(from) && (block != header || from.throwsTo(header))) {
                    return false;
                }
            }
        }
        return true;
    }

    boolean contains(CodeBlock block) {
        return is(IN_BODY, block);
    }

    boolean iterates(CodeBlock block) {
        return is(IN_ITERATION, block);
    }

    boolean isInnermost() {
        for (int i = 1; i < body.length; i++) {
            if (body[i].isHeader) {
                return false;
            }
        }
        return true;
    }

    /** The number of instructions in {@link #iteration}. */
    int size() {
        int size = 0;
        for (CodeBlock block : iteration) {
            size += block.size();
        }
        return size;
    }

    /** The blocks of an iteration that assign a local. */
    BitSet writersOf(int slot) {
        BitSet writers = new BitSet();
        for (CodeBlock block : iteration) {
            writers.set(block.rank, block.writes(slot));
        }
        return writers;
    }

    /** Whether some iteration runs none of the given blocks. */
    boolean canAvoid(BitSet avoided) {
        BitSet reached = reachedAvoiding(avoided);
        for (CodeBlock from : header.predecessors) {
            if (reached.get(from.rank) && from.leadsTo(header)) {
                return true;
            }
        }
        return false;
    }

    /** The blocks that an iteration can get to without running any of the given ones. */
    BitSet reachedAvoiding(BitSet avoided) {
        BitSet entered = new BitSet();
        BitSet reached = new BitSet();
        entered.set(header.rank);
        for (CodeBlock block : iteration) {
            if (entered.get(block.rank) && !avoided.get(block.rank)) {
                reached.set(block.rank);
                for (CodeBlock next : block.successors) {
                    entered.set(next.rank);
                }
            }
        }
        return reached;
    }

    <T> Outcome<T> refuse(Kind kind, String message) {
        return new Refusal(kind, header.line(), message).outcome();
    }
}
