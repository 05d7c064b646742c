package dev.lanewise.driver.report;

import java.util.Set;

/**
 * Writes findings as they arrive. Nothing is written before the first entry, so a run that fails at
 * once leaves no output.
 *
 * @param <E> all that is kept of a finding while it waits for its turn
 */
public interface Format<E> {
    /** What a finding must hold. The rest is never worked out. */
    Set<Detail> details();

    /** Called on any thread, in any order. */
    E render(Finding finding);

    /** Called on one thread, in the order of the loops. */
    void write(E entry);

    void finish();
}
