package dev.lanewise.core.analysis;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The natural loops of a function, and how they nest. */
public final class LoopForest {
    private final Dominators<Block> dominators;
    private final List<Loop> loops = new ArrayList<>();
    private final @Nullable Loop[] innermost;
    private final Deque<Block> pending = new ArrayDeque<>();

    public LoopForest(Function function) {
        dominators = Dominators.of(function);
        innermost = new Loop[function.blocks().size()];
        dominators.order().reversed().forEach(this::discoverLoopAt);
        for (Block block : dominators.order()) {
            for (Loop loop = loopOf(block); loop != null; loop = loop.parent) {
                loop.add(block);
            }
        }
    }

    public Dominators<Block> dominators() {
        return dominators;
    }

    /** Every loop, outer ones before those that they contain. */
    public List<Loop> loops() {
        return Collections.unmodifiableList(loops.reversed());
    }

    /** The innermost loop around a block, if there is one. */
    public @Nullable Loop loopOf(@Nullable Block block) {
        return block == null ? null : innermost[block.id()];
    }

    /** Walks back from the latches. Inner loops are known already, and are stepped over whole. */
    private void discoverLoopAt(Block header) {

        for (Block from : header.predecessors()) {
            if (dominators.isReachable(from) && dominators.dominates(header, from)) {
                pending.push(from);
            }
        }
        if (pending.isEmpty()) {
            return;
        }
        Loop loop = new Loop(header);
        loops.add(loop);
        innermost[header.id()] = loop;
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            Loop owner = outermost(loopOf(block));
            if (owner == null && dominators.isReachable(block)) {
                innermost[block.id()] = loop;
                pending.addAll(block.predecessors());
            } else if (owner != null && !owner.equals(loop)) {
                owner.parent = loop;
                loop.innermost = false;
                pending.addAll(owner.header().predecessors());
            }
        }
    }

    private static @Nullable Loop outermost(@Nullable Loop loop) {
        while (loop != null && loop.parent != null) {
            loop = loop.parent;
        }
        return loop;
    }
}
