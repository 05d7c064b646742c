package dev.lanewise.vplan;

import dev.lanewise.core.ir.Lanes;

/**
 * Scalar work that is done once for each lane, first lane first. {@link Recipe.Lane} brings values
 * in and {@link Recipe.Pack} takes them out; a branch on a mask's lane guards effects.
 */
public final class ReplicateRegion extends Region {
    private final Lanes lanes;

    public ReplicateRegion(Lanes lanes) {
        super("replicate", "lane");
        this.lanes = lanes;
    }

    public Lanes lanes() {
        return lanes;
    }
}
