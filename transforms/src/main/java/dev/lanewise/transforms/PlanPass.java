package dev.lanewise.transforms;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Unstable;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.vplan.Plan;
import java.util.Optional;

/**
 * An embedder's own pass. It runs once for each loop, after the loop has been counted and its
 * carried values classified, and before any lane count is tried. The plan then says on scalar types
 * what one lane does.
 *
 * <p>A pass is part of the compiler, and is trusted as such. The scalar loop runs the iterations
 * that vector code leaves, so the plan must go on computing what that loop does.
 */
@Unstable
@FunctionalInterface
public interface PlanPass {
    /**
     * Edits the plan in place, perhaps on several threads at once, each with its own plan.
     *
     * @return why the loop must stay scalar, if it must
     */
    Optional<Refusal> run(Plan plan, TargetTransformInfo target);
}
