package dev.lanewise.api.handle;

import dev.lanewise.api.AbortException;
import dev.lanewise.core.ir.Fault;
import java.util.stream.Stream;

/**
 * The {@code long[]} that one call of a handle shares with native code: a status, and then either
 * the values with which to carry on or the arguments of a {@link Fault}. A positive status is the
 * number of the loop at which the function stopped.
 */
final class CallState {
    static final int STATUS = 0;
    static final int FIRST_VALUE = 1;

    /** A call starts with this status too. */
    static final int DONE = 0;

    static final int FAILED = -1;

    private static final int FAULT_ARGUMENTS = 4;

    private CallState() {}

    static int wordsFor(int liveValues) {
        return FIRST_VALUE + Math.max(liveValues, FAULT_ARGUMENTS);
    }

    /**
     * A thread keeps its state for its next call, which cannot start before this one ends. A new
     * array each time would push a small kernel's data out of the first-level cache.
     */
    static long[] start(ThreadLocal<long[]> states) {
        long[] state = states.get();
        state[STATUS] = DONE;
        return state;
    }

    /** Whether the function must be called again. If it has failed, this throws. */
    static boolean isSuspended(long[] state) {
        if (state[STATUS] == FAILED) {
            throw failure(
                    state[FIRST_VALUE],
                    (int) state[FIRST_VALUE + 1],
                    state[FIRST_VALUE + 2],
                    state[FIRST_VALUE + 3]);
        }
        return state[STATUS] != DONE;
    }

    private static RuntimeException failure(long code, int line, long index, long length) {
        Fault fault =
                Stream.of(Fault.values())
                        .filter(it -> it.code() == code)
                        .findFirst()
                        .orElse(Fault.ABORT);
        String where = line > 0 ? " at line " + line : "";
        return switch (fault) {
            case INDEX ->
                    new ArrayIndexOutOfBoundsException(
                            "Index " + index + " out of bounds for length " + length);
            case DIVISION_BY_ZERO -> new ArithmeticException("/ by zero");
            case OVERFLOW -> new ArithmeticException("no exact result" + where);
            case RANGE -> new IndexOutOfBoundsException("an index check fails" + where);
            case CLAMP ->
                    new IllegalArgumentException("the bounds of a clamp are out of order" + where);
            case ABORT -> new AbortException(line);
        };
    }
}
