package dev.lanewise.driver.loops;

import java.util.EnumSet;
import java.util.Set;
import java.util.random.RandomGenerator;

/**
 * What runs through a whole random loop, whatever its statements are. Faults gather where two
 * features meet, and a loop that has few traits but uses them often makes each pair meet.
 */
enum Trait {
    /** Inputs are fields too. */
    INPUT_FIELDS(4),
    /** So are the variables that the loop changes. */
    STATE_FIELDS(6),
    /** Stores go to arrays that the loop also reads. */
    SHARED_ARRAYS(7),
    /** Statements are conditional. */
    MASKS(5),
    /** Statements are in inner loops. */
    INNER_LOOPS(14),
    /** The loop is in a loop over rows. */
    OUTER_LOOP(8),
    /** Operators and accesses are in methods. */
    CALLS(7),
    /** Memory and cursors belong to other objects, which may be the same. */
    OBJECTS(10),
    /** Arrays are rows of others. */
    ROWS(14),
    /** Memory is reached through typed buffers. */
    BUFFERS(10),
    /** Memory is reached through a byte buffer, a segment or a handle, at several widths. */
    BYTES(10),
    /** Values come from a string. */
    TEXT(14),
    /** Values are joined from bytes. */
    WORDS(14),
    /** Loads are gathers, strided, or at a fixed place. */
    SCATTERED(10),
    /** Some trials are very long. */
    LONG(40);

    /** One loop in this many has the trait. */
    private final int odds;

    Trait(int odds) {
        this.odds = odds;
    }

    static Set<Trait> draw(RandomGenerator random) {
        Set<Trait> traits = EnumSet.allOf(Trait.class);
        traits.removeIf(trait -> random.nextInt(trait.odds) > 0);
        return traits;
    }
}
