package dev.lanewise.vplan;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A recipe at its place in a plan, and the value that it computes. Its type never changes. */
public final class PlanValue extends Node<PlanValue> {
    private final Plan plan;

    private final List<PlanValue> users = new ArrayList<>(2);
    private Recipe recipe;

    private FlatList<PlanValue> operands = FlatList.of();
    private int line;
    private String name = "";

    @Nullable BasicBlock block;
    @Nullable PlanValue previous;
    @Nullable PlanValue next;
    int position;

    PlanValue(Plan plan, int id, Recipe recipe, int line) {
        super(id, recipe.type(), null);
        this.plan = plan;

        this.recipe = recipe;

        this.line = line;
        attach();
    }

    public Recipe recipe() {
        return recipe;
    }

    public FlatList<PlanValue> operands() {
        return operands;
    }

    /** The recipes that use this value, once for each use. A constant does not keep track. */
    public List<PlanValue> users() {
        return Collections.unmodifiableList(users);
    }

    /** Null for constants and live-ins, which are available everywhere, and once removed. */
    public @Nullable BasicBlock block() {
        return block;
    }

    /** The loop that computes this value anew in each iteration, if any. */
    public @Nullable LoopRegion loop() {
        return block == null ? null : block.loop();
    }

    /** Whether it must stay even if nothing uses its value. */
    public boolean hasSideEffect() {
        return type() == Type.Scalar.VOID || recipe instanceof Recipe.Counter;
    }

    /** The source line, or 0. It serves remarks only, as does the name. */
    public int line() {
        return line;
    }

    public String name() {
        return name;
    }

    /** Takes a name and a line, unless it has its own. */
    public PlanValue describedAs(String sourceName, int sourceLine) {
        if (!isConstant()) {
            name = name.isEmpty() ? sourceName : name;
            line = line == 0 ? sourceLine : line;
        }
        return this;
    }

    /** Computes the same type in another way. */
    public void setRecipe(Recipe replacement) {
        if (!replacement.type().equals(type())) {
            throw new IllegalArgumentException(replacement + " does not have the type of " + this);
        }
        detach();
        recipe = replacement;
        attach();
    }

    /** Makes the chosen users use another value. */
    public void replaceUses(PlanValue replacement, Predicate<PlanValue> chosen) {
        // From the end, where a use is cheapest to unlink.
        PlanValue[] snapshot = users.toArray(new PlanValue[0]);
        for (int i = snapshot.length - 1; i >= 0; i--) {
            PlanValue user = snapshot[i];
            if (chosen.test(user)) {
                user.setRecipe(user.recipe.map(it -> it.equals(this) ? replacement : it));
            }
        }
    }

    /** Makes all users use another value, and removes this one. */
    public void replaceWith(PlanValue replacement) {
        if (!replacement.equals(this)) {
            replaceUses(replacement.describedAs(name, line), _ -> true);
            remove();
        }
    }

    /** Takes the recipe out of the plan. Its users must go too. */
    public void remove() {
        if (block != null) {
            block.unlink(this);
            detach();
        }
    }

    /** Whether this comes before another recipe of the same block, in constant time. */
    public boolean precedes(PlanValue other) {
        if (block == null || !block.equals(other.block)) {
            throw new IllegalArgumentException(this + " and " + other + " share no block");
        }
        block.number();
        return position < other.position;
    }

    private void attach() {
        setOp(recipe instanceof Recipe.Instruction(var op) ? op : null);
        operands = recipe.operands();
        if (!Plan.isLeaf(recipe)) {
            plan.noteEdit();
        }
        for (PlanValue operand : operands) {
            if (!operand.isConstant()) {
                operand.users.add(this);
            }
        }
    }

    private void detach() {
        plan.noteEdit();
        for (PlanValue operand : operands) {
            if (!operand.isConstant()) {
                operand.users.remove(operand.users.lastIndexOf(this));
            }
        }
    }

    @Override
    public String toString() {
        return isConstant() ? type() + " " + constant().orElseThrow() : "%" + name + "." + id();
    }
}
