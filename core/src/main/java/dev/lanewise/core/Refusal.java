package dev.lanewise.core;

/**
 * Why a loop stays scalar.
 *
 * @param kind the class of cause, for counting and ranking
 * @param line the source line of the cause, or 0 if unknown
 * @param message the cause in the user's terms, in lower case; after a semicolon, what would help
 */
public record Refusal(Kind kind, int line, String message) {
    /** The classes of cause. */
    public enum Kind {
        /** The loop contains another loop. */
        OUTER_LOOP,
        /** Control flow, or a place in its method, that a kernel cannot stand in for. */
        SHAPE,
        CALL,
        /** Allocation, locking, or references that change from one iteration to the next. */
        OBJECTS,
        FIELD,
        /** An operation or element type that has no vector form. */
        OPERATION,
        /** Nothing bounds the number of iterations. */
        TRIP_COUNT,
        /** A value passes from one iteration to the next in a way that lanes cannot follow. */
        CARRIED_VALUE,
        FLOATING_POINT_ORDER,
        /** An access whose address the vectorizer cannot follow. */
        ACCESS,
        DEPENDENCE,
        /** The loop is past a stated size limit. */
        LIMIT,
        /** This JVM cannot run native code. */
        HOST,
        /** Vector code is legal but would not be faster. */
        COST
    }

    public <T> Outcome<T> outcome() {
        return new Outcome.Refused<>(this);
    }
}
