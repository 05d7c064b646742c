package dev.lanewise.driver.loops;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The ways in which a method's inputs are made. */
enum Scenario {
    /** Each trip count up to 130 and some longer, at small offsets in arrays with room to spare. */
    LENGTHS(131),
    /** Arrays that end with the last element that the loop needs. */
    EXACT_ARRAYS(18),
    /** Some arrays end early, and some offsets are negative or overflow. */
    SHORT_ARRAYS(24),
    /** Some references are null. */
    NULL(8),
    /** Most references of one type are to one object, and offsets lie close together. */
    ALIASED(36),
    /** Enough elements to overflow a counter of bytes in every lane. It runs only if asked for. */
    LONG(2);

    /** The last fills several unrolled iterations of the widest vectors of bytes. */
    private static final List<Integer> LONG_COUNTS = List.of(255, 256, 389, 1100);

    /** One run of a method. Equal trials make equal inputs. */
    record Trial(Scenario scenario, int count, long seed) {}

    private final int trials;

    Scenario(int trials) {
        this.trials = trials;
    }

    /** About one in {@code thinning} of the trials; the long ones are always among them. */
    List<Trial> trials(long seed, int thinning) {
        SplittableRandom random = new SplittableRandom(seed + trials);
        List<Integer> counts = new ArrayList<>();
        if (this == LONG) {
            random.ints(trials, 66_000, 80_000).forEach(counts::add);
        } else {
            IntStream.iterate(random.nextInt(thinning), i -> i < trials, i -> i + thinning)
                    .forEach(i -> counts.add(this == LENGTHS ? i : random.nextInt(200)));
        }
        if (this == LENGTHS) {
            counts.addAll(LONG_COUNTS);
        }
        return counts.stream().map(count -> new Trial(this, count, random.nextLong())).toList();
    }
}
