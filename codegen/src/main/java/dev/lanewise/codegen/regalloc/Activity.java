package dev.lanewise.codegen.regalloc;

import dev.lanewise.core.analysis.Loop;
import org.jspecify.annotations.Nullable;

/**
 * How busy a variable is, in innermost loops and elsewhere. Its life is reported block by block, in
 * an order that keeps each loop together; a null loop stands for the code outside them.
 */
final class Activity {
    private double weight;
    private double weightInLoops;
    private int pointsInLoops;
    private boolean crossesBlocks;
    private boolean livesOutsideLoops;
    private @Nullable Loop lastLivedIn;
    private @Nullable Loop lastNamedIn;
    private int loopsLivedIn;
    private int loopsNamedIn;

    /** The variable is live at the end of a block of so many points. */
    void outlives(@Nullable Loop loop, int points) {
        livesIn(loop);
        crossesBlocks = true;
        pointsInLoops += loop == null ? 0 : points;
    }

    void isNamed(@Nullable Loop loop, double frequency) {
        livesIn(loop);
        weight += frequency;
        if (loop != null) {
            weightInLoops += frequency;
            loopsNamedIn += loop.equals(lastNamedIn) ? 0 : 1;
            lastNamedIn = loop;
        }
    }

    private void livesIn(@Nullable Loop loop) {
        if (loop == null) {
            livesOutsideLoops = true;
        } else if (!loop.equals(lastLivedIn)) {
            lastLivedIn = loop;
            loopsLivedIn++;
        }
    }

    /** How often the variable is expected to be read or written. */
    double weight() {
        return weight;
    }

    boolean crossesBlocks() {
        return crossesBlocks;
    }

    /** Whether it lives in some loop, and is idle in none. */
    boolean servesLoops() {
        return loopsNamedIn > 0 && loopsNamedIn == loopsLivedIn;
    }

    boolean isConfinedToLoop() {
        return loopsLivedIn == 1 && !livesOutsideLoops;
    }

    /**
     * Accesses for each point of its life. One that serves loops is judged there alone, so that a
     * loop piece is worth no more than its whole was, and does not evict the whole's equals.
     */
    double density(LiveRange range) {
        return servesLoops() && pointsInLoops > 0
                ? weightInLoops / pointsInLoops
                : weight / range.length();
    }
}
