package dev.lanewise.transforms.stage;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.vplan.BasicBlock;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanCopier;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies a wide plan's recipes for one stage: binds the lane count, and says which lanes are
 * active.
 */
final class StageCopier extends PlanCopier {
    /**
     * What the stages of one plan share.
     *
     * @param entry the copies of the entry block's values
     * @param last the last iteration that may be run
     * @param safeLanes the limit on the lanes that is known only at run time, if there is one
     * @param alignedFrom the number of vectors from which the head runs
     * @param state as the stages so far have left it
     * @param initial the state if a guard fails
     */
    record Setting(
            Plan source,
            Plan plan,
            Map<PlanValue, PlanValue> entry,
            PlanValue last,
            @Nullable PlanValue safeLanes,
            int alignedFrom,
            Map<Integer, PlanValue> state,
            Map<Integer, PlanValue> initial) {}

    private final Setting setting;
    private final Stage stage;
    private final Map<PlanValue, PlanValue> starts;
    private final PlanValue lanes;
    private final PlanValue usable;
    private PlanValue last;
    private PlanValue undone;

    /** A phi that has an entry in {@code starts} begins with the first lanes of that. */
    StageCopier(Setting setting, Stage stage, Map<PlanValue, PlanValue> starts) {
        super(setting.plan());
        this.setting = setting;
        this.stage = stage;
        this.starts = starts;

        PlanEditor entry = PlanEditor.atEnd(target, target.entry());
        last = setting.last();
        undone = entry.not(entry.always());
        lanes = entry.laneCount(stage.lanes());
        // Under a mask, a short distance between two accesses only shortens the step.
        PlanValue safe = setting.safeLanes();
        usable =
                stage.role() == Stage.Role.TAIL && safe != null
                        ? entry.binary(SMIN, safe, lanes)
                        : lanes;
    }

    /** Copies the preheader and the loop, and returns the empty block that follows them. */
    BasicBlock copyLoopAfter(BasicBlock start) {
        LoopRegion loop = setting.source().loop();
        copyRecipes(loop.preheader(), start);
        LoopRegion copy =
                start.connect(new LoopRegion(stage.name(), stage.role() != Stage.Role.HEAD));
        copyRegion(loop, copy.header());
        return copy.connect(new BasicBlock(stage.name() + ".exit"));
    }

    @Override
    protected PlanValue copy(PlanValue value, PlanEditor out) {
        Map<Integer, PlanValue> state = setting.state();
        return switch (value.recipe()) {
            case StateIn(var index, var first) -> state.getOrDefault(index, copyOf(first));
            case Undo(var condition) -> {
                undone = out.or(undone, copyOf(condition));
                yield undone;
            }
            case StateOut(var index, var first, var result) -> {
                if (index >= 0) {
                    setting.initial().put(index, copyOf(first));
                }
                PlanValue kept =
                        out.select(
                                undone, state.getOrDefault(index, copyOf(first)), copyOf(result));
                state.put(index, kept);
                yield kept;
            }
            case Counter(var start, _, _) -> {
                last = lastStart(ahead(out));
                yield out.add(new Counter(copyOf(start), copyOf(start), last));
            }
            case Carried(var sharing, _, _) when starts.get(value) instanceof PlanValue start ->
                    out.carry(
                            sharing,
                            Plan.bind(value.type(), stage.lanes()) instanceof Type.Wide type
                                    ? ahead(out).emit(new Slice<>(start, 0, type.lanes()))
                                    : start);
            case Pack(var scalar, var type) ->
                    out.add(new Pack(copyOf(scalar), type.withLanes(stage.lanes())));
            case LanePower(var base) -> Powers.power(out, copyOf(base), stage.lanes().minimum());
            case Polynomial(var coefficients, var x) ->
                    Powers.polynomial(out, copyOf(coefficients), copyOf(x));
            case LaneCount count -> laneCount(count, out);
            case LastActive(var vector) ->
                    stage.isMasked() ? lastActive(copyOf(vector), out) : copyOf(vector);
            case Instruction(ActiveLanes(_, var type)) when !stage.isMasked() ->
                    out.constant(Plan.bind(type, stage.lanes()), -1);
            case Instruction(var op) -> {
                Op<PlanValue> bound = op.map(this::copyOf, this::bind);
                // Lanes that are not active compute on zeros, for which nothing was promised.
                yield out.emit(stage.isMasked() ? bound.withoutPromises() : bound);
            }
            default -> super.copy(value, out);
        };
    }

    @Override
    protected @Nullable PlanValue inherited(PlanValue value) {
        return setting.entry().get(value);
    }

    @Override
    protected Lanes bind(Lanes unbound) {
        return Plan.bind(unbound, stage.lanes());
    }

    private PlanEditor ahead(PlanEditor inLoop) {
        return PlanEditor.atEnd(target, Objects.requireNonNull(inLoop.block().loop()).preheader());
    }

    /** The greatest iteration number at which a vector of this stage may start. */
    private PlanValue lastStart(PlanEditor ahead) {
        if (stage.role() == Stage.Role.TAIL) {
            return last;
        }
        PlanValue result = ahead.sub(last, ahead.binary(SUB, lanes, 1));
        if (stage.role() == Stage.Role.HEAD) {
            PlanValue enough = ahead.laneCount(stage.lanes().times(setting.alignedFrom()));
            result =
                    ahead.select(
                            ahead.compare(Relation.SGE, last, enough),
                            ahead.binary(SUB, headLanes(ahead), 1),
                            ahead.i64(-1));
        }
        PlanValue safe = setting.safeLanes();
        return safe == null
                ? result
                : ahead.select(ahead.compare(Relation.SGE, safe, lanes), result, ahead.i64(-1));
    }

    private PlanValue headLanes(PlanEditor out) {
        return Alignment.iterationsUntilAligned(setting.source(), stage.lanes(), this, out);
    }

    /**
     * The head's count depends on one address alone, since the main loop's addresses wait for it.
     */
    private PlanValue laneCount(LaneCount count, PlanEditor out) {
        if (count != LaneCount.ACTIVE || !stage.isMasked()) {
            return count == LaneCount.ALL ? lanes : usable;
        }
        if (stage.role() == Stage.Role.HEAD) {
            return headLanes(out);
        }
        return out.binary(
                SMIN,
                out.sub(out.binary(ADD, last, 1), copyOf(setting.source().loop().counter())),
                usable);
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
                        new Reduce<>(OR, out.select(onlyLast, bits, out.constant(bits.type(), 0))));
        return out.splat(out.cast(CastOp.BITCAST, lane, element), stage.lanes());
    }
}
