package dev.lanewise.transforms.pass;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.vplan.BasicBlock;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanDominance;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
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
        simplify(plan);
        share(plan);
        removeDead(plan);
    }

    private static void simplify(Plan plan) {
        for (PlanValue value : plan.values()) {
            Op<PlanValue> op = value.op();
            PlanValue simpler = op == null ? null : PlanEditor.before(plan, value).simplify(op);
            if (simpler != null) {
                value.replaceWith(simpler);
                continue;
            }
            BasicBlock block = Objects.requireNonNull(value.block());
            BasicBlock home = PlanEditor.hoisted(value.recipe(), block);
            if (!home.equals(block)) {
                home.insert(value, home.branch());
            }
        }
    }

    private static void share(Plan plan) {
        PlanDominance dominance = new PlanDominance(plan);
        List<PlanValue> values = plan.values();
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
        List<PlanValue> values = plan.values();
        boolean[] live = new boolean[plan.valueCount()];
        Deque<PlanValue> pending = new ArrayDeque<>();
        for (PlanValue value : values) {
            if (value.recipe().hasSideEffect()) {
                pending.push(value);
            }
        }
        while (!pending.isEmpty()) {
            PlanValue value = pending.pop();
            if (!live[value.id()]) {
                live[value.id()] = true;
                value.operands().forEach(pending::push);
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
