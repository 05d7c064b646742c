package dev.lanewise.core.target;

/** A file of interchangeable registers. Floating-point scalars live in vector registers. */
public enum RegisterClass {
    GENERAL,
    VECTOR,
    PREDICATE
}
