package dev.lanewise.transforms;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Verifier;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.core.text.IrPrinter;
import dev.lanewise.transforms.function.FunctionVectorizer;
import dev.lanewise.transforms.nest.NestVectorizer;
import dev.lanewise.transforms.pass.InPlaceOfLoop;
import dev.lanewise.transforms.planner.Decision;
import dev.lanewise.transforms.planner.Planner;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** The vectorizer's entry point. */
public record Vectorizer(TargetTransformInfo target, Options options, Trace trace) {
    /** A 32-bit counter with a larger step could wrap within one call. */
    private static final long LARGEST_STEP = 1 << 12;

    /** Makes the kernel for a loop that was read from bytecode. */
    @SuppressWarnings("exports") // For the agent; embedders read whole methods.
    public Outcome<Kernel> kernel(JavaLoop source) {
        return kernel(checked("read", source.function()))
                .map(kernel -> kernel.alsoAssuming(source.assumptions()));
    }

    private Outcome<Kernel> kernel(Function scalar) {
        List<Loop> loops = new LoopForest(scalar).loops();
        Loop loop = loops.getFirst();
        if (!loop.isInnermost()) {
            return NestVectorizer.kernel(this, scalar);
        }
        return Planner.plan(scalar, loop, target, options, trace, Planner.Host.JVM)
                .then(decision -> kernel(scalar, loop, decision));
    }

    /** Vectorizes the loops of a whole function, and tidies its scalar loops. */
    public VectorizedFunction function(Function source) {
        return function(source, UnaryOperator.identity());
    }

    /**
     * Vectorizes a whole function, with a change that would hide its nests if it came first.
     *
     * @param instrument sees a call, with a bounded amount of work, where a nest's kernel will run
     */
    public VectorizedFunction function(Function source, UnaryOperator<Function> instrument) {
        return FunctionVectorizer.whole(this, checked("read", source), instrument);
    }

    private Outcome<Kernel> kernel(Function scalar, Loop loop, Decision decision) {
        Function vector = checked("lower", InPlaceOfLoop.lower(decision.plan(), scalar, loop));
        long fewestTrips = options.force() ? 1 : decision.breakEven(vector);
        long mostTrips = decision.prepared().maxTrips();
        if (fewestTrips > mostTrips) {
            String message =
                    "it runs at most " + mostTrips + " iterations, too few to pay for a call";
            return new Refusal(Refusal.Kind.COST, 0, message).outcome();
        }
        return Outcome.of(
                new Kernel(
                        vector,
                        Gate.of(scalar, decision.prepared(), fewestTrips),
                        progress(decision, fewestTrips),
                        decision.choice(),
                        decision.prediction(),
                        List.copyOf(decision.prepared().assumptions())));
    }

    /** A call that stops for a safepoint has run at least half a chunk. */
    private static Kernel.Progress progress(Decision decision, long fewestTrips) {
        return decision.prepared().counters().entrySet().stream()
                .filter(
                        counter ->
                                counter.getValue() > -LARGEST_STEP
                                        && counter.getValue() < LARGEST_STEP)
                .min(Comparator.comparingLong(counter -> Math.abs(counter.getValue())))
                .map(
                        it ->
                                new Kernel.Progress(
                                        it.getKey(),
                                        Math.abs(it.getValue()) * decision.chunk() / 2,
                                        Math.abs(it.getValue()) * fewestTrips))
                .orElse(Kernel.Progress.NEVER_AGAIN);
    }

    /** Traces and, if asked to, verifies the IR that a stage has made. */
    public Function checked(String stage, Function function) {
        trace.after(stage, Trace.Form.IR, () -> IrPrinter.print(function));
        if (options.verify()) {
            Verifier.verify(function);
        }
        return function;
    }
}
