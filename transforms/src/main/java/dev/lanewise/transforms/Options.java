package dev.lanewise.transforms;

import dev.lanewise.core.ir.Lanes;
import org.jspecify.annotations.Nullable;

/**
 * What a user may tell the planner. A null choice is left to the cost model.
 *
 * @param reassociate whether floating-point sums and products may be reordered
 * @param force whether to vectorize every legal loop at every trip count, whatever it costs
 * @param verify whether to check the IR and the plan after every pass
 */
public record Options(
        boolean reassociate,
        boolean force,
        boolean verify,
        @Nullable Lanes lanes,
        @Nullable Integer unroll,
        @Nullable TailStyle tail) {
    public static final Options DEFAULT = new Options(false, false, false, null, null, null);

    public Options withReassociate(boolean allowed) {
        return new Options(allowed, force, verify, lanes, unroll, tail);
    }

    public Options withForce(boolean forced) {
        return new Options(reassociate, forced, verify, lanes, unroll, tail);
    }

    public Options withVerify(boolean checked) {
        return new Options(reassociate, force, checked, lanes, unroll, tail);
    }

    public Options withChoice(
            @Nullable Lanes forcedLanes,
            @Nullable Integer forcedUnroll,
            @Nullable TailStyle forcedTail) {
        return new Options(reassociate, force, verify, forcedLanes, forcedUnroll, forcedTail);
    }
}
