package dev.lanewise.vplan;

import dev.lanewise.core.FlatList;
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
    public final FlatList<PlanBlock> blocks() {
        return entry.graph();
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
    public final FlatList<PlanValue> values() {
        return valuesOf(blocks());
    }

    /** The values that pass from one run of the region to the next, a loop's counter included. */
    public final FlatList<PlanValue> phis() {
        FlatList.Appender<PlanValue> phis = new FlatList.Appender<>();
        PlanValue value = entry.first;
        for (; value != null && value.recipe() instanceof Recipe.HeaderPhi; value = value.next) {
            phis.add(value);
        }
        return phis.list();
    }

    static List<BasicBlock> flatten(FlatList<PlanBlock> blocks) {
        List<BasicBlock> flat = new ArrayList<>();
        for (PlanBlock block : blocks) {
            switch (block) {
                case BasicBlock basic -> flat.add(basic);
                case Region region -> flat.addAll(region.basicBlocks());
            }
        }
        return flat;
    }

    static FlatList<PlanValue> valuesOf(FlatList<PlanBlock> blocks) {
        FlatList.Appender<PlanValue> values = new FlatList.Appender<>(sizeOf(blocks));
        addValues(blocks, values);
        return values.list();
    }

    private static int sizeOf(FlatList<PlanBlock> blocks) {
        int size = 0;
        for (PlanBlock block : blocks) {
            size +=
                    switch (block) {
                        case BasicBlock basic -> basic.size;
                        case Region region -> sizeOf(region.blocks());
                    };
        }
        return size;
    }

    private static void addValues(FlatList<PlanBlock> blocks, FlatList.Appender<PlanValue> values) {
        for (PlanBlock block : blocks) {
            switch (block) {
                case BasicBlock basic -> basic.addValuesTo(values);
                case Region region -> addValues(region.blocks(), values);
            }
        }
    }
}
