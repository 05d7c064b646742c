package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.InstructionSet.XMM;

import dev.lanewise.codegen.machine.Register;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A constant permutation: for each byte of a register, which byte of some source registers it gets.
 * Lane sizes are forgotten, so that a permutation is lowered at the coarsest grain that it allows.
 * A <i>block</i> is an aligned 128 bits, within which most shuffle instructions must stay.
 */
final class Shuffle {
    /** A place whose content does not matter. */
    static final int ANY = -1;

    static final int BLOCK = XMM / Byte.SIZE;

    private final List<Register> sources = new ArrayList<>();
    private final int[] picks;

    /**
     * Keeps the sources that are read, each once, in the order of their first use.
     *
     * @param picks positions in the sources laid end to end; the array's length is a register's
     */
    Shuffle(List<Register> candidates, int[] picks) {
        this.picks = picks.clone();
        int[] renumbered = new int[candidates.size()];
        Arrays.fill(renumbered, ANY);
        for (int at = 0; at < size(); at++) {
            if (picks[at] != ANY) {
                int candidate = picks[at] / size();
                if (renumbered[candidate] == ANY) {
                    if (!sources.contains(candidates.get(candidate))) {
                        sources.add(candidates.get(candidate));
                    }
                    renumbered[candidate] = sources.indexOf(candidates.get(candidate));
                }
                this.picks[at] = renumbered[candidate] * size() + picks[at] % size();
            }
        }
    }

    /** Defines the first {@code count} lanes, each by its number in the sources laid end to end. */
    static Shuffle ofLanes(
            List<Register> sources, int bits, int laneBits, int count, IntUnaryOperator pick) {
        int grain = laneBits / Byte.SIZE;
        int[] picks = new int[bits / Byte.SIZE];
        Arrays.fill(picks, ANY);
        for (int lane = 0; lane < count; lane++) {
            int source = pick.applyAsInt(lane);
            for (int i = 0; i < grain && source != ANY; i++) {
                picks[lane * grain + i] = source * grain + i;
            }
        }
        return new Shuffle(sources, picks);
    }

    /** A permutation of this size, by the source of each unit of {@code grain} bytes. */
    Shuffle another(List<Register> others, int grain, IntUnaryOperator pick) {
        return ofLanes(others, bits(), grain * Byte.SIZE, size() / grain, pick);
    }

    Register emit(Builder out) {
        return new ShuffleLowering(out).lower(this);
    }

    List<Register> sources() {
        return sources;
    }

    /** The size of a register in bytes. */
    int size() {
        return picks.length;
    }

    int bits() {
        return size() * Byte.SIZE;
    }

    int pick(int at) {
        return picks[at];
    }

    /** Which source supplies a byte, or {@link #ANY}. */
    int sourceAt(int at) {
        return picks[at] == ANY ? ANY : picks[at] / size();
    }

    /** The largest unit, up to a block, whose bytes always move together. */
    int grain() {
        int grain = BLOCK;
        while (units(grain) == null) {
            grain /= 2;
        }
        return grain;
    }

    /** The source of each unit, counted in units; null if the permutation breaks some unit up. */
    int @Nullable [] units(int grain) {
        return group(picks, grain);
    }

    static int @Nullable [] group(int[] bytes, int grain) {
        int[] units = new int[bytes.length / grain];
        Arrays.fill(units, ANY);
        for (int at = 0; at < bytes.length; at++) {
            boolean moves = bytes[at] != ANY;
            if (moves
                    && (bytes[at] % grain != at % grain
                            || !agree(units, at / grain, bytes[at] / grain))) {
                return null;
            }
        }
        return units;
    }

    /** Records a demand on one place, unless it conflicts with an earlier one. */
    static boolean agree(int[] places, int place, int demand) {
        if (places[place] == ANY) {
            places[place] = demand;
        }
        return places[place] == demand;
    }

    /** Whether every byte comes from a place with the same number when divided by a span. */
    boolean staysWithin(int span) {
        for (int at = 0; at < size(); at++) {
            if (picks[at] != ANY && picks[at] % size() / span != at / span) {
                return false;
            }
        }
        return true;
    }

    /** What every block does, by positions in the sources' blocks laid end to end; or null. */
    int @Nullable [] blockPattern() {
        int[] pattern = new int[BLOCK];
        Arrays.fill(pattern, ANY);
        for (int at = 0; at < size(); at++) {
            if (picks[at] != ANY
                    && !agree(pattern, at % BLOCK, sourceAt(at) * BLOCK + picks[at] % BLOCK)) {
                return null;
            }
        }
        return staysWithin(BLOCK) ? pattern : null;
    }

    static boolean matches(int[] picks, IntUnaryOperator expected) {
        for (int at = 0; at < picks.length; at++) {
            if (picks[at] != ANY && picks[at] != expected.applyAsInt(at)) {
                return false;
            }
        }
        return true;
    }
}
