package dev.lanewise.vplan;

import dev.lanewise.core.analysis.Dominators;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Dominance between the recipes of a plan, across regions. It outlasts edits to recipes only. */
public final class PlanDominance {
    private final Plan plan;
    private @Nullable Dominators<BasicBlock> blocks;

    public PlanDominance(Plan plan) {
        this.plan = plan;
    }

    /** Most questions are about one block, and need no tree. */
    private Dominators<BasicBlock> blocks() {
        if (blocks == null) {
            List<BasicBlock> order = plan.basicBlocks();
            for (int i = 0; i < order.size(); i++) {
                order.get(i).position = i;
            }
            blocks =
                    new Dominators<>(
                            order,
                            it ->
                                    it.position < order.size() && order.get(it.position).equals(it)
                                            ? it.position
                                            : -1,
                            PlanDominance::successors);
        }
        return blocks;
    }

    /** The basic blocks that can follow one, stepping into and out of regions. */
    public static List<BasicBlock> successors(BasicBlock block) {
        PlanBlock level = block;
        while (level.successors().isEmpty() && level.region() != null) {
            level = level.region();
        }
        List<BasicBlock> found = new ArrayList<>(2);
        for (PlanBlock next : level.successors()) {
            found.add(next.firstBasicBlock());
        }
        return found;
    }

    public BasicBlock immediateDominator(BasicBlock block) {
        return blocks().immediateDominator(block);
    }

    /** Whether a value may be used by a recipe. */
    public boolean reaches(PlanValue value, PlanValue user) {
        BasicBlock at = user.block();
        if (at != null && at.equals(value.block())) {
            return value.precedes(user);
        }
        return at != null && reachesEndOf(value, at);
    }

    /** Whether a value may be used at the end of a block. */
    public boolean reachesEndOf(PlanValue value, BasicBlock block) {
        BasicBlock home = value.block();
        if (home == null) {
            return Plan.isLeaf(value.recipe());
        }
        return (home.equals(plan.entry()) || blocks().dominates(home, block))
                && isVisible(value, home, block);
    }

    /** Only header phis leave a loop, and only packed vectors a replicate region. */
    private static boolean isVisible(PlanValue value, BasicBlock home, BasicBlock block) {
        Region region = home.region();
        if (region != null
                && (value.recipe() instanceof Recipe.HeaderPhi
                        || value.recipe() instanceof Recipe.Pack)) {
            region = region.region();
        }
        Region around = block.region();
        while (around != null && !around.equals(region)) {
            around = around.region();
        }
        return region == null || around != null;
    }
}
