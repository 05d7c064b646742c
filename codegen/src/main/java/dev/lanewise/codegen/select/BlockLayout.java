package dev.lanewise.codegen.select;

import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Terminator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The machine blocks of a function, still empty, in the order in which they will be laid out.
 *
 * <p>Loops are contiguous, and are followed by the exit of their last test. A branch that leads to
 * a join gets a block on that edge, to hold copies; most stay empty and vanish in the end.
 */
final class BlockLayout<R extends Row> {
    private record Arc(Block from, Block to) {}

    private final LoopForest loops;
    private final List<Block> order = new ArrayList<>();
    private final List<MachineBlock<R>> byId = new ArrayList<>();
    private final Map<Arc, MachineBlock<R>> edgeBlocks = new HashMap<>();
    private final List<MachineBlock<R>> layout = new ArrayList<>();

    BlockLayout(Function function, LoopForest loops) {
        this.loops = loops;
        function.blocks().forEach(block -> newBlock(loops.loopOf(block)));
        orderBlocks(function);
        placeEdgeBlocks();
    }

    List<MachineBlock<R>> blocks() {
        return layout;
    }

    MachineBlock<R> of(Block block) {
        return byId.get(block.id());
    }

    /** The block on an edge, if it has one. */
    @Nullable MachineBlock<R> between(Block from, Block to) {
        return edgeBlocks.get(new Arc(from, to));
    }

    /** The last block through which all ways into a loop lead. */
    MachineBlock<R> ahead(Loop loop) {
        Block dominator = loops.dominators().immediateDominator(loop.header());
        MachineBlock<R> edge =
                loop.entries().size() == 1 ? between(dominator, loop.header()) : null;
        return edge != null ? edge : of(dominator);
    }

    /** A depth-first topological order, which finishes each loop before it goes on. */
    private void orderBlocks(Function function) {
        int[] waiting = new int[function.blocks().size()];
        for (Block block : function.blocks()) {
            block.successors().forEach(to -> waiting[to.id()] += isBackEdge(block, to) ? 0 : 1);
        }
        Map<@Nullable Loop, Deque<Block>> ready = new HashMap<>();
        ready.computeIfAbsent(null, _ -> new ArrayDeque<>()).push(function.entry());
        Loop open = null;
        while (order.size() < waiting.length) {
            Deque<Block> candidates = ready.get(open);
            if (candidates == null || candidates.isEmpty()) {
                open = requireNonNull(open, "the control flow is irreducible").parent();
                continue;
            }
            Block block = candidates.pop();
            order.add(block);
            open = loops.loopOf(block);
            for (Block to : likeliestLast(block.successors())) {
                if (!isBackEdge(block, to) && --waiting[to.id()] == 0) {
                    ready.computeIfAbsent(loopAround(to), _ -> new ArrayDeque<>()).push(to);
                }
            }
        }
    }

    /** A way out of the function is taken to be a failed guard. */
    private static List<Block> likeliestLast(List<Block> successors) {
        return successors.size() == 2 && successors.getFirst().successors().isEmpty()
                ? successors
                : successors.reversed();
    }

    private void placeEdgeBlocks() {
        List<MachineBlock<R>> outOfLine = new ArrayList<>();
        Block previous = null;
        for (Block block : order) {
            if (previous != null) {
                addEdgeBlock(previous, block, layout);
            }
            for (Block from : block.predecessors()) {
                if (!from.equals(previous) && !isBackEdge(from, block)) {
                    addEdgeBlock(from, block, loops.loopOf(block) == null ? outOfLine : layout);
                }
            }
            layout.add(of(block));
            for (Block to : block.successors()) {
                if (isBackEdge(block, to)) {
                    addEdgeBlock(block, to, layout);
                }
            }
            previous = block;
        }
        layout.addAll(outOfLine);
    }

    private void addEdgeBlock(Block from, Block to, List<MachineBlock<R>> place) {
        if (from.terminator() instanceof Terminator.Branch
                && from.successors().contains(to)
                && (to.predecessors().size() > 1 || !to.phis().isEmpty())) {
            Loop common = loops.loopOf(to);
            while (common != null && !common.contains(from)) {
                common = common.parent();
            }
            MachineBlock<R> edge = newBlock(common);
            edgeBlocks.put(new Arc(from, to), edge);
            place.add(edge);
        }
    }

    private MachineBlock<R> newBlock(@Nullable Loop loop) {
        byId.add(new MachineBlock<>(byId.size(), loop));
        return byId.getLast();
    }

    private boolean isBackEdge(Block from, Block to) {
        return loops.dominators().dominates(to, from);
    }

    /** The loop in whose order a block takes part; a header stands there for its whole loop. */
    private @Nullable Loop loopAround(Block block) {
        Loop loop = loops.loopOf(block);
        return loop != null && loop.header().equals(block) ? loop.parent() : loop;
    }
}
