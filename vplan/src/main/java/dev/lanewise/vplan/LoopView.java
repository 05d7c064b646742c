package dev.lanewise.vplan;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.analysis.KnownBits;
import dev.lanewise.core.analysis.LinearLoop;
import dev.lanewise.core.analysis.LoopScope;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The if-converted loop of a plan, as the scalar analyses see it. The canonical counter is not
 * among its phis, and a phi starts from the value that it had before the kernel.
 *
 * @param isLength whether a live-in is an array's length
 */
public record LoopView(LoopRegion loop, Predicate<PlanValue> isLength)
        implements LinearLoop<PlanValue> {
    @Override
    public LoopScope scope() {
        return loop;
    }

    @Override
    public FlatList<PlanValue> phis() {
        return loop.phis().filter(phi -> phi.recipe() instanceof Carried);
    }

    @Override
    public FlatList<PlanValue> body() {
        return loop.values().filter(it -> !(it.recipe() instanceof HeaderPhi));
    }

    @Override
    public List<PlanValue> usersOf(PlanValue value) {
        return value.users().stream().filter(loop::defines).toList();
    }

    @Override
    public @Nullable LoopScope loopOf(PlanValue value) {
        return value.loop();
    }

    @Override
    public @Nullable Carry<PlanValue> carryOf(PlanValue value) {
        if (!(value.recipe() instanceof Carried(_, var start, var next))) {
            return null;
        }
        return new Carry<>(start.recipe() instanceof StateIn(_, var first) ? first : start, next);
    }

    @Override
    public KnownBits knownBitsOf(PlanValue value) {
        return isLength.test(value)
                ? KnownBits.between(value.type().element(), 0, value.type().element().signedMax())
                : KnownBits.unknown(value.type().element());
    }
}
