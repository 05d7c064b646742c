package dev.lanewise.driver.site;

/**
 * Where a stretch of a method's original code has come to lie: all of it, or a {@link Reentry}'s
 * copy. An instruction has three addresses, which differ where code is inserted in front of it:
 *
 * <pre>
 *   edge:   what only the previous instruction runs on into
 *   entry:  what jumps meet too
 *   own:    the instruction itself
 * </pre>
 */
final class Placement {
    final int start;
    final int end;

    /** The source line at the start of a copy; otherwise 0. */
    final int line;

    /** By {@code pc - start}. The end has addresses too. */
    private final char[] edges;

    private final char[] entries;
    private final char[] owns;

    Placement(int start, int end, int line) {
        this.start = start;
        this.end = end;
        this.line = line;
        edges = new char[end - start + 1];
        entries = new char[edges.length];
        owns = new char[edges.length];
    }

    boolean covers(int pc) {
        return start <= pc && pc < end;
    }

    /** Notes that the code between two places lies at an address, with nothing inserted. */
    void place(int from, int to, int address) {
        for (int pc = from; pc <= to; pc++) {
            owns[pc - start] = (char) (address + pc - from);
        }
    }

    /** Notes how many bytes in front of an instruction follow its edge, and its entry. */
    void precede(int pc, int fromEdge, int fromEntry) {
        edges[pc - start] = (char) fromEdge;
        entries[pc - start] = (char) fromEntry;
    }

    int own(int pc) {
        return owns[pc - start];
    }

    int entry(int pc) {
        return own(pc) - entries[pc - start];
    }

    /** A place outside the stretch counts as its nearer end. */
    int edge(int pc) {
        int inside = Math.max(start, Math.min(pc, end));
        return own(inside) - edges[inside - start];
    }
}
