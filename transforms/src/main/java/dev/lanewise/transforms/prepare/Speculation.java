package dev.lanewise.transforms.prepare;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.Callee;
import dev.lanewise.core.ir.Op;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.Address;
import dev.lanewise.vplan.Recipe.ExitIf;

/**
 * Refuses a loop whose lanes could fault past an exit that cannot be counted. What comes ahead of
 * such an exit runs for a whole vector before the exit is tested. Bytecode tests for each fault
 * first; other code reads to the end of a page and relies on the exit to stop it.
 */
public final class Speculation {
    private Speculation() {}

    public static Outcome<Draft> check(Draft draft) {
        PlanValue risky = null;
        for (PlanValue value : draft.loop().values()) {
            if (risky != null && value.recipe() instanceof ExitIf) {
                return explain(risky).outcome();
            } else if (risky == null && canFault(value)) {
                risky = value;
            }
        }
        return Outcome.of(draft);
    }

    /** Stores wait for every exit, and what the first lane reads, all lanes may. */
    private static boolean canFault(PlanValue value) {
        MemoryAccess access = MemoryAccess.of(value);
        if (access != null) {
            boolean isUniform =
                    access.strided() instanceof Address it
                            && it.stride() == 0
                            && access.mask() == null;
            return !access.writes() && !access.isInBounds() && !isUniform;
        }
        return switch (value.op()) {
            case null -> false;
            case Op.Call<PlanValue> call -> call.callee().purity() != Callee.Purity.TOTAL;
            default -> !value.op().isSpeculatable();
        };
    }

    private static Refusal explain(PlanValue risky) {
        MemoryAccess load = MemoryAccess.of(risky);
        String danger = load != null ? "reading " + load.array() : "running this operation";
        return new Refusal(
                Refusal.Kind.ACCESS,
                risky.line(),
                "it may leave early, and " + danger + " for the iterations after that could fault");
    }
}
