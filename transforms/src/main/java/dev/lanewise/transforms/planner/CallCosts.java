package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.vplan.Recipe.*;

/** What a kernel costs beyond its loops, and what follows from that for a call site. */
final class CallCosts {
    /** Entering and leaving one vector loop. */
    static final Cycles STAGE = new Cycles(3);

    /** Starting the original loop for a few iterations, and mispredicting its end. */
    static final Cycles SCALAR_REMAINDER = new Cycles(15);

    /** The call site, the downcall and the safepoint poll. */
    private static final Cycles CALL = new Cycles(45);

    private static final Cycles PER_ARRAY = new Cycles(4);

    /** Allocating the array through which a wide state returns, and writing fields back from it. */
    private static final Cycles STATE_BUFFER = new Cycles(60);

    /** Short scalar loops overlap with the code around them, which a call cannot. */
    private static final double MARGIN = 1.5;

    /** How long a call may keep the JVM from a safepoint if its data is in the cache. */
    private static final Cycles LONGEST_CALL = new Cycles(200_000);

    private static final long LARGEST_CHUNK = 1 << 18;
    private static final long SMALLEST_CHUNK = 1 << 12;

    /** Where C2 has vector code too, it keeps the loop until a call is lost in its time. */
    private static final int VECTORS_TO_RIVAL_VECTOR_CODE = 1024;

    private static final int VECTORS_TO_RIVAL_CLUMSY_CODE = 96;
    private static final double GAIN_OVER_CLUMSY_CODE = 1.5;

    private CallCosts() {}

    /** The most iterations of one call. */
    static long chunk(Candidate chosen) {
        long affordable =
                (long) (LONGEST_CALL.count() / Math.max(chosen.steadyState().count(), 0.01));
        return Math.clamp(Long.highestOneBit(affordable), SMALLEST_CHUNK, LARGEST_CHUNK);
    }

    /** The trip count from which a call is faster than the rival's loop. */
    static long breakEven(Candidate chosen, Rival rival, Function kernel, Cycles straightLine) {
        long arrays = kernel.parameters().stream().filter(it -> it.type() == Scalar.PTR).count();
        int lanes =
                chosen.choice().lanes().count(chosen.variant().wide().target().expectedVScale());
        Cycles fixed =
                CALL.plus(PER_ARRAY.times((double) arrays))
                        .plus(straightLine)
                        .plus(kernel.returnType() == Scalar.VOID ? STATE_BUFFER : Cycles.ZERO);
        double gain = rival.scalar().count() - chosen.steadyState().count();
        long trips = Math.max(lanes, (long) Math.ceil(MARGIN * fixed.count() / gain));
        return switch (rival.vectors()) {
            case NONE -> trips;
            case CLUMSY -> Math.max(trips, (long) lanes * VECTORS_TO_RIVAL_CLUMSY_CODE);
            case AS_GOOD -> Math.max(trips, (long) lanes * VECTORS_TO_RIVAL_VECTOR_CODE);
        };
    }

    /** The speed of a long loop, as a multiple of the rival's. */
    static double speedup(Candidate chosen, Rival rival) {
        return switch (rival.vectors()) {
            case NONE -> rival.scalar().count() / Math.max(chosen.steadyState().count(), 0.001);
            case CLUMSY -> GAIN_OVER_CLUMSY_CODE;
            case AS_GOOD -> 1;
        };
    }
}
