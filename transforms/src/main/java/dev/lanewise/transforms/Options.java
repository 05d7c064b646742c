package dev.lanewise.transforms;

import dev.lanewise.core.Unstable;
import dev.lanewise.core.ir.Lanes;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * What a user may tell the planner. A null choice is left to the cost model.
 *
 * @param reassociate whether floating-point sums and products may be reordered
 * @param force whether to vectorize every legal loop at every trip count, whatever it costs
 * @param verify whether to check the IR and the plan after every pass
 * @param passes an embedder's own, by name, in the order in which they run
 */
public record Options(
        boolean reassociate,
        boolean force,
        boolean verify,
        @Nullable Lanes lanes,
        @Nullable Integer unroll,
        @Nullable TailStyle tail,
        SequencedMap<String, PlanPass> passes) {
    public static final Options DEFAULT =
            new Options(false, false, false, null, null, null, new LinkedHashMap<>());

    public Options {
        passes = Collections.unmodifiableSequencedMap(new LinkedHashMap<>(passes));
    }

    public Options withReassociate(boolean allowed) {
        return new Options(allowed, force, verify, lanes, unroll, tail, passes);
    }

    public Options withForce(boolean forced) {
        return new Options(reassociate, forced, verify, lanes, unroll, tail, passes);
    }

    public Options withVerify(boolean checked) {
        return new Options(reassociate, force, checked, lanes, unroll, tail, passes);
    }

    public Options withChoice(
            @Nullable Lanes forcedLanes,
            @Nullable Integer forcedUnroll,
            @Nullable TailStyle forcedTail) {
        return new Options(
                reassociate, force, verify, forcedLanes, forcedUnroll, forcedTail, passes);
    }

    /** Adds a pass after those that were added before it, or replaces the one of the same name. */
    @Unstable
    public Options withPass(String name, PlanPass pass) {
        SequencedMap<String, PlanPass> more = new LinkedHashMap<>(passes);
        more.put(name, pass);
        return new Options(reassociate, force, verify, lanes, unroll, tail, more);
    }
}
