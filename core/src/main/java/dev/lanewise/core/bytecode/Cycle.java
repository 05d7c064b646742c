package dev.lanewise.core.bytecode;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The blocks of one loop. A {@link BitSet} of blocks has their ranks. */
final class Cycle {
    private static final byte RETURNS = 1;
    private static final byte IN_ITERATION = 2;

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

    /** The ranks of the {@link #body}. They are sparse: the rest of the method may lie between. */
    private final int[] ranks;

    /** What holds of each block of the body. */
    private final byte[] marks;

    Cycle(CodeBlock header) {
        this.header = header;
        ranks = ranksLeadingTo(header);
        body = new CodeBlock[ranks.length];
        for (int place = 0; place < body.length; place++) {
            body[place] = header.graph[ranks[place]];
        }
        marks = new byte[body.length];
        markReturning();
        iteration = markIteration();
        hasOneEntrance = isEnteredOnlyAtHeader();
    }

    /** In order, the header and the blocks that lead to it and do not come before it. */
    private static int[] ranksLeadingTo(CodeBlock header) {
        List<CodeBlock> found = new ArrayList<>();
        Set<CodeBlock> seen = new HashSet<>();
        found.add(header);
        for (int taken = 0; taken < found.size(); taken++) {
            for (CodeBlock from : found.get(taken).predecessors) {
                if (from.rank > header.rank && seen.add(from)) {
                    found.add(from);
                }
            }
        }
        int[] ranks = new int[found.size()];
        for (int place = 0; place < ranks.length; place++) {
            ranks[place] = found.get(place).rank;
        }
        Arrays.sort(ranks);
        return ranks;
    }

    /** Negative for a block outside the body. */
    private int placeOf(CodeBlock block) {
        int place = Arrays.binarySearch(ranks, block.rank);
        return place >= 0 && block.isRankedWith(header) ? place : -1;
    }

    private boolean is(byte mark, CodeBlock block) {
        int place = placeOf(block);
        return place >= 0 && (marks[place] & mark) != 0;
    }

    /** Marks a block of the body, and tells whether that is new. */
    private boolean set(byte mark, CodeBlock block) {
        int place = placeOf(block);
        boolean isNew = (marks[place] & mark) == 0;
        marks[place] |= mark;
        return isNew;
    }

    /** Marks the blocks that lead to the header with no exception. */
    private void markReturning() {
        CodeBlock[] queue = new CodeBlock[body.length + 1];
        queue[0] = header;
        for (int taken = 0, count = 1; taken < count; taken++) {
            CodeBlock block = queue[taken];
            for (CodeBlock from : block.predecessors) {
                if (from.rank >= header.rank
                        && (from.handlers.length == 0 || from.leadsTo(block))
                        && set(RETURNS, from)) {
                    queue[count++] = from;
                }
            }
        }
    }

    private CodeBlock[] markIteration() {
        if (is(RETURNS, header)) {
            set(IN_ITERATION, header);
        }
        CodeBlock[] blocks = new CodeBlock[body.length];
        int count = 0;
        for (CodeBlock block : body) {
            if (is(IN_ITERATION, block)) {
                blocks[count++] = block;
                for (CodeBlock next : block.successors) {
                    if (next.rank > block.rank && is(RETURNS, next)) {
                        set(IN_ITERATION, next);
                    }
                }
            }
        }
        return count == body.length ? body : Arrays.copyOf(blocks, count);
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
        return placeOf(block) >= 0;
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
