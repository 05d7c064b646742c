package dev.lanewise.vplan;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.analysis.Graphs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node of a plan's graph: recipes, or a region that holds a graph of its own. Edges join blocks
 * of one region, and form no cycle; the way back in a loop is implied by its region.
 */
public abstract sealed class PlanBlock permits BasicBlock, Region {
    /** The blocks of one graph in order, which each of them knows until an edge changes. */
    private static final class Order {
        @Nullable FlatList<PlanBlock> blocks;
    }

    private final String name;
    private FlatList<PlanBlock> predecessors = FlatList.of();
    private FlatList<PlanBlock> successors = FlatList.of();
    private @Nullable Region region;
    private @Nullable Order order;

    PlanBlock(String name) {
        this.name = name;
    }

    public final String name() {
        return name;
    }

    /** The region directly around this block; null at the top level. */
    public final @Nullable Region region() {
        return region;
    }

    /** The innermost loop around this block. */
    public final @Nullable LoopRegion loop() {
        Region around = region;
        while (around != null && !(around instanceof LoopRegion)) {
            around = around.region();
        }
        return (LoopRegion) around;
    }

    public final FlatList<PlanBlock> predecessors() {
        return predecessors;
    }

    public final FlatList<PlanBlock> successors() {
        return successors;
    }

    /** The basic block that runs first when this block does. */
    public abstract BasicBlock firstBasicBlock();

    /** Adds an edge, and takes the successor into this block's region. */
    public final <B extends PlanBlock> B connect(B successor) {
        PlanBlock target = successor;
        setSuccessors(successors.plus(target));
        target.predecessors = target.predecessors.plus(this);
        target.region = region;
        return successor;
    }

    /** Hands this block's outgoing edges to another. Phis keep their order. */
    public final void transferSuccessors(PlanBlock heir) {
        for (PlanBlock successor : successors) {
            successor.predecessors = successor.predecessors.map(it -> it.equals(this) ? heir : it);
            heir.setSuccessors(heir.successors.plus(successor));
        }
        setSuccessors(FlatList.of());
    }

    /** Puts an unconnected block between this one and all its successors. */
    public final <B extends PlanBlock> B insertAfter(B block) {
        transferSuccessors(block);
        return connect(block);
    }

    /** Cuts all edges to this block's successors. */
    public final void disconnect() {
        for (PlanBlock successor : successors) {
            List<PlanBlock> others = new ArrayList<>(successor.predecessors);
            others.remove(this);
            successor.predecessors = FlatList.copyOf(others);
        }
        setSuccessors(FlatList.of());
    }

    private void setSuccessors(FlatList<PlanBlock> blocks) {
        successors = blocks;
        if (order != null) {
            order.blocks = null;
        }
    }

    /** The graph of which this is the entry, each block before its successors. */
    final FlatList<PlanBlock> graph() {
        if (order != null && order.blocks != null) {
            return order.blocks;
        }
        Order fresh = new Order();
        fresh.blocks =
                FlatList.copyOf(
                        Graphs.reversePostorder(
                                this, PlanBlock::successors, block -> block.joins(fresh)));
        return fresh.blocks;
    }

    private boolean joins(Order fresh) {
        boolean isNew = !fresh.equals(order);
        order = fresh;
        return isNew;
    }

    final void setRegion(Region around) {
        region = around;
    }

    @Override
    public final String toString() {
        return name;
    }
}
