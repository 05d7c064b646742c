package dev.lanewise.codegen.regalloc;

import java.util.Arrays;

/** A set of program points, as sorted half-open segments that do not touch. */
final class LiveRange {
    // Held from the last bound to the first, since liveness is found backwards.
    private int[] bounds = new int[4];
    private int size;

    int segments() {
        return size / 2;
    }

    int start(int segment) {
        return bounds[size - 1 - 2 * segment];
    }

    int end(int segment) {
        return bounds[size - 2 - 2 * segment];
    }

    int length() {
        int length = 0;
        for (int i = 0; i < segments(); i++) {
            length += end(i) - start(i);
        }
        return length;
    }

    void clear() {
        size = 0;
    }

    /** Adds a segment that ends no later than the first one does. */
    void prepend(int start, int end) {
        if (size > 0 && end >= start(0)) {
            bounds[size - 1] = Math.min(start, start(0));
        } else {
            bounds = size < bounds.length ? bounds : Arrays.copyOf(bounds, 2 * size);
            bounds[size++] = end;
            bounds[size++] = start;
        }
    }

    /** Shortens the first segment, on finding the definition that opens it. */
    void startAt(int point) {
        bounds[size - 1] = point;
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
        size = union.size;
    }
}
