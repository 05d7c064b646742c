package dev.lanewise.vplan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node of a plan's graph: recipes, or a region that holds a graph of its own. Edges join blocks
 * of one region, and form no cycle; the way back in a loop is implied by its region.
 */
public abstract sealed class PlanBlock permits BasicBlock, Region {
    private final String name;
    private final List<PlanBlock> predecessors = new ArrayList<>(1);
    private final List<PlanBlock> successors = new ArrayList<>(1);
    private @Nullable Region region;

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

    public final List<PlanBlock> predecessors() {
        return Collections.unmodifiableList(predecessors);
    }

    public final List<PlanBlock> successors() {
        return Collections.unmodifiableList(successors);
    }

    /** The basic block that runs first when this block does. */
    public abstract BasicBlock firstBasicBlock();

    /** Adds an edge, and takes the successor into this block's region. */
    public final <B extends PlanBlock> B connect(B successor) {
        PlanBlock target = successor;
        successors.add(target);
        target.predecessors.add(this);
        target.region = region;
        return successor;
    }

    /** Hands this block's outgoing edges to another. Phis keep their order. */
    public final void transferSuccessors(PlanBlock heir) {
        for (PlanBlock successor : successors) {
            Collections.replaceAll(successor.predecessors, this, heir);
            heir.successors.add(successor);
        }
        successors.clear();
    }

    /** Puts an unconnected block between this one and all its successors. */
    public final <B extends PlanBlock> B insertAfter(B block) {
        transferSuccessors(block);
        return connect(block);
    }

    /** Cuts all edges to this block's successors. */
    public final void disconnect() {
        successors.forEach(successor -> successor.predecessors.remove(this));
        successors.clear();
    }

    final void setRegion(Region around) {
        region = around;
    }

    @Override
    public final String toString() {
        return name;
    }
}
