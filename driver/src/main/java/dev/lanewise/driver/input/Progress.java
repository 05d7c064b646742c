package dev.lanewise.driver.input;

import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** One line on a terminal that says how far a long run is, and that is gone when the run ends. */
public final class Progress {
    private static final Duration SILENT_AT_FIRST = Duration.ofSeconds(1);
    private static final Duration BETWEEN_UPDATES = Duration.ofMillis(100);
    private static final int BAR_WIDTH = 24;
    private static final String ERASE_LINE = "\r\u001b[K";

    private final PrintWriter terminal;
    private final InstantSource clock;
    private Instant nextUpdate;
    private boolean isShown;

    public Progress(PrintWriter terminal, InstantSource clock) {
        this.terminal = terminal;
        this.clock = clock;
        nextUpdate = clock.instant().plus(SILENT_AT_FIRST);
    }

    /** For where there is no terminal. */
    public static Progress hidden() {
        return new Progress(
                new PrintWriter(PrintWriter.nullWriter()), InstantSource.fixed(Instant.EPOCH));
    }

    void reached(int done, int total) {
        Instant now = clock.instant();
        if (now.isBefore(nextUpdate)) {
            return;
        }
        nextUpdate = now.plus(BETWEEN_UPDATES);
        int filled = (int) ((long) BAR_WIDTH * done / total);
        String bar = "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled);
        terminal.append(ERASE_LINE + "[" + bar + "] " + done + " of " + total + " classes").flush();
        isShown = true;
    }

    void finished() {
        if (isShown) {
            terminal.append(ERASE_LINE).flush();
            isShown = false;
        }
    }
}
