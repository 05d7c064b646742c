package dev.lanewise.runtime.aot;

/** A loop of a rewritten jar must run as it was written. The message says why. */
final class Declined extends Exception {
    private static final long serialVersionUID = 1;

    Declined(String reason) {
        super(reason, null, false, false);
    }
}
