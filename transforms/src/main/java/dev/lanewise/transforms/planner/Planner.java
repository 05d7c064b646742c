package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.Trace;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.transforms.pass.Pass;
import dev.lanewise.transforms.pass.Pointees;
import dev.lanewise.transforms.prepare.Classification;
import dev.lanewise.transforms.prepare.Speculation;
import dev.lanewise.transforms.stage.Stage;
import dev.lanewise.transforms.stage.Staging;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanBuilder;
import dev.lanewise.vplan.PlanDiagram;
import dev.lanewise.vplan.PlanGraphviz;
import dev.lanewise.vplan.PlanPrinter;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a loop through the passes, prices every way to finish it, and picks the cheapest. */
public final class Planner {
    /** The trip count for which main loop and tail are weighed against each other. */
    private static final long TYPICAL_TRIPS = 2000;

    private static final long SHORT_ROW = 64;

    private static final int MOST_OPERATIONS = 2000;

    /** A gain that the model cannot tell from its own error. */
    private static final double LEAST_SPEEDUP = 1.15;

    /** What the loop will run in. */
    public enum Host {
        /** A kernel that the JVM calls in place of C2's code, and that must return promptly. */
        JVM,
        /** The function around the loop, which is compiled with it. */
        FUNCTION,
        /** The same, for an outer loop that runs it over short rows. */
        SHORT_ROWS
    }

    private final TargetTransformInfo target;
    private final Options options;
    private final Trace trace;
    private final Host host;
    private final List<Refusal> refusals = new ArrayList<>();

    private Planner(TargetTransformInfo target, Options options, Trace trace, Host host) {
        this.target = target;
        this.options = options;
        this.trace = trace;
        this.host = host;
    }

    /**
     * The loop has one entry and one latch. It is innermost, or a nest as {@link PlanBuilder} takes
     * it.
     */
    public static Outcome<Decision> plan(
            Function function,
            Loop loop,
            TargetTransformInfo target,
            Options options,
            Trace trace,
            Host host) {
        return new Planner(target, options, trace, host).plan(function, loop);
    }

    private Outcome<Decision> plan(Function function, Loop loop) {
        Refusal obstacle = obstacle(loop);
        if (obstacle != null) {
            return obstacle.outcome();
        }
        Loop inner = loop.isInnermost() ? null : new LoopForest(function).loops().getLast();
        Plan first = PlanBuilder.build(loop, inner, options.reassociate());
        trace.after("build", Trace.Form.PLAN, () -> PlanPrinter.print(first));
        long maxTrips = host == Host.JVM ? Integer.MAX_VALUE : Long.MAX_VALUE;
        Draft draft = new Draft(first, new Pointees(function), target, maxTrips);
        draft.expectTrips(host == Host.SHORT_ROWS ? SHORT_ROW : TYPICAL_TRIPS);
        List<Pass> passes = Pipeline.prepare(inner != null, options);
        draft.setMayFault(host != Host.JVM && !function.isChecked());
        return Pass.runAll(passes, draft, options, trace)
                .then(it -> it.mayFault() ? Speculation.check(it) : Outcome.of(it))
                .then(prepared -> planPrepared(function, loop, prepared));
    }

    private @Nullable Refusal obstacle(Loop loop) {
        if (loop.blocks().stream().mapToInt(block -> block.body().size() + 1).sum()
                > MOST_OPERATIONS) {
            return new Refusal(
                    Kind.LIMIT, 0, "it has more than " + MOST_OPERATIONS + " operations");
        }
        for (Block block : loop.blocks()) {
            for (Value value : block.body()) {
                if (value.op() instanceof Fma<Value> && !target.supports(value.op())) {
                    return new Refusal(
                            Kind.OPERATION,
                            value.line(),
                            target.name() + " has no fused multiply-add");
                }
            }
        }
        return null;
    }

    private Outcome<Decision> planPrepared(Function function, Loop loop, Draft prepared) {
        List<Variant> variants = variantsOf(prepared);
        return variants.isEmpty()
                ? refusals.getFirst().outcome()
                : choose(prepared, variants, Rival.of(function, loop, prepared, host));
    }

    private List<Variant> variantsOf(Draft prepared) {
        List<Variant> variants = new ArrayList<>();
        for (boolean scalable : new boolean[] {false, true}) {
            Lanes forced = options.lanes();
            if (target.vectorBits(scalable) == 0
                    || (forced != null && forced.scalable() != scalable)) {
                continue;
            }
            addVariant("plain", Pipeline.WIDEN, prepared.forRegisters(scalable), variants);
            for (Pipeline.Alternative alternative : Pipeline.ALTERNATIVES) {
                if (alternative.isWorthTrying().test(prepared)) {
                    List<Pass> passes = new ArrayList<>(Pipeline.WIDEN);
                    passes.addFirst(alternative.pass());
                    addVariant(
                            alternative.pass().name(),
                            passes,
                            prepared.forRegisters(scalable),
                            variants);
                }
            }
        }
        refusals.add(
                new Refusal(
                        Kind.COST,
                        0,
                        "the forced lane count, unroll factor or tail does not suit this loop on "
                                + target.name()));
        return variants;
    }

    private void addVariant(String name, List<Pass> passes, Draft draft, List<Variant> variants) {
        switch (Pass.runAll(passes, draft, options, trace.forVariant(name, draft.isScalable()))) {
            case Outcome.Done(var wide) -> variants.add(new Variant(name, wide, options));
            case Outcome.Refused(var refusal) -> refusals.add(refusal);
        }
    }

    private Outcome<Decision> choose(Draft prepared, List<Variant> variants, Rival rival) {
        Candidates all = new Candidates(target, options, rival);
        variants.forEach(all::addFor);
        if (!(all.best().orElse(null) instanceof Candidate best)) {
            refusals.addAll(all.refusals());
            return refusals.stream()
                    .min(Comparator.comparing(it -> it.kind() == Kind.COST))
                    .orElseThrow()
                    .outcome();
        }

        trace.priced(() -> Candidate.costs(all.all(), best, rival));
        if (!options.force()
                && rival.scalar().count() < LEAST_SPEEDUP * best.perElement().count()) {
            return notFaster(prepared).outcome();
        }
        List<Stage> stages = best.variant().stages(best.choice());

        long chunk = host == Host.JVM ? CallCosts.chunk(best) : Long.MAX_VALUE;
        return best.variant()
                .finish(
                        new Staging.Layout(stages, chunk, options.force(), Staging.Entry.WHOLE),
                        trace)
                .then(
                        plan -> {
                            trace.after("plan", Trace.Form.DOT, () -> PlanGraphviz.print(plan));
                            trace.planned(() -> PlanDiagram.of(plan));
                            return Outcome.of(new Decision(prepared, best, rival, plan, chunk));
                        });
    }

    private Refusal notFaster(Draft prepared) {
        if (prepared.serialPart() instanceof Refusal cause) {
            return cause;
        }
        for (PlanValue value : prepared.loop().values()) {
            if (value.recipe() instanceof InOrder(var sum, _)) {
                return Classification.orderMatters(sum, value.line());
            }
        }
        String cause = "";
        for (MemoryAccess access : MemoryAccess.among(prepared.loop().values())) {
            if (!(access.strided() instanceof Address it)
                    || Math.abs(it.stride()) != access.element().bytes()) {
                cause =
                        ", as the elements of "
                                + access.array()
                                + " are not next to each other; let the innermost loop walk through each array in order";
            }
        }
        return new Refusal(
                Kind.COST, 0, "vector code would not be faster on " + target.name() + cause);
    }
}
