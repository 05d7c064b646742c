package dev.lanewise.transforms.pass;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.vplan.BasicBlock;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanDominance;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Tidies a plan after a pass: simplifies each recipe, moves invariants out of loops, shares equal
 * recipes, and removes those that nothing needs.
 */
public final class Simplification {
    private Simplification() {}

    public static void run(Plan plan) {
        removeDead(plan);
        int edits = plan.edits();
        simplify(plan);
        share(plan);
        if (plan.edits() != edits) {
            removeDead(plan);
        }
    }

    private static void simplify(Plan plan) {
        PlanEditor out = PlanEditor.atEnd(plan, plan.entry());
        for (PlanValue value : plan.values()) {
            Op<PlanValue> op = value.op();
            PlanValue simpler = op == null ? null : out.moveBefore(value).simplify(op);
            if (simpler != null) {
                value.replaceWith(simpler);
                continue;
            }
            BasicBlock block = Objects.requireNonNull(value.block());
            BasicBlock home = PlanEditor.hoisted(value, block);
            if (!home.equals(block)) {
                home.insert(value, home.branch());
            }
        }
    }

    private static void share(Plan plan) {
        PlanDominance dominance = new PlanDominance(plan);
        FlatList<PlanValue> values = plan.values();
        Map<Recipe, PlanValue> available = HashMap.newHashMap(values.size());
        for (PlanValue value : values) {
            if (isPure(value.recipe())) {
                PlanValue twin = available.put(value.recipe(), value);
                if (twin != null && dominance.reaches(twin, value)) {
                    available.put(value.recipe(), twin);
                    value.replaceWith(twin);
                }
            }
        }
    }

    private static boolean isPure(Recipe recipe) {
        return switch (recipe) {
            case Instruction(var op) -> !(op instanceof Effect<PlanValue>);
            case Steps _,
                    Address _,
                    LaneCount _,
                    Field _,
                    Lane _,
                    LaneNumber _,
                    LanesWhere _,
                    Guard _ ->
                    true;
            default -> false;
        };
    }

    /** Marks from the effects, so that a cycle through a phi dies too. */
    public static void removeDead(Plan plan) {
        FlatList<PlanValue> values = plan.values();
        boolean[] live = new boolean[plan.valueCount()];
        FlatList.Appender<PlanValue> marked = new FlatList.Appender<>(live.length);
        for (PlanValue value : values) {
            if (value.hasSideEffect()) {
                live[value.id()] = true;
                marked.add(value);
            }
        }
        for (PlanValue value : marked.list()) {
            for (PlanValue operand : value.operands()) {
                if (!live[operand.id()]) {
                    live[operand.id()] = true;
                    marked.add(operand);
                }
            }
        }
        for (int i = values.size() - 1; i >= 0; i--) {
            PlanValue value = values.get(i);
            if (!live[value.id()]) {
                value.remove();
            }
        }
    }
}
