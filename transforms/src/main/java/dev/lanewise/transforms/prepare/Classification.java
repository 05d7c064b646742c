package dev.lanewise.transforms.prepare;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.carried.CarriedValue;
import dev.lanewise.core.carried.CarriedValues;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Op.Fma;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.transforms.pass.LaneTypes;
import dev.lanewise.transforms.pass.MemoryAccess;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says of each carried value how lanes can follow it, or refuses the loop. Also refuses pointers
 * that vary and are more than the address of an access, since no vector holds those.
 */
public final class Classification {
    private Classification() {}

    public static Optional<Refusal> run(Draft draft) {
        for (PlanValue value : draft.loop().values()) {
            if (!hasVectorForm(draft, value)) {
                return Optional.of(
                        new Refusal(
                                Kind.ACCESS,
                                value.line(),
                                "it uses a pointer that changes other than by an index or a constant step"));
            }
        }
        for (PlanValue phi : draft.view().phis()) {
            if (phi.type() == Scalar.I1
                    && !CarriedValues.dependents(draft.view(), phi)
                            .contains(((Carried) phi.recipe()).next())) {
                carryAsNumber(draft, phi);
            }
        }
        CarriedValues<PlanValue> carried = CarriedValues.of(draft.view());
        Optional<Refusal> obstacle =
                carried.unexplained().stream().findFirst().map(phi -> explain(draft, phi));
        List<MemoryAccess> colliding = Distribution.colliding(draft);
        if ((obstacle.isPresent() || !colliding.isEmpty())
                && draft.loop().inner() == null
                && Distribution.split(draft, carried.unexplained(), colliding)) {
            draft.noteSerialPart(obstacle.orElseGet(() -> collision(colliding.getLast())));
        } else if (obstacle.isPresent()) {
            return obstacle;
        }
        for (CarriedValue<PlanValue> value : carried.values()) {
            if (!isLowerable(value)) {
                return Optional.of(explain(draft, value.phis().getFirst()));
            }
            switch (value) {
                case CarriedValue.Reduction(var phi, var updates) ->
                        new LaneAccumulator(draft, phi, updates).reduce();
                case CarriedValue.Scan(var phi, var updates) -> {
                    if (!PackedCursor.rewrite(draft, phi, updates)) {
                        new LaneAccumulator(draft, phi, updates).scan();
                    }
                }
                case CarriedValue.Affine<PlanValue> it -> LanePolynomial.rewrite(draft, it);
                case CarriedValue.Selection<PlanValue> it -> new LaneSelection(draft, it).rewrite();
                case CarriedValue.Recurrence(var phi) -> share(phi, Sharing.FROM_PREVIOUS_LANE);
                case CarriedValue.Induction<PlanValue> _ ->
                        throw new IllegalStateException("inductions are in closed form by now");
            }
        }
        return Optional.empty();
    }

    /** Masks cannot be spliced, so a truth value of the iteration before travels as 0 or -1. */
    private static void carryAsNumber(Draft draft, PlanValue phi) {
        Carried carried = (Carried) phi.recipe();
        Scalar type = LaneTypes.ofCondition(carried.next());
        PlanEditor end = PlanEditor.atEnd(draft.plan(), draft.loop().latch());
        PlanValue number = end.carry(Sharing.SINGLE, end.resize(carried.start(), type, true));
        PlanEditor.setNext(number, end.resize(carried.next(), type, true));
        PlanEditor after = PlanEditor.atStart(draft.plan(), draft.loop().exit());
        phi.replaceUses(
                after.compare(Relation.SLT, number, 0), user -> !draft.loop().defines(user));
        phi.replaceWith(
                PlanEditor.atStart(draft.plan(), draft.loop().header())
                        .compare(Relation.SLT, number, 0));
    }

    static void share(PlanValue phi, Sharing sharing) {
        Carried carried = (Carried) phi.recipe();
        phi.setRecipe(new Carried(sharing, carried.start(), carried.next()));
    }

    private static boolean isLowerable(CarriedValue<PlanValue> value) {
        return switch (value) {
            case CarriedValue.Reduction(var phi, var updates) -> canGuardStart(phi, updates);
            case CarriedValue.Scan(var phi, var updates) ->
                    canGuardStart(phi, updates) && phi.type() != Scalar.I1;
            default -> value.phis().stream().noneMatch(phi -> phi.type() == Scalar.I1);
        };
    }

