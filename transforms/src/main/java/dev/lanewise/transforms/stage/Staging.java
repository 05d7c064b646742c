package dev.lanewise.transforms.stage;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.vplan.BasicBlock;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanBlock;
import dev.lanewise.vplan.PlanCopier;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes the final plan from a wide one: the guards, and then a copy of the loop for each stage.
 *
 * <pre>
 * entry -> head -> main -> tail -> resume
 *      \--- if a guard fails ------^
 * </pre>
 *
 * Each copy goes from scalar state to scalar state, so they chain whatever their lane counts are.
 */
public final class Staging {
    /** Aligning pays from this many main iterations on. */
    private static final int ITERATIONS_WORTH_ALIGNING = 2;

    /**
     * What to make.
     *
     * @param maxTrips the most iterations that one run may take
     * @param fewestLanes below this many safe lanes, nothing is run
     * @param guarded false for a plan that is only costed
     */
    public record Layout(List<Stage> stages, long maxTrips, int fewestLanes, boolean guarded) {}

    private final Plan source;
    private final Layout layout;
    private final Plan plan = new Plan();
    private final PlanEditor entry = PlanEditor.atEnd(plan, plan.entry());
    private final Map<PlanValue, PlanValue> shared = new HashMap<>();
    private final SortedMap<Integer, PlanValue> initial = new TreeMap<>();
    private final SortedMap<Integer, PlanValue> state = new TreeMap<>();
    private final List<PlanValue> guards = new ArrayList<>();
    private @Nullable PlanValue safeLanes;

    private Staging(Plan source, Layout layout) {
        this.source = source;
        this.layout = layout;
    }

    public static Plan build(Plan wide, Layout layout) {
        return new Staging(wide, layout).build();
    }

    private Plan build() {
        PlanCopier copier = new PlanCopier(plan);
        for (PlanValue value : source.entry().values()) {
            switch (value.recipe().map(copier::copyOf)) {
                case Guard(var condition) -> guards.add(condition);
                case LaneLimit(var lanes) -> safeLanes = layout.guarded() ? lanes : null;
                case Recipe other -> {
                    copier.define(value, entry.atLine(value.line()).add(other));
                    shared.put(value, copier.copyOf(value));
                }
            }
        }
        PlanValue last = copier.copyOf(((Counter) source.loop().counter().recipe()).last());
        last = entry.binary(SMIN, last, layout.maxTrips() - 1);
        guards.add(entry.compare(Relation.SGE, last, 0));
        if (safeLanes != null) {
            guards.add(entry.compare(Relation.SGE, safeLanes, layout.fewestLanes()));
        }

        List<BasicBlock> checks = new ArrayList<>();
        BasicBlock end = plan.entry().connect(new BasicBlock("check"));
        for (PlanValue guard : layout.guarded() ? guards : List.<PlanValue>of()) {
            checks.add(end);
            PlanEditor.atEnd(plan, end).add(new Branch(guard));
            end = end.connect(new BasicBlock("check"));
        }
        for (Stage stage : layout.stages()) {
            end = new StageCopier(stage, last).copyAfter(end);
        }
        resume(end, checks);
        return plan;
    }

    /** A guard that fails leaves the state as it was. */
    private void resume(BasicBlock end, List<BasicBlock> checks) {
        BasicBlock resume = end.connect(new BasicBlock("resume"));
        checks.forEach(check -> check.connect(resume));
        PlanEditor out = PlanEditor.atEnd(plan, resume);
        for (Map.Entry<Integer, PlanValue> part : initial.entrySet()) {
            List<PlanValue> incoming =
                    new ArrayList<>(Collections.nCopies(checks.size(), part.getValue()));
            incoming.addFirst(Objects.requireNonNull(state.get(part.getKey())));
            PlanValue merged =
                    checks.isEmpty() ? incoming.getFirst() : out.add(new Recipe.Phi(incoming));
            out.add(new StateOut(part.getKey(), part.getValue(), merged));
        }
    }

    /** Binds the lane count, and says which lanes are active. */
    private final class StageCopier extends PlanCopier {
        private final Stage stage;
        private final PlanValue lanes;
        private final PlanValue usable;
        private PlanValue last;
        private PlanValue undone = entry.not(entry.always());

        StageCopier(Stage stage, PlanValue last) {
            super(plan);
            this.stage = stage;
            this.last = last;
            shared.forEach(this::define);
            lanes = entry.laneCount(stage.lanes());
            // Under a mask, a short distance between two accesses only shortens the step.
            usable =
                    stage.isMasked() && safeLanes != null
                            ? entry.binary(SMIN, safeLanes, lanes)
                            : lanes;
        }

