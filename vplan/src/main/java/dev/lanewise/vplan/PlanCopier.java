package dev.lanewise.vplan;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Clones blocks and recipes into another plan. A subclass overrides how a recipe is copied. */
public class PlanCopier {
    protected final Plan target;
    private final Map<PlanValue, PlanValue> copies = new IdMap<>();
    private final Map<PlanBlock, PlanBlock> blocks = new HashMap<>();

    public PlanCopier(Plan target) {
        this.target = target;
    }

    /** A plan that equals the given one and shares nothing with it. */
    public static Plan copy(Plan source) {
        PlanCopier copier = new PlanCopier(new Plan());
        copier.copyGraph(source.blocks(), copier.target.entry());
        return copier.target;
    }

    /** Copies a graph, whose first block's recipes go to the end of an existing block. */
    public final void copyGraph(List<PlanBlock> graph, BasicBlock first) {
        blocks.put(graph.getFirst(), first);
        for (PlanBlock block : graph) {
            PlanBlock copy = blockFor(block);
            block.successors().forEach(successor -> copy.connect(blockFor(successor)));
        }
        for (PlanBlock block : graph) {
            switch (block) {
                case BasicBlock basic -> copyRecipes(basic, blockFor(block).firstBasicBlock());
                case Region region -> copyRegion(region, blockFor(block).firstBasicBlock());
            }
        }
    }

    /** The copy of a value that has been reached, or of a constant or live-in. */
    public final PlanValue copyOf(PlanValue value) {
        PlanValue copy = copies.get(value);
        if (copy == null) {
            copy = inherited(value);
        }
        if (copy == null) {
            if (value.block() != null) {
                throw new IllegalStateException(value + " is used before it is copied");
            }
            copy = copy(value, PlanEditor.atEnd(target, target.entry()));
            define(value, copy);
        }
        return copy;
    }

    public final void define(PlanValue value, PlanValue copy) {
        copies.put(value, copy.describedAs(value.name(), value.line()));
    }

    /** Makes the copy of a recipe. A header phi gets its next value when its loop is done. */
    protected PlanValue copy(PlanValue value, PlanEditor out) {
        return out.add(
                switch (value.recipe()) {
                    case Counter(var start, _, var last) ->
                            new Counter(copyOf(start), copyOf(start), copyOf(last));
                    case Carried(var sharing, var start, _) ->
                            new Carried(sharing, copyOf(start), copyOf(start));
                    case Recipe other -> other.map(this::copyOf);
                });
    }

    /** The copy of a value that another copier has made, if there is one. */
    protected @Nullable PlanValue inherited(PlanValue value) {
        return null;
    }

    /** The lane count that stands for one of the original's. */
    protected Lanes bind(Lanes lanes) {
        return lanes;
    }

    /** Copies what is inside a region, starting in the entry of its copy. */
    protected final void copyRegion(Region region, BasicBlock entry) {
        copyGraph(region.blocks(), entry);
        for (PlanValue phi : region.phis()) {
            PlanEditor.setNext(copyOf(phi), copyOf(((HeaderPhi) phi.recipe()).next()));
        }
    }

    /** Copies a block's recipes to the end of another. */
    public final void copyRecipes(BasicBlock from, BasicBlock to) {
        PlanEditor out = PlanEditor.atEnd(target, to);
        for (PlanValue value : from.values()) {
            define(value, copy(value, out.atLine(value.line())));
        }
    }

    private PlanBlock blockFor(PlanBlock block) {
        @Nullable PlanBlock copy = blocks.get(block);
        if (copy == null) {
            copy =
                    switch (block) {
                        case BasicBlock _ -> new BasicBlock(block.name());
                        case LoopRegion loop -> new LoopRegion(loop.name(), loop.repeats());
                        case ReplicateRegion region -> new ReplicateRegion(bind(region.lanes()));
                    };
            blocks.put(block, copy);
        }
        return copy;
    }
}
