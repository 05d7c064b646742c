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
 * gives up. Threads race for the fields, which can only blur the account. A site that earns its
 * keep writes none of them.
 */
public final class Backoff {
    /** What {@link #record} takes for an entry at which a guard or the gate failed. */
    public static final long DECLINED = -1;

    /** This many declined entries cost as much as a call that gets nowhere. */
    private static final int DECLINES_PER_CALL = 16;

    /** Credit, in calls that get nowhere: to start or resume with, and the most that is kept. */
    private static final int TRIAL = 32;

    private static final int SAVINGS = 1024;

    private static final int FIRST_PAUSE = 1 << 10;
    private static final int LAST_PAUSE = 1 << 20;

    /** What a site's owner does about its losses. */
    public interface Owner {
        /** The site has lost its credit for the first time. */
        void disappointed();

        void givenUp();
    }

    private final long callCost;
    private final Owner owner;
    private long credit;
    private int pause;
    private int nextPause = FIRST_PAUSE;

    /** A call pays if it changes the kernel's counter by at least the given distance. */
    public Backoff(long paysFrom, Owner owner) {
        callCost = paysFrom * DECLINES_PER_CALL;
        credit = TRIAL * callCost;
        this.owner = owner;
    }

    /** Whether the site should try this entry. */
    boolean admits() {
        if (pause <= 0) {
            return true;
        }
        pause--;
        return false;
    }

    /** Books an entry that was admitted. */
    void record(long distance) {
        long gain =
                distance == DECLINED
                        ? -callCost / DECLINES_PER_CALL
                        : distance * DECLINES_PER_CALL - callCost;
        if (gain < 0 || credit < SAVINGS * callCost) {
            book(credit + gain);
        }
    }

    private void book(long balance) {
        credit = Math.min(balance, SAVINGS * callCost);
        if (balance >= SAVINGS * callCost) {
            nextPause = FIRST_PAUSE;
        } else if (balance < 0) {
            sitOut(nextPause);
        }
    }

    private void sitOut(int entries) {
        credit = TRIAL * callCost;
        pause = entries;
        nextPause = Math.min(2 * entries, LAST_PAUSE);
        if (entries == FIRST_PAUSE) {
            owner.disappointed();
        } else if (entries == LAST_PAUSE) {
            owner.givenUp();
        }
    }

    MethodHandle handle(String method, MethodType type) {
        try {
            return MethodHandles.lookup().bind(this, method, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no method " + method, e);
        }
    }
}
