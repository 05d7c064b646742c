package dev.lanewise.vplan;

import dev.lanewise.core.analysis.Graphs;
import java.util.ArrayList;
import java.util.List;

/** A graph with one entry and one exit, which counts as one block of the graph around it. */
public abstract sealed class Region extends PlanBlock permits LoopRegion, ReplicateRegion {
    private final BasicBlock entry;

    Region(String name, String entryName) {
        super(name);
        entry = new BasicBlock(entryName);
        entry.setRegion(this);
    }

    @Override
    public final BasicBlock firstBasicBlock() {
        return entry;
    }

    /** The blocks directly inside, each before its successors. */
    public final List<PlanBlock> blocks() {
        return blocksFrom(entry);
    }

    /** The block that runs last. */
    public final BasicBlock lastBasicBlock() {
        return (BasicBlock) blocks().getLast();
    }

    /** Every basic block inside, at any depth, in order. */
    public final List<BasicBlock> basicBlocks() {
        return flatten(blocks());
    }

    /** Every recipe inside, at any depth, in order. */
    public final List<PlanValue> values() {
        return valuesOf(basicBlocks());
    }

    /** The values that pass from one run of the region to the next, a loop's counter included. */
    public final List<PlanValue> phis() {
        List<PlanValue> phis = new ArrayList<>();
        PlanValue value = entry.first;
        for (; value != null && value.recipe() instanceof Recipe.HeaderPhi; value = value.next) {
            phis.add(value);
        }
        return phis;
    }

    static List<PlanBlock> blocksFrom(PlanBlock entry) {
        // Most graphs are one chain, which needs no search.
        List<PlanBlock> chain = new ArrayList<>(List.of(entry));
        List<PlanBlock> next = entry.successors();
        for (; next.size() == 1; next = next.getFirst().successors()) {
            chain.add(next.getFirst());
        }
        return next.isEmpty() ? chain : Graphs.reversePostorder(entry, PlanBlock::successors);
    }

    static List<BasicBlock> flatten(List<PlanBlock> blocks) {
        List<BasicBlock> flat = new ArrayList<>();
        for (PlanBlock block : blocks) {
            switch (block) {
                case BasicBlock basic -> flat.add(basic);
                case Region region -> flat.addAll(region.basicBlocks());
            }
        }
        return flat;
    }

    static List<PlanValue> valuesOf(List<BasicBlock> blocks) {
        List<PlanValue> values = new ArrayList<>();
        for (BasicBlock block : blocks) {
            block.addValuesTo(values);
        }
        return values;
    }
}
