package dev.lanewise.driver.costs;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.transforms.Choice;
import dev.lanewise.transforms.Options;
import java.util.Optional;

/** A loop of a public method of the corpus. */
record Subject(String className, String method, boolean isInnermost, JavaLoop loop) {
    /** The class whose floating-point sums may be reordered. */
    private static final String RELAXED = "Relaxed";

    String label() {
        return group() + "." + method + (isInnermost ? "" : " (outer)");
    }

    /** As the agent compiles it. */
    Outcome<CompiledLoop> compile(Target target) {
        return new LoopCompiler(target, options()).compile(loop);
    }

    Optional<CompiledLoop> ifVectorized(Target target) {
        return ifDone(compile(target));
    }

    /** Empty if the loop cannot be vectorized in that way. */
    Optional<CompiledLoop> forced(Target target, Choice choice) {
        Options forced =
                options()
                        .withForce(true)
                        .withChoice(choice.lanes(), choice.unroll(), choice.tail());
        return ifDone(new LoopCompiler(target, forced).compile(loop));
    }

    static String describe(Choice choice) {
        String tail = Expectations.lower(choice.tail());
        return choice.lanes() + " x" + choice.unroll() + " " + tail;
    }

    private String group() {
        return className.substring(className.lastIndexOf('.') + 1);
    }

    private Options options() {
        return Options.DEFAULT.withReassociate(group().equals(RELAXED));
    }

    private static Optional<CompiledLoop> ifDone(Outcome<CompiledLoop> outcome) {
        return outcome instanceof Outcome.Done(var done) ? Optional.of(done) : Optional.empty();
    }
}
