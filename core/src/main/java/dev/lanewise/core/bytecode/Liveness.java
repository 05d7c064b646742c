package dev.lanewise.core.bytecode;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The locals whose values may yet be read, at the start of each block of a region. */
final class Liveness {
    private final Map<CodeBlock, BitSet> liveIn = new HashMap<>();

    /**
     * @param region in reverse postorder; reads outside it do not count
     * @param readAtStart slots that count as read whenever the first block is reached
     */
    Liveness(List<CodeBlock> region, BitSet readAtStart) {
        for (CodeBlock block : region) {
            liveIn.put(block, new BitSet());
        }
        at(region.getFirst()).or(readAtStart);
        boolean changed = true;
        while (changed) {
            changed = false;
            for (CodeBlock block : region.reversed()) {
                changed |= grow(block);
            }
        }
    }

    /** The live slots; a {@code long} or {@code double} is known by its first. */
    BitSet at(CodeBlock block) {
        BitSet live = liveIn.get(block);
        return live == null ? new BitSet() : live;
    }

    private boolean grow(CodeBlock block) {
        BitSet live = new BitSet();
        for (CodeBlock successor : block.successors) {
            live.or(at(successor));
        }
        for (int position = block.end - 1; position >= block.start; position--) {
            int slot = block.code.local(position);
            if (slot != MethodCode.NO_LOCAL) {
                live.set(slot, block.code.localRead(position) == slot);
            }
        }
        // A handler may be entered before the block has written anything.
        for (CodeBlock handler : block.handlers) {
            live.or(at(handler));
        }
        BitSet known = at(block);
        live.andNot(known);
        known.or(live);
        return !live.isEmpty();
    }
}
