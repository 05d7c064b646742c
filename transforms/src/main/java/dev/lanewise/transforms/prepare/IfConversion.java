package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.BasicBlock;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanBlock;
import dev.lanewise.vplan.PlanDominance;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes the loop's body one block.
 *
 * <pre>
 * if (c) { x = a[i]; } else { x = 0; }   =>   x = select(c, load(a + i, mask c), 0)
 * </pre>
 *
 * Every operation now runs in every iteration. That is harmless for pure ones, once they promise
 * nothing; effects and exits get their block's mask, and a division gets a safe divisor.
 */
public final class IfConversion {
    private final Plan plan;
    private final BasicBlock header;
    private final List<BasicBlock> blocks;
    private final Map<PlanBlock, Integer> positions = new HashMap<>();
    private final Map<BasicBlock, PlanValue> conditions = new HashMap<>();
    private final Map<BasicBlock, PlanValue> masks = new HashMap<>();

    /** What an edge into some block carries. */
    private interface EdgeValue {
        PlanValue from(BasicBlock predecessor);
    }

    private IfConversion(Plan plan, List<BasicBlock> blocks) {
        this.plan = plan;
        this.blocks = blocks;
        header = blocks.getFirst();
        blocks.forEach(block -> positions.put(block, positions.size()));
    }

    public static void run(Draft draft) {
        convert(draft.plan(), draft.loop());
    }

    /**
     * An inner loop stays, and the stretches ahead of it, inside it and after it each become a
     * block.
     */
    private static void convert(Plan plan, LoopRegion loop) {
        List<BasicBlock> stretch = new ArrayList<>();
        for (PlanBlock block : loop.blocks()) {
            if (block instanceof LoopRegion inner) {
                new IfConversion(plan, stretch).flatten();
                convert(plan, inner);
                stretch = new ArrayList<>();
            } else {
                stretch.add(block.firstBasicBlock());
            }
        }
        new IfConversion(plan, stretch).flatten();
    }

    private void flatten() {
        PlanDominance dominance = new PlanDominance(plan);
        takeBranch(header);
        PlanEditor out = PlanEditor.atEnd(plan, header);
        masks.put(header, out.always());
        for (BasicBlock block : blocks.subList(1, blocks.size())) {
            BasicBlock above = dominance.immediateDominator(block);
            PlanValue reached = choose(out, above, block, _ -> out.always(), out.not(out.always()));
            PlanValue mask = out.and(Objects.requireNonNull(masks.get(above)), reached);
            masks.put(block, mask);
            for (PlanValue value : block.values()) {
                if (value.recipe() instanceof Recipe.Phi(var incoming)) {
                    EdgeValue edge = from -> incoming.get(block.predecessors().indexOf(from));
                    value.replaceWith(choose(out, above, block, edge, null));
                } else if (!(value.recipe() instanceof Branch)) {
                    value.setRecipe(mask.is(-1) ? value.recipe() : predicate(value, mask, out));
                    header.insert(value, null);
                }
            }
            takeBranch(block);
        }
        blocks.subList(0, blocks.size() - 1).forEach(BasicBlock::disconnect);
        if (blocks.size() > 1) {
            blocks.getLast().transferSuccessors(header);
        }
    }

    private void takeBranch(BasicBlock block) {
        PlanValue branch = block.branch();
        if (branch != null) {
            conditions.put(block, branch.operands().getFirst());
            branch.remove();
        }
    }

    /**
     * Follows the branches from a block's dominator down to the block, as a tree of selects on
     * their own conditions. A path that misses the block gives {@code missed}; null for anything.
     */
    private PlanValue choose(
            PlanEditor out,
            BasicBlock above,
            BasicBlock block,
            EdgeValue edge,
            @Nullable PlanValue missed) {
        Map<PlanBlock, @Nullable PlanValue> outcomes = new HashMap<>();
        for (BasicBlock from : blocks.subList(position(above), position(block)).reversed()) {
            PlanValue outcome = null;
            for (PlanBlock to : from.successors()) {
                PlanValue arm =
                        to.equals(block) ? edge.from(from) : outcomes.getOrDefault(to, missed);
                if (outcome != null && arm != null) {
                    outcome =
                            out.select(Objects.requireNonNull(conditions.get(from)), outcome, arm);
                } else if (arm != null) {
                    outcome = arm;
                }
            }
            outcomes.put(from, outcome);
        }
        return Objects.requireNonNull(outcomes.get(above));
    }

    private int position(BasicBlock block) {
        return Objects.requireNonNull(positions.get(block));
    }

    private static Recipe predicate(PlanValue value, PlanValue mask, PlanEditor out) {
        return switch (value.recipe()) {
            case ExitIf(var condition, _) -> new ExitIf(condition, mask);
            case Instruction(Load(var type, var address, _)) ->
                    new Instruction(new Load<>(type, address, mask));
            case Instruction(Store(var address, var data, _)) ->
                    new Instruction(new Store<>(address, data, mask));
            case Instruction(Binary<PlanValue> division) when !division.isSpeculatable() -> {
                PlanValue safe = out.select(mask, division.right(), out.constant(value.type(), 1));
                yield new Instruction(
                        new Binary<>(division.op(), division.left(), safe, Flags.NONE));
            }
            case Instruction(var op) -> new Instruction(op.withoutPromises());
            case Recipe other -> other;
        };
    }
}
