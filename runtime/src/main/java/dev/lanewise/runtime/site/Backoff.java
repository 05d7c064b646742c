package dev.lanewise.runtime.site;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Keeps the account of a live site, so that one whose kernel keeps declining or stopping early
 * costs next to nothing.
 *
 * <p>A call earns the distance that it advances the loop, less the distance from which calls pay. A
 * site that has run out of credit sits out some entries, twice as many each time, and in the end
 * gives up. Amounts are counted in declined entries.
 *
 * <p>A write to a field that all threads share would cost more than a call. So each thread keeps a
 * tab, and settles it when it has run up. Races for either can only blur the account.
 */
public final class Backoff {
    /** The distance of an entry at which a guard or the gate failed. */
    public static final long DECLINED = -1;

    /** This many declined entries cost as much as a call that gets nowhere. */
    private static final int DECLINES_PER_CALL = 16;

    /** Credit to start or resume with, and the most that is kept. */
    private static final int TRIAL = 32 * DECLINES_PER_CALL;

    private static final int SAVINGS = 1024 * DECLINES_PER_CALL;

    /** A tab is settled once it is this far from 0. */
    private static final int TAB_LIMIT = TRIAL / 2;

    private static final int TABS = 16;

    /** The {@code int}s in a cache line. */
    private static final int TAB_SPACING = 16;

    private static final int FIRST_PAUSE = 1 << 10;
    private static final int LAST_PAUSE = 1 << 18;

    /** What a site's owner does about its losses. */
    public interface Owner {
        /** The site has lost its credit for the first time. */
        void disappointed();

        void givenUp();
    }

    private final float worthOfAStep;
    private final Owner owner;
    private int credit = TRIAL;
    private int pause;
    private int nextPause = FIRST_PAUSE;

    /** A call pays if it changes the kernel's counter by at least the given distance. */
    public Backoff(long paysFrom, Owner owner) {
        worthOfAStep = (float) DECLINES_PER_CALL / (float) paysFrom;
        this.owner = owner;
    }

    boolean admits() {
        if (pause <= 0) {
            return true;
        }
        pause--;
        return false;
    }

    /** The tabs come as a constant, which saves loads. */
    void record(int[] tabs, long distance) {
        if (distance == DECLINED) {
            charge(tabs, -1);
            return;
        }
        float gain = (float) distance * worthOfAStep - DECLINES_PER_CALL;
        if (gain < 0 || credit < SAVINGS) {
            charge(tabs, (int) Math.min(gain, SAVINGS));
        }
    }

    private void charge(int[] tabs, int amount) {
        int place = (((int) Thread.currentThread().threadId() & (TABS - 1)) + 1) * TAB_SPACING;
        int tab = tabs[place] + amount;
        if (tab > -TAB_LIMIT && tab < TAB_LIMIT) {
            tabs[place] = tab;
        } else {
            tabs[place] = 0;
            settle(tab);
        }
    }

    private void settle(int tab) {
        int balance = Math.min(credit + tab, SAVINGS);
        credit = balance;
        if (balance == SAVINGS) {
            nextPause = FIRST_PAUSE;
        } else if (balance <= 0) {
            sitOut(nextPause);
        }
    }

    private void sitOut(int entries) {
        credit = TRIAL;
        pause = entries;
        nextPause = Math.min(2 * entries, LAST_PAUSE);
        if (entries == FIRST_PAUSE) {
            owner.disappointed();
        } else if (entries == LAST_PAUSE) {
            owner.givenUp();
        }
    }

    /** Takes nothing, and tells whether the site should try this entry. */
    MethodHandle admitter() {
        return handle("admits", MethodType.methodType(boolean.class));
    }

    /** Takes how far an entry that was admitted has advanced the loop, or {@link #DECLINED}. */
    MethodHandle recorder() {
        return handle("record", MethodType.methodType(void.class, int[].class, long.class))
                .bindTo(new int[(TABS + 1) * TAB_SPACING]);
    }

    private MethodHandle handle(String method, MethodType type) {
        try {
            return MethodHandles.lookup().bind(this, method, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no method " + method, e);
        }
    }
}