    /** The guard on a narrow accumulator needs its start in the entry block. */
    private static boolean canGuardStart(PlanValue phi, CarriedValue.Updates<PlanValue> updates) {
        return updates.narrow() == null || firstValueOf(phi) != null;
    }

    /** A phi's value when the kernel starts, if the entry block has it. */
    static @Nullable PlanValue firstValueOf(PlanValue phi) {
        return ((Carried) phi.recipe()).start().recipe() instanceof StateIn(var index, var first)
                        && index >= 0
                ? first
                : null;
    }

    private static boolean hasVectorForm(Draft draft, PlanValue value) {
        MemoryAccess access = MemoryAccess.of(value);
        if (access != null) {
            return access.element() != Scalar.PTR
                    && (access.strided() instanceof Address it
                            ? it.stride() % access.element().bytes() == 0
                            : access.address().recipe() instanceof SharedAddress
                                    || isIndexed(draft, access));
        }
        boolean isAddress =
                value.recipe() instanceof Address
                        || value.recipe() instanceof SharedAddress
                        || value.op() instanceof Offset<PlanValue>;
        return isAddress
                || (value.type() != Scalar.PTR
                        && value.operands().stream().noneMatch(it -> it.type() == Scalar.PTR));
    }

    /** An invariant base plus whole elements. */
    private static boolean isIndexed(Draft draft, MemoryAccess access) {
        PlanValue address = access.address();
        while (draft.loop().defines(address)) {
            if (!(address.op() instanceof Offset(var base, var index, var scale, _))
                    || (scale * index.constant().orElse(1)) % access.element().bytes() != 0) {
                return false;
            }
            address = base;
        }
        return true;
    }

    private static Refusal collision(MemoryAccess access) {
        return new Refusal(
                Kind.DEPENDENCE,
                access.value().line(),
                "two iterations may update the same element of " + access.array());
    }

    private static Refusal explain(Draft draft, PlanValue phi) {
        String name = phi.name().isEmpty() ? "a variable" : "`" + phi.name() + "`";
        PlanValue next = ((Carried) phi.recipe()).next();
        List<PlanValue> dependents = CarriedValues.dependents(draft.view(), phi);
        if (isOnlyInOrder(CarriedValues.cycle(draft.view(), next, dependents))) {
            return orderMatters(phi, next.line());
        }
        String problem;
        if (dependents.stream().anyMatch(it -> it.recipe() instanceof ExitIf)) {
            problem = " depends on earlier iterations, and an index or an exit depends on it";
        } else if (dependents.stream().anyMatch(it -> it.recipe().touchesMemory())) {
            problem = " depends on earlier iterations, and each of its values is stored";
        } else {
            problem =
                    " depends on its previous value in a way that is no sum, product, minimum or the like";
        }
        return new Refusal(Kind.CARRIED_VALUE, next.line(), name + problem);
    }

    /** Whether a cycle is a floating-point sum or product that lacks leave to be reordered. */
    private static boolean isOnlyInOrder(List<PlanValue> cycle) {
        Set<BinaryOp> operations = new HashSet<>();
        for (PlanValue link : cycle) {
            switch (link.op()) {
                case Select(var condition, _, _) when !cycle.contains(condition) -> {}
                case Binary(var op, _, _, var flags) when !flags.has(Flags.Flag.REASSOC) ->
                        operations.add(op == FSUB ? FADD : op);
                case Fma(var a, var b, _, var flags)
                        when !flags.has(Flags.Flag.REASSOC)
                                && !isHeld(a, cycle)
                                && !isHeld(b, cycle) ->
                        operations.add(FADD);
                case null, default -> {
                    return false;
                }
            }
        }
        return operations.equals(Set.of(FADD)) || operations.equals(Set.of(FMUL));
    }

    private static boolean isHeld(PlanValue value, List<PlanValue> cycle) {
        return value.recipe() instanceof Carried || cycle.contains(value);
    }

    /**
     * The refusal for a floating-point accumulator that would vectorize if it could be reordered.
     */
    public static Refusal orderMatters(PlanValue phi, int line) {
        String name = phi.name().isEmpty() ? "" : " `" + phi.name() + "`";
        return new Refusal(
                Kind.FLOATING_POINT_ORDER,
                line,
                "the " + phi.type() + " accumulator" + name + " must keep its order of operations");
    }
}
