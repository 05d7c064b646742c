package dev.lanewise.transforms;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.target.TargetTransformInfo;

/** The vectorizer's entry point. */
public record Vectorizer(TargetTransformInfo target, Options options, Trace trace) {
    /** Makes the kernel for a loop that was read from bytecode. */
    public Outcome<Kernel> kernel(JavaLoop loop) {
        return new Refusal(Refusal.Kind.COST, 0, "there is no planner yet").outcome();
    }
}
