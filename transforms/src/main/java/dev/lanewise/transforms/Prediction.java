package dev.lanewise.transforms;

import dev.lanewise.core.target.Cycles;
import dev.lanewise.vplan.RegisterUsage;

/**
 * What the cost model expects of a vectorized loop.
 *
 * @param mainLoop the time of one iteration of the main loop
 * @param speedup the speed of a long loop, as a multiple of the code that it replaces
 */
public record Prediction(Cycles mainLoop, double speedup, RegisterUsage registers) {}
