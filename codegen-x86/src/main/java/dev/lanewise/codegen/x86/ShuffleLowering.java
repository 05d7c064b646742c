package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Opcode.*;
import static dev.lanewise.codegen.x86.Shuffle.ANY;
import static dev.lanewise.codegen.x86.Shuffle.BLOCK;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Register;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lowers any {@link Shuffle} by breaking it into simpler ones, trying the cheapest ways first. Each
 * way leaves permutations that have fewer sources, a coarser grain or no moves across blocks, so
 * the nesting is shallow; and the last way for each kind of permutation always applies.
 */
final class ShuffleLowering {
    private final Builder out;
    private final ShuffleInstructions single;

    ShuffleLowering(Builder out) {
        this.out = out;
        single = new ShuffleInstructions(out);
    }

    Register lower(Shuffle shuffle) {
        if (shuffle.staysWithin(1)) {
            return blendAll(shuffle);
        }
        int count = shuffle.sources().size();
        Register result =
                count == 1 ? single.ofOne(shuffle) : count == 2 ? single.ofTwo(shuffle) : null;
        if (result != null) {
            return result;
        }
        if (count > 2 && single.twoSourcePermute(shuffle) != null) {
            return twoAtATime(shuffle);
        }
        result = count > 1 ? blendThenPermute(shuffle) : null;
        if (result != null) {
            return result;
        }
        return shuffle.staysWithin(BLOCK) ? withinBlocks(shuffle) : acrossBlocks(shuffle);
    }

    /** Every byte is already in its place in some source. */
    private Register blendAll(Shuffle shuffle) {
        int grain = Math.min(shuffle.grain(), Integer.BYTES);
        int[] units = requireNonNull(shuffle.units(grain));
        Register result = shuffle.sources().getFirst();
        for (int source = 1; source < shuffle.sources().size(); source++) {
            long chosen = 0;
            for (int at = 0; at < units.length; at++) {
                chosen |= units[at] / units.length == source ? 1L << at : 0;
            }
            result =
                    single.blend(
                            grain, shuffle.bits(), result, shuffle.sources().get(source), chosen);
        }
        return result;
    }

    /** Merges one more source at each step into the bytes that are already in place. */
    private Register twoAtATime(Shuffle shuffle) {
        List<Register> sources = shuffle.sources();
        int size = shuffle.size();
        Register result =
                lower(
                        shuffle.another(
                                sources,
                                1,
                                at -> shuffle.sourceAt(at) < 2 ? shuffle.pick(at) : ANY));
        for (int next = 2; next < sources.size(); next++) {
            int source = next;
            IntUnaryOperator pick =
                    at -> {
                        int from = shuffle.sourceAt(at);
                        if (from == ANY || from > source) {
                            return ANY;
                        }
                        return from == source ? size + shuffle.pick(at) % size : at;
                    };
            result = lower(shuffle.another(List.of(result, sources.get(source)), 1, pick));
        }
        return result;
    }

    /**
     * If no two sources supply the same place, as in an unzip by an odd factor, they fit one
     * register.
     */
    private @Nullable Register blendThenPermute(Shuffle shuffle) {
        int grain = shuffle.grain();
        boolean permutesCheaply = grain >= Integer.BYTES || shuffle.staysWithin(BLOCK);
        if (!permutesCheaply || !single.blendsCheaply(grain, shuffle.bits())) {
            return null;
        }
        int size = shuffle.size();
        int[] gathered = unassigned(size);
        for (int at = 0; at < size; at++) {
            int pick = shuffle.pick(at);
            if (pick != ANY && !Shuffle.agree(gathered, pick % size, pick)) {
                return null;
            }
        }
        Register blended = blendAll(new Shuffle(shuffle.sources(), gathered));
        return lower(shuffle.another(List.of(blended), 1, at -> shuffle.pick(at) % size));
    }

    private Register withinBlocks(Shuffle shuffle) {
        Register result = pack(shuffle);
        if (result != null) {
            return result;
        }
        if (shuffle.grain() >= Integer.BYTES) {
            return permuteThenBlend(shuffle);
        }
        result = single.pickBytes(shuffle, 0);
        for (int source = 1; source < shuffle.sources().size(); source++) {
            result = out.or(shuffle.bits(), result, single.pickBytes(shuffle, source));
        }
        return result;
    }

    /** The even or the odd bytes or words of two sources: clear the others, and pack. */
    private @Nullable Register pack(Shuffle shuffle) {
        int[] pattern = shuffle.blockPattern();
        int grain = shuffle.grain();
        int[] units = pattern == null || grain > Short.BYTES ? null : Shuffle.group(pattern, grain);
        if (units == null
                || shuffle.sources().size() != 2
                || units[0] == ANY
                || units[0] > 1
                || !Shuffle.matches(units, at -> 2 * at + units[0])) {
            return null;
        }
        int bits = shuffle.bits();
        int lane = grain * Byte.SIZE;
        List<Register> halves = new ArrayList<>();
        for (Register source : shuffle.sources()) {
            halves.add(
                    units[0] == 0
                            ? out.and(
                                    bits, source, out.splat(2 * lane, bits, Builder.lowBits(lane)))
                            : out.binary(grain == 1 ? PSRLW : PSRLD, bits, source, imm(lane)));
        }
        return out.binary(
                LaneOpcodes.pack(2 * lane, false), bits, halves.getFirst(), halves.getLast());
    }