        BasicBlock copyAfter(BasicBlock start) {
            List<PlanBlock> blocks = source.blocks();
            copyGraph(blocks.subList(1, blocks.size()), start);
            return plan.loops().getLast().exit();
        }

        @Override
        protected LoopRegion copyLoop(LoopRegion loop) {
            return new LoopRegion(stage.name(), stage.role() != Stage.Role.HEAD);
        }

        @Override
        protected PlanValue copy(PlanValue value, PlanEditor out) {
            return switch (value.recipe()) {
                case StateIn(var index, var first) -> state.getOrDefault(index, copyOf(first));
                case Undo(var condition) -> {
                    undone = out.or(undone, copyOf(condition));
                    yield undone;
                }
                case StateOut(var index, var first, var result) -> {
                    if (index >= 0) {
                        initial.put(index, copyOf(first));
                    }
                    PlanValue kept =
                            out.select(
                                    undone,
                                    state.getOrDefault(index, copyOf(first)),
                                    copyOf(result));
                    state.put(index, kept);
                    yield kept;
                }
                case LanePower(var base) ->
                        Powers.power(out, copyOf(base), stage.lanes().minimum());
                case Polynomial(var coefficients, var x) ->
                        Powers.polynomial(out, copyOf(coefficients), copyOf(x));
                case Counter(var start, _, _) -> {
                    last = lastStart(PlanEditor.atEnd(plan, plan.loops().getLast().preheader()));
                    yield out.add(new Counter(copyOf(start), copyOf(start), last));
                }
                case LaneCount count -> laneCount(count, out);
                case LastActive(var vector) ->
                        stage.isMasked() ? lastActive(copyOf(vector), out) : copyOf(vector);
                case Instruction(ActiveLanes(_, var type)) when !stage.isMasked() ->
                        out.constant(Plan.bind(type, stage.lanes()), -1);
                case Instruction(var op) -> {
                    Op<PlanValue> bound = op.map(this::copyOf, it -> Plan.bind(it, stage.lanes()));
                    // Lanes that are not active compute on zeros, for which nothing was promised.
                    yield out.emit(stage.isMasked() ? bound.withoutPromises() : bound);
                }
                default -> super.copy(value, out);
            };
        }

        /** The greatest iteration number at which a vector of this stage may start. */
        private PlanValue lastStart(PlanEditor ahead) {
            if (stage.role() == Stage.Role.TAIL) {
                return last;
            }
            if (stage.role() == Stage.Role.HEAD) {
                PlanValue main = ahead.laneCount(layout.stages().get(1).lanes());
                PlanValue isLong =
                        ahead.compare(
                                Relation.SGE,
                                last,
                                ahead.binary(MUL, main, ITERATIONS_WORTH_ALIGNING));
                PlanValue count =
                        Alignment.iterationsUntilAligned(source, stage.lanes(), this, ahead);
                return ahead.select(isLong, ahead.binary(SUB, count, 1), ahead.i64(-1));
            }
            PlanValue whole = ahead.sub(last, ahead.binary(SUB, lanes, 1));
            return safeLanes == null
                    ? whole
                    : ahead.select(
                            ahead.compare(Relation.SGE, safeLanes, lanes), whole, ahead.i64(-1));
        }

        private PlanValue laneCount(LaneCount count, PlanEditor out) {
            if (count != LaneCount.ACTIVE || !stage.isMasked()) {
                return count == LaneCount.ALL ? lanes : usable;
            }
            PlanValue left = out.sub(out.binary(ADD, last, 1), copyOf(source.loop().counter()));
            return out.binary(SMIN, left, usable);
        }

        private PlanValue lastActive(PlanValue vector, PlanEditor out) {
            Scalar element = vector.type().element();
            PlanValue bits = out.cast(CastOp.BITCAST, vector, Scalar.integer(element.bits()));
            Type.Mask type = (Type.Mask) bits.type().condition();
            PlanValue active = laneCount(LaneCount.ACTIVE, out);
            PlanValue onlyLast =
                    out.xor(
                            out.emit(new ActiveLanes<>(active, type)),
                            out.emit(new ActiveLanes<>(out.binary(SUB, active, 1), type)));
            PlanValue lane =
                    out.emit(
                            new Reduce<>(
                                    OR, out.select(onlyLast, bits, out.constant(bits.type(), 0))));
            return out.splat(out.cast(CastOp.BITCAST, lane, element), stage.lanes());
        }
    }
}
