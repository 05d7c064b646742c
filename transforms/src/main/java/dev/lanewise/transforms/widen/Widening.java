package dev.lanewise.transforms.widen;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.LaneTypes;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.BasicBlock;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites what one lane does as what {@link Plan#VF} lanes do. A value stays scalar unless an
 * operand has lanes, so whatever is the same in all lanes is computed once.
 *
 * <p>Effects and carried values are put under the mask of active lanes. In a loop that uses all its
 * lanes, that mask later folds away.
 */
public final class Widening {
    private final LoopRegion source;
    private final Plan plan = new Plan();
    private final LoopRegion loop = new LoopRegion("vector", true);
    private final Map<PlanValue, PlanValue> copies = new HashMap<>();
    private final Map<PlanValue, PlanValue> splices = new HashMap<>();

    /** Inductions step at the end of the body, so that each needs only one register. */
    private final Map<PlanValue, PlanValue> pendingSteps = new LinkedHashMap<>();

    private final PlanEditor ahead;
    private PlanEditor body;
    private final WideMemory memory;
    private PlanEditor out;
    private boolean hasSerialPart;
    private final Map<PlanValue, PlanValue> serialPhis = new LinkedHashMap<>();

    private Widening(Draft draft) {
        source = draft.loop();
        plan.entry()
                .connect(new BasicBlock("preheader"))
                .connect(loop)
                .connect(new BasicBlock("exit"));
        ahead = PlanEditor.atEnd(plan, loop.preheader());
        body = PlanEditor.atEnd(plan, loop.header());
        out = PlanEditor.atEnd(plan, plan.entry());
        memory = new WideMemory(this, draft.pointees());
    }

    public static void run(Draft draft) {
        Widening pass = new Widening(draft);
        pass.widenAll(draft.plan().entry(), pass.out);
        pass.widenAll(pass.source.preheader(), pass.ahead);
        pass.widenAll(pass.source.header(), pass.body);
        if (pass.source.inner() instanceof LoopRegion inner) {
            pass.widenInner(inner);
        }
        pass.source.phis().forEach(pass::closeCycle);
        pass.copies.putAll(pass.serialPhis);
        pass.pendingSteps.forEach((phi, step) -> PlanEditor.setNext(phi, pass.body.add(phi, step)));
        pass.widenAll(pass.source.exit(), PlanEditor.atEnd(pass.plan, pass.loop.exit()));
        draft.replacePlan(pass.plan);
    }

    private void widenInner(LoopRegion inner) {
        LoopRegion wide = loop.header().connect(new LoopRegion(inner.name(), true));
        wide.connect(new BasicBlock("latch"));
        body = PlanEditor.atEnd(plan, wide.header());
        widenAll(inner.header(), body);
        for (PlanValue phi : inner.phis()) {
            PlanValue next = ((Carried) phi.recipe()).next();
            PlanEditor.setNext(copyOf(phi), like(copyOf(phi).type(), next));
        }
        body = PlanEditor.atEnd(plan, wide.exit());
        widenAll(inner.exit(), body);
    }

    private void widenSerialPart() {
        List<PlanValue> recipes =
                source.values().stream().filter(it -> it.recipe() instanceof InTurn).toList();
        recipes.forEach(
                recipe ->
                        recipe.operands().stream()
                                .filter(copies::containsKey)
                                .forEach(this::copyOf));
        SerialPart part = new SerialPart(this, plan, body.block());
        Map<PlanValue, PlanValue> vectors = part.fill(serialPhis, recipes);
        body = PlanEditor.atEnd(plan, part.exit());
        out = body;
        for (PlanValue value : source.values()) {
            if (vectors.get(value) instanceof PlanValue vector) {
                copies.put(
                        value,
                        value.type() == Scalar.I1 ? body.compare(Relation.SLT, vector, 0) : vector);
            }
        }
        hasSerialPart = true;
    }

    private PlanValue like(Type type, PlanValue value) {
        return type instanceof Type.Mask
                ? out.maskFor(type, copyOf(value))
                : type instanceof Type.Wide ? vector(value) : copyOf(value);
    }

    /** Where the recipes of the loop's body go at the moment. */
    PlanEditor body() {
        return body;
    }

    private void widenAll(BasicBlock block, PlanEditor editor) {
        out = editor;
        for (PlanValue value : block.values()) {
            if (value.recipe() instanceof InTurn) {
                if (!hasSerialPart) {
                    widenSerialPart();
                }
                continue;
            }
            out.atLine(value.line());
            PlanValue copy = widen(value);
            if (copy != null) {
                copies.put(value, copy.describedAs(value.name(), value.line()));
            }
        }
    }

    /** Null for a recipe that its users spell out themselves. */
    private @Nullable PlanValue widen(PlanValue value) {
        boolean inLoop = source.defines(value);
        return switch (value.recipe()) {
            case Counter(var start, _, var last) ->
                    out.add(new Counter(copyOf(start), copyOf(start), copyOf(last)));
            case Carried(var sharing, var start, _) when sharing == Sharing.IN_TURN ->
                    serialPhis.computeIfAbsent(
                            value, _ -> out.carry(Sharing.SINGLE, copyOf(start)));
            case Carried carried -> widenPhi(carried);
            case Instruction(Op.Effect<PlanValue> access)
                    when MemoryAccess.of(value) instanceof MemoryAccess it
                            && it.address().recipe() instanceof SharedAddress ->
                    out.emit(access.map(this::copyOf));
            case Steps(var start, var step) -> induction(copyOf(start), copyOf(step));
            case Instruction(Offset(var base, var index, _, _))
                    when inLoop
                            && !(copies.containsKey(index)
                                    && copyOf(index).type() instanceof Scalar
                                    && base.loop() == null) ->
                    null;
            case Instruction(Load<PlanValue> load) when inLoop -> memory.load(load);
            case Instruction(Store<PlanValue> store) when inLoop -> memory.store(store);
            case Instruction(var op) -> widen(op);
            case ExitIf(var condition, _) when copyOf(condition).type() == Scalar.I1 ->
                    out.add(new Leave(copyOf(condition), false));
            case ExitIf(var condition, _) ->
                    out.add(new Leave(whereActive(vector(condition)), isOnlyASearch()));
            case Collective collective -> spellOut(collective, value);
            case Recipe other -> out.add(other.map(this::copyOf));
        };
    }

    private @Nullable PlanValue spellOut(Collective recipe, PlanValue value) {
        return switch (recipe) {
            case SharedAddress(var array, var index) ->
                    out.offset(
                            copyOf(array),
                            copyOf(index),
                            MemoryAccess.among(value.users()).getFirst().element().bytes());
            case LoadGroup _ -> memory.loadGroup(value);
            case Field(var group, var index) -> memory.field(group, index);
            case StoreGroup group -> memory.storeGroup(group);
            case AcrossLanes(_, var lanes) when lanes.type() == Scalar.I1 ->
                    out.emit(new AnyLane<>(vector(lanes)));
            case UpToLane(var op, var lanes) ->
                    out.emit(new Scan<>(op, orIdentity(op, vector(lanes))));
            case FromLane(var lanes, var lane) -> out.emit(new ExtractLane<>(vector(lanes), lane));
            case LanesWhere(var condition) ->
                    out.emit(new CountLanes<>(whereActive(vector(condition))));
            case LaneIndex(var type) -> out.emit(new StepVector<>(new Type.Vector(type, Plan.VF)));
            case FromTable(var table, var index) ->
                    out.emit(new Lookup<>(copyOf(table), vector(index)));
            case PackedAddress _ -> null;
            case AcrossLanes(var op, var lanes) ->
                    out.emit(
                            new Reduce<>(
                                    op,
                                    source.defines(value)
                                            ? orIdentity(op, vector(lanes))
                                            : vector(lanes)));
            case InOrder(var sum, var term) ->
                    out.emit(new OrderedSum<>(copyOf(sum), orIdentity(FADD, vector(term))));
            case Accumulate(var sum, var left, var leftSigned, var right, var rightSigned) ->
                    out.emit(
                            new DotProduct<>(
                                    copyOf(sum),
                                    orIdentity(ADD, vector(left)),
                                    leftSigned,
                                    vector(right),
                                    rightSigned));
            case InTurn _ ->
                    throw new IllegalArgumentException(value + " belongs to the serial part");
        };
    }

    private PlanValue widenPhi(Carried phi) {
        if (phi.sharing() == Sharing.SINGLE) {
            return out.carry(Sharing.SINGLE, copyOf(phi.start()));
        }
        Lanes lanes = Plan.VF;
        if (phi.next().recipe() instanceof Accumulate sum) {
            lanes = lanes.dividedBy(sum.sum().type().laneBits() / sum.left().type().laneBits());
        }
        PlanEditor before =
                PlanEditor.atEnd(plan, Objects.requireNonNull(out.block().loop()).preheader());
        PlanValue start = copyOf(phi.start());
        if (start.type() == Scalar.I1) {
            start =
                    before.maskFor(
                            new Type.Vector(LaneTypes.ofCondition(phi.next()), lanes), start);
        } else if (start.type() instanceof Scalar) {
            start = before.splat(start, lanes);
        }
        return out.carry(phi.sharing() == Sharing.POOLED ? Sharing.POOLED : Sharing.SINGLE, start);
    }

    private void closeCycle(PlanValue phi) {
        if (serialPhis.containsKey(phi)) {
            return;
        }
        PlanValue wide = Objects.requireNonNull(copies.get(phi));
        PlanValue next = ((HeaderPhi) phi.recipe()).next();
        PlanEditor.setNext(
                wide,
                switch (phi.recipe()) {
                    case Carried(var sharing, _, _) when sharing == Sharing.FROM_PREVIOUS_LANE ->
                            body.add(new LastActive(vector(next)));
                    case Carried(var sharing, _, _)
                            when sharing != Sharing.SINGLE
                                    && !(next.recipe() instanceof Accumulate) ->
                            body.select(active(wide.type()), vector(next), wide);
                    case Carried _ -> copyOf(next);
                    default -> body.add(wide, body.add(LaneCount.ACTIVE));
                });
    }

    /** The vector of {@code start + k * step} over the lanes. */
    PlanValue induction(PlanValue start, PlanValue step) {
        Scalar type = start.type().element();
        PlanValue k = ahead.resize(((Counter) loop.counter().recipe()).start(), type, true);
        PlanValue lanes = ahead.emit(new StepVector<>(new Type.Vector(type, Plan.VF)));
        PlanValue first = ahead.splat(ahead.add(start, ahead.mul(k, step)), Plan.VF);
        PlanValue phi =
                PlanEditor.atEnd(plan, loop.header())
                        .carry(
                                Sharing.STEPPED,
                                ahead.add(first, ahead.mul(lanes, ahead.splat(step, Plan.VF))));
        PlanValue leap = ahead.mul(ahead.resize(ahead.add(LaneCount.USABLE), type, true), step);
        pendingSteps.put(phi, ahead.splat(leap, Plan.VF));
        return phi;
    }

    private PlanValue widen(Op<PlanValue> op) {
        if (op.operands().stream()
                .noneMatch(operand -> copyOf(operand).type() instanceof Type.Wide)) {
            return out.emit(op.map(this::copyOf));
        }
        return switch (op) {
            case Select(var condition, var a, var b) ->
                    out.select(copyOf(condition), vector(a), vector(b));
            case Binary(var kind, var a, var b, _) when a.type() == Scalar.I1 ->
                    logic(kind, copyOf(a), copyOf(b));
            case Binary(var kind, var a, var b, _) when !op.isSpeculatable() && out.equals(body) ->
                    divide(kind, a, b);
            case Compare(var relation, var a, var b) when a.type() == Scalar.I1 ->
                    out.compare(relation, asNumbers(a, Scalar.I8, -1), asNumbers(b, Scalar.I8, -1));
            case Cast(var kind, var a, Scalar to) when a.type() == Scalar.I1 ->
                    asNumbers(a, to, kind == CastOp.SEXT ? -1 : 1);
            case Cast(_, var a, var to) when to == Scalar.I1 ->
                    out.compare(Relation.NE, out.binary(AND, vector(a), 1), 0);
            case Cast(var kind, var a, var to) -> out.cast(kind, vector(a), to.element());
            case Op.Call(var type, var callee, var inputs) ->
                    out.emit(
                            new Op.Call<>(
                                    new Type.Vector(type.element(), Plan.VF),
                                    callee,
                                    inputs.stream().map(this::vector).toList()));
            default -> out.emit(op.map(this::vector));
        };
    }

    /** Masks of two widths meet in the narrower, which takes fewer registers. */
    PlanValue logic(BinaryOp op, PlanValue a, PlanValue b) {
        boolean likeFirst =
                a.type() instanceof Type.Wide
                        && !(b.type() instanceof Type.Wide
                                && b.type().laneBits() < a.type().laneBits());
        Type type = likeFirst ? a.type() : b.type();
        return out.binary(op, out.maskFor(type, a), out.maskFor(type, b));
    }

    /** A lane that is not active must not divide by zero, nor the least value by -1. */
    private PlanValue divide(BinaryOp op, PlanValue dividend, PlanValue divisor) {
        return source.defines(divisor)
                ? out.binary(op, vector(dividend), orIdentity(MUL, vector(divisor)))
                : out.binary(op, orIdentity(ADD, vector(dividend)), vector(divisor));
    }

    private PlanValue asNumbers(PlanValue condition, Scalar element, long ifTrue) {
        Type type = new Type.Vector(element, Plan.VF);
        return out.select(copyOf(condition), out.constant(type, ifTrue), out.constant(type, 0));
    }

    /** With no store and no carried value, the lanes before an exit need nothing but counting. */
    private boolean isOnlyASearch() {
        return source.phis().size() == 1
                && source.values().stream().filter(it -> it.type() == Scalar.VOID).count() == 1;
    }

    /** The mask of active lanes, for data of the given type. */
    PlanValue active(Type data) {
        return body.emit(
                new ActiveLanes<>(body.add(LaneCount.ACTIVE), (Type.Mask) data.condition()));
    }

    private PlanValue whereActive(PlanValue mask) {
        return body.and(mask, active(mask.type()));
    }

    private PlanValue orIdentity(BinaryOp op, PlanValue vector) {
        PlanValue identity = body.constant(vector.type(), op.identity(vector.type().element()));
        return body.select(active(vector.type()), vector, identity);
    }

    /** A value with lanes, whether or not they differ. */
    PlanValue vector(PlanValue value) {
        PlanValue copy = copyOf(value);
        if (copy.type() instanceof Type.Wide) {
            return copy;
        }
        return copy.type() == Scalar.I1
                ? out.maskFor(new Type.Vector(Scalar.I32, Plan.VF), copy)
                : out.splat(copy, Plan.VF);
    }

    /** A value as it is after widening: a scalar if it is the same in all lanes. */
    PlanValue copyOf(PlanValue value) {
        PlanValue copy = copies.get(value);
        if (copy == null) {
            return out.add(value.recipe()).describedAs(value.name(), 0);
        }
        if (!(value.recipe() instanceof Carried(var sharing, _, var next))
                || sharing != Sharing.FROM_PREVIOUS_LANE) {
            return copy;
        }
        if (!out.equals(body)) {
            return out.emit(new ExtractLane<>(copy, -1));
        }
        PlanValue splice = splices.get(value);
        if (splice == null) {
            splice = body.emit(new Splice<>(copy, vector(next)));
            splices.put(value, splice);
        }
        return splice;
    }
}
