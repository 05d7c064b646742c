package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.ir.Callee;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.transforms.Choice;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.TailStyle;
import dev.lanewise.transforms.Trace;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.transforms.pass.Pass;
import dev.lanewise.transforms.stage.Alignment;
import dev.lanewise.transforms.stage.Stage;
import dev.lanewise.transforms.stage.Stage.Role;
import dev.lanewise.transforms.stage.Staging;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanLowering;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.*;
import dev.lanewise.vplan.RegisterUsage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** One wide plan for a loop, and what it costs at each lane count. */
final class Variant {
    private static final int MOST_REGISTERS_PER_VALUE = 8;

    /** Beyond this, unrolling serves only to hide the latency of what the loop carries. */
    private static final int USUAL_UNROLLING = 4;

    /** What a load waits for stores that it straddles to reach the cache. */
    private static final Cycles FORWARDING_STALL = new Cycles(14);

    /** From this trip count on, the code ahead of the loops is too little of the time to select. */
    private static final long LONG_RUN = 1000;

    /** What one operation of that code adds, as the rest of the setup runs beside it. */
    private static final Cycles ENTRY_STEP = new Cycles(0.5);

    private final String name;
    private final Draft wide;
    private final Options options;
    private final TargetTransformInfo target;
    private final Map<Lanes, Outcome<StageCost>> costs = new HashMap<>();
    private final Map<Lanes, RegisterUsage> usages = new HashMap<>();
    private final boolean hasIndependentLanes;
    private final boolean carriesVectors;
    private final Staging.Entry entry;
    private final boolean hasAccessToAlign;
    private int narrowestBits = Long.SIZE;
    private int widestBits = Byte.SIZE;

    /** A partial accumulator needs this many lanes to have any of its own. */
    private int fewestLanes = 2;

    Variant(String name, Draft wide, Options options) {
        this.name = name;
        this.wide = wide;
        this.options = options;
        this.target = wide.target();
        for (PlanValue value : wide.loop().values()) {
            for (PlanValue operand : value.operands()) {
                if (operand.type() instanceof Type.Vector type && Plan.isUnbound(type.lanes())) {
                    int ratio = Plan.VF.minimum() / type.lanes().minimum();
                    narrowestBits = Math.min(narrowestBits, type.laneBits() / ratio);
                    widestBits = Math.max(widestBits, type.laneBits() / ratio);
                    fewestLanes =
                            Math.max(
                                    fewestLanes,
                                    ratio == 1 ? 2 : vectorBits() * ratio / type.laneBits());
                }
            }
        }
        narrowestBits = Math.min(narrowestBits, widestBits);
        hasIndependentLanes = IndependentLanes.holdFor(wide);
        hasAccessToAlign = Alignment.anchor(wide.plan()).isPresent();
        entry =
                wide.loop().inner() == null && wide.typicalTrips() >= LONG_RUN
                        ? Staging.Entry.GIVEN
                        : Staging.Entry.UNGUARDED;
        carriesVectors = wide.loop().phis().size() > 1;
    }

    /** A guess from the longest chain that leads to the trip count. */
    private static Cycles entryTime(Plan plan) {
        int[] steps = new int[plan.valueCount()];
        for (PlanValue value : plan.entry().values()) {
            for (PlanValue operand : value.operands()) {
                steps[value.id()] = Math.max(steps[value.id()], steps[operand.id()] + 1);
            }
        }
        return ENTRY_STEP.times(
                steps[((Recipe.Counter) plan.loop().counter().recipe()).last().id()]);
    }

    String name() {
        return name;
    }

    Draft wide() {
        return wide;
    }

    /** From a register of the widest values up to a register of the narrowest. */
    List<Lanes> laneCounts() {
        if (wide.isScalable() && wide.needsWholeVectors()) {
            return List.of();
        }
        Lanes forced = options.lanes();
        if (forced != null) {
            return forced.scalable() == wide.isScalable() && forced.minimum() >= fewestLanes
                    ? List.of(forced)
                    : List.of();
        }
        long limit = Math.min(wide.laneBounds().legal(), Math.max(2, wide.maxTrips()));
        int most = (int) Math.min(vectorBits() / narrowestBits, Long.highestOneBit(limit));
        int least =
                Math.min(
                        Math.min(most, vectorBits() / widestBits),
                        wide.laneBounds().withoutStalls());
        List<Lanes> counts = new ArrayList<>();
        for (int lanes = Math.max(least, fewestLanes);
                lanes <= Math.max(most, fewestLanes);
                lanes *= 2) {
            counts.add(new Lanes(lanes, wide.isScalable()));
        }
        return counts;
    }

    /** Whether so many iterations may run side by side, at any vector length. */
    boolean isLegal(Lanes lanes) {
        return lanes.count(Lanes.LARGEST_VSCALE) <= wide.laneBounds().legal();
    }

    /**
     * Unrolling pays only with whole registers, and only while they suffice. The plan's count of
     * them is on the high side, so it only spares the pricing of hopeless factors.
     */
    boolean isWorthUnrolling(Lanes lanes, int unroll) {
        if (unroll == 1) {
            return true;
        }
        int bits = lanes.minimum() * widestBits;
        Lanes half = lanes.times(unroll / 2);
        return bits >= vectorBits()
                && bits * unroll <= vectorBits() * MOST_REGISTERS_PER_VALUE
                && fitsRegisters(half)
                && costs(
                        half,
                        it ->
                                it.waitsForItself()
                                        || (unroll <= USUAL_UNROLLING && it.gainsByDoubling()))
                && costs(lanes.times(unroll), it -> it.loop().spills() == 0);
    }

