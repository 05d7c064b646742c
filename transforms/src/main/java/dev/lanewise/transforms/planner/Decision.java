package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.transforms.Choice;
import dev.lanewise.transforms.Prediction;
import dev.lanewise.transforms.Remark;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;

/** The final plan for a loop, and the findings behind it. */
public final class Decision {
    private final Draft prepared;
    private final Candidate chosen;
    private final Rival rival;
    private final Plan plan;
    private final long chunk;

    Decision(Draft prepared, Candidate chosen, Rival rival, Plan plan, long chunk) {
        this.prepared = prepared;
        this.chosen = chosen;
        this.rival = rival;
        this.plan = plan;
        this.chunk = chunk;
    }

    /** The plan to lower. */
    public Plan plan() {
        return plan;
    }

    /** The plan while it was scalar, with the guards that do not concern memory. */
    public Draft prepared() {
        return prepared;
    }

    public Choice choice() {
        return chosen.choice();
    }

    /** The most iterations that one run of the plan takes. */
    public long chunk() {
        return chunk;
    }

    public Remark.Gain gain() {
        return new Remark.Gain(choice(), prediction(), List.copyOf(prepared.assumptions()));
    }

    public Prediction prediction() {
        return new Prediction(chosen.mainLoop(), CallCosts.speedup(chosen, rival), chosen.usage());
    }

    /** The trip count from which it pays to call the plan as the given kernel. */
    public long breakEven(Function kernel) {
        return CallCosts.breakEven(chosen, rival, kernel, prepared.target().straightLine(kernel));
    }
}
