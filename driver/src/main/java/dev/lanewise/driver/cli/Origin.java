package dev.lanewise.driver.cli;

/** Where a loop was written. */
sealed interface Origin permits InputClass, IrFile {
    /** A loop's place in the manner of a stack trace, such as {@code a.B.run(B.java:7)}. */
    String place(String method, int line);

    /** The code that a speed-up is measured against. */
    String rival();
}
