package dev.lanewise.codegen.conformance;

import dev.lanewise.codegen.MachineCode;
import java.util.List;

/**
 * Runs compiled cases: all that a back end adds to the suite.
 *
 * <p>Every job is called as {@code long f(void *memory, long a0, double b0, long a1, double b1,
 * ...)}, with {@link #ARGUMENT_PAIRS} pairs, whose bits are the first words of its memory.
 */
public interface Runner {
    int ARGUMENT_PAIRS = 20;

    /** The results of the jobs, in their order. */
    List<Result> run(List<Job> jobs);

    /** A function, and the initial contents of the memory that it is given. */
    @SuppressWarnings("ArrayRecordComponent") // Jobs are never compared.
    record Job(String name, MachineCode code, byte[] memory) {}

    /** What a function returned, and what it left in its memory. */
    @SuppressWarnings("ArrayRecordComponent") // Results are compared lane by lane.
    record Result(long returned, byte[] memory) {}
}
