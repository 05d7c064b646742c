package dev.lanewise.vplan;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A graph of recipes that advances one scalar loop by some number of whole iterations. It takes the
 * state at the loop's header and gives the state from which the loop carries on.
 */
public final class Plan {
    /**
     * The lane count of a widened plan that is not yet bound to one. A fraction of it, as a partial
     * reduction's accumulator has, keeps that ratio when it is bound.
     */
    public static final Lanes VF = Lanes.scalable(1 << 16);

    private static final int USUAL_LEAVES = 48;

    private final BasicBlock entry = new BasicBlock("entry");
    private final Map<Recipe, PlanValue> leaves = LinkedHashMap.newLinkedHashMap(USUAL_LEAVES);
    private int valueCount;
    private int edits;

    /** A plan of one empty block. */
    public Plan() {}

    /** Whether a lane count is {@link #VF} or a fraction of it. No machine has so many lanes. */
    public static boolean isUnbound(Lanes lanes) {
        return lanes.scalable() && lanes.minimum() >= VF.minimum() / Byte.SIZE;
    }

    /** A lane count of an unbound plan, when {@link #VF} is bound to {@code vf}. */
    public static Lanes bind(Lanes lanes, Lanes vf) {
        return isUnbound(lanes) ? vf.dividedBy(VF.minimum() / lanes.minimum()) : lanes;
    }

    public static Type bind(Type type, Lanes vf) {
        return type instanceof Type.Wide wide ? wide.withLanes(bind(wide.lanes(), vf)) : type;
    }

    public BasicBlock entry() {
        return entry;
    }

    /** The blocks of the top level, each before its successors. */
    public FlatList<PlanBlock> blocks() {
        return entry.graph();
    }

    /** Every basic block, at any depth, in order. */
    public List<BasicBlock> basicBlocks() {
        return Region.flatten(blocks());
    }

    /** A snapshot of every recipe, in order. */
    public FlatList<PlanValue> values() {
        return Region.valuesOf(blocks());
    }

    /** The loops of the top level, in order. */
    public List<LoopRegion> loops() {
        List<LoopRegion> loops = new ArrayList<>();
        for (PlanBlock block : blocks()) {
            if (block instanceof LoopRegion loop) {
                loops.add(loop);
            }
        }
        return loops;
    }

    /** The loop of a plan that has not been split into a head, a main loop and a tail. */
    public LoopRegion loop() {
        for (PlanBlock block : blocks()) {
            if (block instanceof LoopRegion loop) {
                return loop;
            }
        }
        throw new IllegalStateException("the plan has no loop");
    }

    public int valueCount() {
        return valueCount;
    }

    /** A count that grows whenever a recipe is added, changed or removed. */
    public int edits() {
        return edits;
    }

    void noteEdit() {
        edits++;
    }

    public PlanValue liveIn(Value source) {
        return leaf(new Recipe.LiveIn(source.type(), source)).describedAs(source.name(), 0);
    }

    /** The live-ins that are in use. */
    public List<PlanValue> liveIns() {
        return leaves.values().stream().filter(leaf -> !leaf.users().isEmpty()).toList();
    }

    static boolean isLeaf(Recipe recipe) {
        return recipe instanceof Recipe.LiveIn
                || recipe instanceof Recipe.Instruction(Op.Constant<PlanValue> _);
    }

    PlanValue leaf(Recipe recipe) {
        return leaves.computeIfAbsent(recipe, it -> newValue(it, 0));
    }

    PlanValue newValue(Recipe recipe, int line) {
        return new PlanValue(this, valueCount++, recipe, line);
    }
}