    private boolean costs(Lanes lanes, Predicate<StageCost> test) {
        return cost(lanes) instanceof Outcome.Done(var cost) && test.test(cost);
    }

    boolean canMaskTail() {
        if (wide.needsWholeVectors()) {
            return false;
        }
        for (PlanValue value : wide.loop().values()) {
            if (value.op() instanceof Op.Call<PlanValue> call
                    && call.callee().purity() != Callee.Purity.TOTAL) {
                return false;
            }
            MemoryAccess access = MemoryAccess.of(value);
            if (access != null && !wide.canMask(access.element())) {
                return false;
            }
            if (value.op() instanceof Gather<PlanValue>
                    || value.op() instanceof Scatter<PlanValue>) {
                Lanes lanes = wide.register(Scalar.I32).lanes();
                Op<PlanValue> bound = value.op().map(it -> bound(it, lanes), _ -> lanes);
                if (!target.supports(bound)) {
                    return false;
                }
            }
        }
        return true;
    }

    private PlanValue bound(PlanValue value, Lanes lanes) {
        return PlanEditor.atEnd(wide.plan(), wide.plan().entry())
                .constant(Plan.bind(value.type(), lanes), 0);
    }

    List<Stage> stages(Choice choice) {
        Lanes lanes = choice.lanes();
        Lanes main = lanes.times(choice.unroll());
        if (choice.tail() == TailStyle.EXPLICIT_LENGTH) {
            return List.of(new Stage(Role.TAIL, main));
        }
        List<Stage> stages = new ArrayList<>();
        if (choice.tail() == TailStyle.MASKED && isWorthAligning(main)) {
            stages.add(new Stage(Role.HEAD, lanes));
        }
        stages.add(new Stage(Role.MAIN, main));
        if (choice.tail() == TailStyle.MASKED) {
            stages.add(new Stage(Role.TAIL, lanes));
        } else if (choice.unroll() > 1) {
            stages.add(new Stage(Role.EPILOGUE, lanes));
        }
        int fewer = Math.max(lanes.minimum() / 4, Math.max(fewestLanes, 4));
        if (choice.tail() == TailStyle.EPILOGUE && fewer < lanes.minimum()) {
            stages.add(new Stage(Role.EPILOGUE, new Lanes(fewer, lanes.scalable())));
        }
        return stages;
    }

    /** A search often ends too soon to gain, and 16-byte vectors rarely straddle a line. */
    private boolean isWorthAligning(Lanes main) {
        return !main.scalable()
                && wide.loop().inner() == null
                && vectorBits() > 128
                && wide.typicalTrips() > 4L * main.minimum()
                && hasAccessToAlign;
    }

    /** Finds the register usage at all the lane counts in one sweep. */
    void measureRegisters(List<Lanes> counts) {
        List<RegisterUsage> found = RegisterUsage.of(wide.plan(), counts, target);
        for (int i = 0; i < counts.size(); i++) {
            usages.put(counts.get(i), found.get(i));
        }
    }

    RegisterUsage usage(Lanes lanes) {
        return Objects.requireNonNull(usages.get(lanes));
    }

    private boolean fitsRegisters(Lanes lanes) {
        return fits(usage(lanes), RegisterClass.VECTOR)
                && fits(usage(lanes), RegisterClass.PREDICATE);
    }

    private boolean fits(RegisterUsage usage, RegisterClass registers) {
        return usage.total(registers) <= target.registerCount(registers);
    }

    /** One iteration of a loop of whole vectors, from the instructions that it would have. */
    Outcome<StageCost> cost(Lanes lanes) {
        Outcome<StageCost> cost = costs.get(lanes);
        if (cost == null) {
            cost = byRepeating(lanes).map(Outcome::of).orElseGet(() -> bySelecting(lanes));
            costs.put(lanes, cost);
        }
        return cost;
    }

    /** Once every vector fills a register, more lanes are more copies of the same instructions. */
    private Optional<StageCost> byRepeating(Lanes lanes) {
        int whole = Math.max(vectorBits() / narrowestBits, fewestLanes);
        int factor = lanes.minimum() / (whole * target.registersThatRepeat());
        if (factor < 2 || !hasIndependentLanes || stalls(lanes)) {
            return Optional.empty();
        }
        return cost(lanes.dividedBy(factor)) instanceof Outcome.Done(var once)
                ? once.unrolled(factor, carriesVectors)
                : Optional.empty();
    }

    private Outcome<StageCost> bySelecting(Lanes lanes) {
        Staging.Layout alone =
                new Staging.Layout(
                        List.of(new Stage(Role.MAIN, lanes)), Long.MAX_VALUE, false, entry);
        return finish(alone, Trace.NONE).map(plan -> price(plan, lanes));
    }

    private boolean stalls(Lanes lanes) {
        return lanes.count(target.expectedVScale()) > wide.laneBounds().withoutStalls();
    }

    private StageCost price(Plan plan, Lanes lanes) {
        Estimate estimate = target.estimate(PlanLowering.standalone(plan));
        List<Estimate.LoopCost> loops = estimate.loops();

        return new StageCost(
                loops.isEmpty()
                        ? new Estimate.LoopCost(Cycles.ZERO, Cycles.ZERO, 0)
                        : loops.getFirst(),
                estimate.straightLine()
                        .plus(entry == Staging.Entry.GIVEN ? entryTime(wide.plan()) : Cycles.ZERO),
                stalls(lanes) ? FORWARDING_STALL : Cycles.ZERO);
    }

    Outcome<Plan> finish(Staging.Layout layout, Trace trace) {
        return Pass.runAll(Pipeline.finish(layout), wide.sharingPlan(), options, trace)
                .map(Draft::plan);
    }

    private int vectorBits() {
        return target.vectorBits(wide.isScalable());
    }
}
