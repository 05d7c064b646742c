package dev.lanewise.transforms.pass;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.dependence.Dependences;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.target.TargetTransformInfo;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.LoopView;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanCopier;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A plan on its way through the passes, with what they have found out about its loop. */
public final class Draft {
    private final Pointees pointees;
    private final TargetTransformInfo target;
    private Plan plan;
    private boolean scalable;
    private boolean mayFault = true;
    private long maxTrips;
    private int wordLanes = Dependences.UNLIMITED;
    private @Nullable Refusal serialPart;
    private long expectedTrips = Long.MAX_VALUE;
    private LaneBounds laneBounds = new LaneBounds(Dependences.UNLIMITED, Dependences.UNLIMITED);
    private final SortedMap<Integer, Long> counters = new TreeMap<>();
    private final List<String> assumptions = new ArrayList<>();

    /** The most lanes that are legal, and the most that do not stall store forwarding. */
    public record LaneBounds(int legal, int withoutStalls) {}

    /** No call of the finished code will run more than {@code maxTrips} iterations. */
    public Draft(Plan plan, Pointees pointees, TargetTransformInfo target, long maxTrips) {
        this.plan = plan;
        this.pointees = pointees;
        this.target = target;
        this.maxTrips = maxTrips;
    }

    /** An independent copy, to be finished for fixed or for scalable vectors. */
    public Draft forRegisters(boolean scalableRegisters) {
        Draft copy = new Draft(PlanCopier.copy(plan), pointees, target, maxTrips);
        copy.scalable = scalableRegisters;
        copy.wordLanes = wordLanes;
        copy.serialPart = serialPart;
        copy.expectedTrips = expectedTrips;
        return copy;
    }

    /** The same plan, as seen with scalable registers if the target has them. */
    public Draft forBestRegisters() {
        Draft view = sharingPlan();
        view.scalable = target.vectorBits(true) > 0;
        return view;
    }

    /** A draft with the same plan, for passes that start by replacing it. */
    public Draft sharingPlan() {
        Draft copy = new Draft(plan, pointees, target, maxTrips);
        copy.scalable = scalable;
        return copy;
    }

    public Plan plan() {
        return plan;
    }

    public void replacePlan(Plan successor) {
        plan = successor;
    }

    public LoopRegion loop() {
        return plan.loop();
    }

    public LoopView view() {
        return new LoopView(loop(), pointees::isLength);
    }

    public Pointees pointees() {
        return pointees;
    }

    public TargetTransformInfo target() {
        return target;
    }

    public boolean isScalable() {
        return scalable;
    }

    /** The vector that fills one register with the given element. */
    public Type.Vector register(Scalar element) {
        return new Type.Vector(
                element, new Lanes(target.vectorBits(scalable) / element.bits(), scalable));
    }

    /** Whether the target can load and store this element under a mask. */
    public boolean canMask(Scalar element) {
        PlanEditor probe = PlanEditor.atEnd(plan, plan.entry());
        PlanValue address = probe.constant(Scalar.PTR, 0);
        PlanValue data = probe.constant(register(element), 0);
        PlanValue mask = probe.constant(data.type().condition(), 0);
        return target.supports(new Load<>(data.type(), address, mask))
                && target.supports(new Store<>(address, data, mask));
    }

    /** Makes the plan run no iteration unless a value of the entry block holds. */
    public void guard(PlanValue condition) {
        if (!condition.is(-1)) {
            PlanEditor.atEnd(plan, plan.entry()).add(new Guard(condition));
        }
    }

    /** The number of the last iteration that may be run. */
    public PlanValue lastIteration() {
        return ((Counter) loop().counter().recipe()).last();
    }

    public void setLastIteration(PlanValue last) {
        Counter counter = (Counter) loop().counter().recipe();
        loop().counter().setRecipe(new Counter(counter.start(), counter.next(), last));
    }

    /** In the block after the loop: whether it ran any iteration. */
    public PlanValue hasAdvanced(PlanEditor after) {
        PlanValue counter = loop().counter();
        return after.compare(Relation.NE, counter, ((Counter) counter.recipe()).start());
    }

    /** Whether an access may lack a test that guards it. */
    public boolean mayFault() {
        return mayFault;
    }

    public void setMayFault(boolean isUnchecked) {
        mayFault = isUnchecked;
    }

    public long maxTrips() {
        return maxTrips;
    }

    /** The trip count to tune for. */
    public long typicalTrips() {
        return Math.min(expectedTrips, maxTrips);
    }

    public void expectTrips(long trips) {
        expectedTrips = trips;
    }

    public void limitTrips(long most) {
        maxTrips = Math.min(maxTrips, most);
    }

    public LaneBounds laneBounds() {
        return laneBounds;
    }

    public void setLaneBounds(LaneBounds bounds) {
        laneBounds = new LaneBounds(Math.min(bounds.legal(), wordLanes), bounds.withoutStalls());
    }

    /** Demands that each vector lie within an aligned run of so many iterations. */
    public void keepVectorsWithin(int iterations) {
        wordLanes = Math.min(wordLanes, iterations);
    }

    /** Why part of the loop runs one lane after the other, if part does. */
    public @Nullable Refusal serialPart() {
        return serialPart;
    }

    public void noteSerialPart(Refusal cause) {
        serialPart = cause;
    }

    /**
     * Whether every vector must use all its lanes, and have a fixed number of them. That also holds
     * for a polynomial, whose weights assume that each lane has run as often as the others.
     */
    public boolean needsWholeVectors() {
        return wordLanes < Dependences.UNLIMITED
                || serialPart != null
                || loop().exit().values().anyMatch(value -> value.recipe() instanceof Polynomial);
    }

    /** By their index in the state, the integers that change by a constant in each iteration. */
    public SortedMap<Integer, Long> counters() {
        return counters;
    }

    /** In a user's words, the guesses without which the vector code does not run. */
    public List<String> assumptions() {
        return assumptions;
    }
}
