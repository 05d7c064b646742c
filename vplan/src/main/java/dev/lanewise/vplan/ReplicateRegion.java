package dev.lanewise.vplan;

/**
 * Scalar work that is done once for each lane, first lane first. {@link Recipe.Lane} brings values
 * in and {@link Recipe.Pack} takes them out; a branch on a mask's lane guards effects.
 */
public final class ReplicateRegion extends Region {
    private final int lanes;

    public ReplicateRegion(int lanes) {
        super("replicate", "lane");
        this.lanes = lanes;
    }

    public int lanes() {
        return lanes;
    }
}
