package dev.lanewise.vplan;

import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.opt.Simplifier;
import dev.lanewise.vplan.Recipe.*;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Adds recipes at one place in a plan. Operations are simplified as they come, and one that is
 * invariant and safe goes ahead of its loop.
 */
public final class PlanEditor implements Emitter<PlanValue> {
    private final Plan plan;
    private BasicBlock block;
    private @Nullable PlanValue before;
    private final Simplifier<PlanValue> simplifier = new Simplifier<>(this::place);
    private int line;

    private PlanEditor(Plan plan, BasicBlock block, @Nullable PlanValue before) {
        this.plan = plan;
        this.block = block;
        this.before = before;
        this.line = before == null ? 0 : before.line();
    }

    /** Adds at the end of a block, though ahead of its branch. */
    public static PlanEditor atEnd(Plan plan, BasicBlock block) {
        return new PlanEditor(plan, block, block.branch());
    }

    /** Adds at the start of a block, though after its phis. */
    public static PlanEditor atStart(Plan plan, BasicBlock block) {
        return new PlanEditor(plan, block, block.firstAfterPhis());
    }

    public static PlanEditor before(Plan plan, PlanValue value) {
        return new PlanEditor(plan, Objects.requireNonNull(value.block()), value);
    }

    /** Goes on ahead of another recipe. */
    public PlanEditor moveBefore(PlanValue value) {
        block = Objects.requireNonNull(value.block());
        before = value;
        return atLine(value.line());
    }

    public BasicBlock block() {
        return block;
    }

    public PlanEditor atLine(int sourceLine) {
        line = sourceLine;
        return this;
    }

    @Override
    public PlanValue emit(Op<PlanValue> op) {
        return op instanceof Op.Constant<PlanValue> ? place(op) : simplifier.emit(op);
    }

    /** Emits something simpler that equals the operation, or returns null. */
    public @Nullable PlanValue simplify(Op<PlanValue> op) {
        return simplifier.simplify(op);
    }

    /** Adds any recipe. A phi goes after the block's other phis. */
    public PlanValue add(Recipe recipe) {
        return recipe instanceof Instruction(var op) ? emit(op) : insert(recipe);
    }

    /** Adds a header phi that keeps its value, until {@link #setNext} says otherwise. */
    public PlanValue carry(Sharing sharing, PlanValue start) {
        return insert(new Carried(sharing, start, start));
    }

    public static void setNext(PlanValue phi, PlanValue next) {
        phi.setRecipe(
                switch ((HeaderPhi) phi.recipe()) {
                    case Carried(var sharing, var start, _) -> new Carried(sharing, start, next);
                    case Counter(var start, _, var last) -> new Counter(start, next, last);
                });
    }

    /** The truth value that always holds. */
    public PlanValue always() {
        return constant(Type.Scalar.I1, -1);
    }

    /** The block ahead of the outermost loop around {@code home} in which a recipe is invariant. */
    public static BasicBlock hoisted(PlanValue value, BasicBlock home) {
        Recipe recipe = value.recipe();
        if (home.region() == null) {
            return home;
        }
        boolean movable =
                recipe == LaneCount.ALL
                        || recipe instanceof LanePower
                        || recipe == LaneCount.USABLE
                        || (recipe instanceof Instruction(var op) && op.isSpeculatable());
        for (LoopRegion loop = home.loop(); movable && loop != null; loop = home.loop()) {
            for (PlanValue operand : value.operands()) {
                if (loop.defines(operand)) {
                    return home;
                }
            }
            home = loop.preheader();
        }
        return home;
    }

    private PlanValue place(Op<PlanValue> op) {
        return insert(new Instruction(op));
    }

    private PlanValue insert(Recipe recipe) {
        if (Plan.isLeaf(recipe)) {
            return plan.leaf(recipe);
        }
        PlanValue value = plan.newValue(recipe, line);
        BasicBlock home = hoisted(value, block);
        if (recipe instanceof HeaderPhi && block.region() instanceof LoopRegion loop) {
            loop.header().insert(value, loop.header().firstAfterPhis());
        } else if (recipe instanceof HeaderPhi || recipe instanceof Phi) {
            block.insert(value, block.firstAfterPhis());
        } else {
            home.insert(value, home.equals(block) ? before : home.branch());
        }
        return value;
    }
}
