package dev.lanewise.vplan;

import dev.lanewise.core.FlatList;
import org.jspecify.annotations.Nullable;

/** Recipes in order: phis first, and a branch last if the block has two successors. */
public final class BasicBlock extends PlanBlock {
    @Nullable PlanValue first;
    int size;

    /** Its place among the blocks, as {@link PlanDominance} last found them. */
    int position;

    @Nullable PlanValue last;
    private boolean numbered;

    public BasicBlock(String name) {
        super(name);
    }

    @Override
    public BasicBlock firstBasicBlock() {
        return this;
    }

    /** A snapshot of the recipes, so that a pass may edit the block as it goes. */
    public FlatList<PlanValue> values() {
        FlatList.Appender<PlanValue> values = new FlatList.Appender<>(size);
        addValuesTo(values);
        return values.list();
    }

    void addValuesTo(FlatList.Appender<PlanValue> values) {
        for (PlanValue value = first; value != null; value = value.next) {
            values.add(value);
        }
    }

    /** The branch that ends the block, if one does. */
    public @Nullable PlanValue branch() {
        return last != null && last.recipe() instanceof Recipe.Branch ? last : null;
    }

    /** The first recipe that is not a phi. */
    public @Nullable PlanValue firstAfterPhis() {
        PlanValue value = first;
        while (value != null
                && (value.recipe() instanceof Recipe.HeaderPhi
                        || value.recipe() instanceof Recipe.Phi)) {
            value = value.next;
        }
        return value;
    }

    /** Moves a recipe here from wherever it is: ahead of another, or with null to the end. */
    public void insert(PlanValue value, @Nullable PlanValue before) {
        if (value.block != null) {
            value.block.unlink(value);
        }
        value.block = this;
        size++;
        join(before == null ? last : before.previous, value);
        join(value, before);
        numbered = false;
    }

    /** Moves the recipes from the given one on into a new block that follows this one. */
    public BasicBlock splitAt(PlanValue start) {
        BasicBlock rest = insertAfter(new BasicBlock(name()));
        for (PlanValue value = start; value != null; ) {
            PlanValue following = value.next;
            rest.insert(value, null);
            value = following;
        }
        return rest;
    }

    void unlink(PlanValue value) {
        join(value.previous, value.next);
        size--;
        value.block = null;
        value.previous = null;
        value.next = null;
    }

    /** Brings positions up to date. Removing a recipe leaves the others' valid. */
    void number() {
        if (!numbered) {
            int position = 0;
            for (PlanValue value = first; value != null; value = value.next) {
                value.position = position++;
            }
            numbered = true;
        }
    }

    private void join(@Nullable PlanValue earlier, @Nullable PlanValue later) {
        if (earlier == null) {
            first = later;
        } else {
            earlier.next = later;
        }
        if (later == null) {
            last = earlier;
        } else {
            later.previous = earlier;
        }
    }
}
