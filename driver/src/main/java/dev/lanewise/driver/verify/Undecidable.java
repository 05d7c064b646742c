package dev.lanewise.driver.verify;

/** A check would cost too much, or Java allows too many results to tell a wrong one. */
final class Undecidable extends Exception {
    private static final long serialVersionUID = 1;

    Undecidable() {
        super(null, null, false, false);
    }
}