    private Register acrossBlocks(Shuffle shuffle) {
        Register result = distributeLast(shuffle, Long.BYTES);
        if (result == null && shuffle.sources().size() == 2) {
            result = distributeFirst(shuffle);
        }
        if (result == null && shuffle.grain() >= Integer.BYTES) {
            result = permuteThenBlend(shuffle);
        }
        if (result == null) {
            result = distributeLast(shuffle, Integer.BYTES);
        }
        return result != null ? result : gatherBlocks(shuffle);
    }

    /**
     * Assembles each unit of the result in the block that its bytes come from, and then moves the
     * units to their places. This is the shape of an unzip, a truncation and a reversal.
     */
    private @Nullable Register distributeLast(Shuffle shuffle, int grain) {
        int size = shuffle.size();
        int[] blocks = unassigned(size / grain);
        for (int at = 0; at < size; at++) {
            int pick = shuffle.pick(at);
            if (pick != ANY && !Shuffle.agree(blocks, at / grain, pick % size / BLOCK)) {
                return null;
            }
        }
        int capacity = BLOCK / grain;
        int[] used = new int[size / BLOCK];
        int[] places = unassigned(blocks.length);
        int[] local = unassigned(size);
        for (int unit = 0; unit < blocks.length; unit++) {
            int block = blocks[unit];
            if (block == ANY) {
                continue;
            } else if (used[block] == capacity) {
                return null;
            }
            places[unit] = block * capacity + used[block]++;
            for (int i = 0; i < grain; i++) {
                local[places[unit] * grain + i] = shuffle.pick(unit * grain + i);
            }
        }
        Register assembled = lower(new Shuffle(shuffle.sources(), local));
        return lower(shuffle.another(List.of(assembled), grain, unit -> places[unit]));
    }

    /**
     * Deals the quadwords of each source to the blocks in turn, and then finishes within blocks.
     * This is the shape of a zip, whose two parts share the dealing.
     */
    private @Nullable Register distributeFirst(Shuffle shuffle) {
        int size = shuffle.size();
        int blocks = size / BLOCK;
        int[] local = unassigned(size);
        for (int at = 0; at < size; at++) {
            int pick = shuffle.pick(at);
            int quadword = pick % size / Long.BYTES;
            if (pick == ANY) {
                continue;
            } else if (quadword % blocks != at / BLOCK) {
                return null;
            }
            int place = at / BLOCK * BLOCK + quadword / blocks * Long.BYTES + pick % Long.BYTES;
            local[at] = shuffle.sourceAt(at) * size + place;
        }
        List<Register> dealt = new ArrayList<>();
        for (Register source : shuffle.sources()) {
            dealt.add(
                    lower(
                            shuffle.another(
                                    List.of(source), Long.BYTES, at -> at % 2 * blocks + at / 2)));
        }
        return lower(new Shuffle(dealt, local));
    }

    private Register permuteThenBlend(Shuffle shuffle) {
        List<Register> permuted = new ArrayList<>();
        for (int next = 0; next < shuffle.sources().size(); next++) {
            int source = next;
            IntUnaryOperator own = at -> shuffle.sourceAt(at) == source ? shuffle.pick(at) : ANY;
            permuted.add(lower(shuffle.another(shuffle.sources(), 1, own)));
        }
        IntUnaryOperator inPlace =
                at -> shuffle.pick(at) == ANY ? ANY : shuffle.sourceAt(at) * shuffle.size() + at;
        return blendAll(shuffle.another(permuted, 1, inPlace));
    }

    /**
     * Register number n gets, in each block, the n-th source block that the result's block reads.
     */
    private Register gatherBlocks(Shuffle shuffle) {
        int size = shuffle.size();
        List<List<Integer>> needed = new ArrayList<>();
        int[] local = unassigned(size);
        int registers = 0;
        for (int at = 0; at < size; at++) {
            if (at % BLOCK == 0) {
                needed.add(new ArrayList<>());
            }
            int pick = shuffle.pick(at);
            if (pick != ANY) {
                List<Integer> blocks = needed.getLast();
                if (!blocks.contains(pick / BLOCK)) {
                    blocks.add(pick / BLOCK);
                }
                local[at] = blocks.indexOf(pick / BLOCK) * size + at / BLOCK * BLOCK + pick % BLOCK;
                registers = Math.max(registers, blocks.size());
            }
        }
        List<Register> gathered = new ArrayList<>();
        while (gathered.size() < registers) {
            int n = gathered.size();
            IntUnaryOperator nth =
                    block -> n < needed.get(block).size() ? needed.get(block).get(n) : ANY;
            gathered.add(lower(shuffle.another(shuffle.sources(), BLOCK, nth)));
        }
        return lower(new Shuffle(gathered, local));
    }

    private static int[] unassigned(int count) {
        int[] places = new int[count];
        Arrays.fill(places, ANY);
        return places;
    }
}
