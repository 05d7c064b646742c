package dev.lanewise.driver.loops;

import dev.lanewise.driver.loops.Scenario.Trial;

/**
 * Shortens the trials of a method that calls a kernel every few iterations, as an inner loop or a
 * rare path does. Where each call copies every array, a long trial takes quadratic time.
 */
final class CallBudget {
    /** The calls of a trial that do not grow with its count: one for each row, and one more. */
    private static final int FIXED_CALLS = 4;

    private static final int MOST_CALLS = 12;

    /** This fills the widest vector, and leaves a tail. */
    private static final int ALWAYS_AFFORDED = 70;

    private long calls;
    private long extraCalls;
    private long iterations;

    Trial fit(Trial trial) {
        if (extraCalls == 0) {
            return trial;
        }
        long limit = Math.max(ALWAYS_AFFORDED, MOST_CALLS * iterations / extraCalls);
        return new Trial(trial.scenario(), (int) (trial.count() % (limit + 1)), trial.seed());
    }

    void spent(Trial trial, long callsSoFar) {
        extraCalls += Math.max(0, callsSoFar - calls - FIXED_CALLS);
        iterations += trial.count();
        calls = callsSoFar;
    }
}
