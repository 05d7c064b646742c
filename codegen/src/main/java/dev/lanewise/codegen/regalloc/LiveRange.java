package dev.lanewise.codegen.regalloc;

import it.unimi.dsi.fastutil.ints.IntArrayList;

/** A set of program points, as sorted half-open segments that do not touch. */
final class LiveRange {
    // Held from the last bound to the first, since liveness is found backwards.
    private IntArrayList bounds = new IntArrayList(4);

    int segments() {
        return bounds.size() / 2;
    }

    int start(int segment) {
        return bounds.getInt(bounds.size() - 1 - 2 * segment);
    }

    int end(int segment) {
        return bounds.getInt(bounds.size() - 2 - 2 * segment);
    }

    int length() {
        int length = 0;
        for (int i = 0; i < segments(); i++) {
            length += end(i) - start(i);
        }
        return length;
    }

    void clear() {
        bounds.clear();
    }

    /** Adds a segment that ends no later than the first one does. */
    void prepend(int start, int end) {
        if (!bounds.isEmpty() && end >= start(0)) {
            bounds.set(bounds.size() - 1, Math.min(start, start(0)));
        } else {
            bounds.add(end);
            bounds.add(start);
        }
    }

    /** Shortens the first segment, on finding the definition that opens it. */
    void startAt(int point) {
        bounds.set(bounds.size() - 1, point);
    }

    boolean overlaps(LiveRange other) {
        int mine = 0;
        int theirs = 0;
        while (mine < segments() && theirs < other.segments()) {
            if (end(mine) <= other.start(theirs)) {
                mine++;
            } else if (other.end(theirs) <= start(mine)) {
                theirs++;
            } else {
                return true;
            }
        }
        return false;
    }

    /** Adds a range that does not overlap this one. */
    void absorb(LiveRange other) {
        LiveRange union = new LiveRange();
        int mine = segments() - 1;
        int theirs = other.segments() - 1;
        while (mine >= 0 || theirs >= 0) {
            if (theirs < 0 || (mine >= 0 && start(mine) > other.start(theirs))) {
                union.prepend(start(mine), end(mine));
                mine--;
            } else {
                union.prepend(other.start(theirs), other.end(theirs));
                theirs--;
            }
        }
        bounds = union.bounds;
    }
}
