package dev.lanewise.vplan;

import dev.lanewise.core.analysis.LoopScope;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A loop that runs, perhaps never, while its {@link Recipe.Counter} is in range. After it, each
 * header phi holds the value that the next iteration would have started with.
 */
public final class LoopRegion extends Region implements LoopScope {
    private final boolean repeats;

    /** A loop that does not repeat runs at most once, and needs no way back. */
    public LoopRegion(String name, boolean repeats) {
        super(name, name + ".body");
        this.repeats = repeats;
    }

    public boolean repeats() {
        return repeats;
    }

    @Override
    public @Nullable LoopScope parent() {
        return loop();
    }

    public BasicBlock header() {
        return firstBasicBlock();
    }

    public BasicBlock latch() {
        return lastBasicBlock();
    }

    /** The block ahead of the loop, for its invariants. */
    public BasicBlock preheader() {
        return (BasicBlock) predecessors().getFirst();
    }

    /** The block after the loop, for its results. */
    public BasicBlock exit() {
        return (BasicBlock) successors().getFirst();
    }

    /** The loop inside this one, if there is one. It has no counter, and runs until it leaves. */
    public @Nullable LoopRegion inner() {
        for (PlanBlock block : blocks()) {
            if (block instanceof LoopRegion loop) {
                return loop;
            }
        }
        return null;
    }

    /** The canonical counter, which is the first recipe of the header. */
    public PlanValue counter() {
        return Objects.requireNonNull(header().first);
    }

    public boolean defines(PlanValue value) {
        return encloses(value.loop());
    }
}
