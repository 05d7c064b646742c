package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.transforms.Choice;
import dev.lanewise.vplan.Recipe.*;
import dev.lanewise.vplan.RegisterUsage;

/**
 * One way to vectorize a loop, with its price.
 *
 * @param mainLoop one iteration of the main loop
 * @param perElement the expected time of all stages together, over the elements that they take
 */
record Candidate(Variant variant, Choice choice, Cycles mainLoop, Cycles perElement) {
    Lanes mainLanes() {
        return choice.lanes().times(choice.unroll());
    }

    /** The time of one element once the main loop is running. */
    Cycles steadyState() {
        return mainLoop.times(1.0 / mainLanes().count(variant.wide().target().expectedVScale()));
    }

    RegisterUsage usage() {
        return variant.usage(mainLanes());
    }
}
