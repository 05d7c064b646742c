package dev.lanewise.transforms.stage;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.BasicBlock;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import dev.lanewise.vplan.Recipe.*;
import dev.lanewise.vplan.ReplicateRegion;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Does lane by lane the memory accesses that the target cannot do as vectors.
 *
 * <pre>
 * masked store   =>   for each lane: if (mask[lane]) address[lane] = data[lane]
 * </pre>
 *
 * Stores that follow each other under one mask share a region, and so one branch for each lane.
 * That puts them in the order of the scalar loop, which is always right.
 */
public final class Replication {
    private final Plan plan;

    private Replication(Plan plan) {
        this.plan = plan;
    }

    public static Optional<Refusal> run(Draft draft) {
        List<List<PlanValue>> runs = new ArrayList<>();
        boolean adjacent = false;
        for (PlanValue value : draft.plan().values()) {
            Op<PlanValue> op = value.op();
            if (op == null || isScalarAccess(op) || draft.target().supports(op)) {
                adjacent &= !value.recipe().touchesMemory() && !value.hasSideEffect();
                continue;
            }
            if (!hasOneAddressPerLane(op) || draft.isScalable()) {
                return Optional.of(unsupported(draft, value));
            }
            if (!adjacent || !canShare(runs.getLast().getLast(), value)) {
                runs.add(new ArrayList<>());
            }
            runs.getLast().add(value);
            adjacent = true;
        }
        runs.forEach(new Replication(draft.plan())::replicate);
        return Optional.empty();
    }

    private static boolean hasOneAddressPerLane(Op<PlanValue> op) {
        return switch (op) {
            case Load<PlanValue> _, Store<PlanValue> _, Gather<PlanValue> _, Scatter<PlanValue> _ ->
                    true;
            default -> false;
        };
    }

    private static boolean isScalarAccess(Op<PlanValue> op) {
        return op instanceof Effect<PlanValue> && dataType(op) instanceof Scalar;
    }

    private static Refusal unsupported(Draft draft, PlanValue value) {
        String what = value.recipe().touchesMemory() ? "access" : "operation";
        return new Refusal(
                Kind.OPERATION,
                value.line(),
                draft.target().name() + " has no vector form of this " + what);
    }

    /** The vectors of one interleaved store are not one lane's, and stay apart. */
    private static boolean canShare(PlanValue earlier, PlanValue later) {
        return earlier.recipe().writes()
                && later.recipe().writes()
                && Objects.equals(earlier.block(), later.block())
                && isOneElementPerLane(earlier)
                && isOneElementPerLane(later)
                && Objects.equals(unresized(maskOf(earlier)), unresized(maskOf(later)));
    }

    private static boolean isOneElementPerLane(PlanValue store) {
        return !(store.op() instanceof Store(var address, var data, _))
                || (address.recipe() instanceof Address it
                        && it.stride() == data.type().element().bytes());
    }

    private void replicate(List<PlanValue> accesses) {
        PlanValue last = accesses.getLast();
        Type.Vector type = (Type.Vector) dataType(Objects.requireNonNull(last.op()));
        BasicBlock block = Objects.requireNonNull(last.block());
        block.splitAt(last);
        ReplicateRegion region = block.insertAfter(new ReplicateRegion(type.lanes()));

        BasicBlock test = region.firstBasicBlock();
        PlanValue mask = unresized(maskOf(last));
        BasicBlock work = mask == null ? test : test.connect(new BasicBlock("active"));
        BasicBlock merge = mask == null ? test : test.connect(work.connect(new BasicBlock("next")));
        if (mask != null) {
            PlanEditor out = PlanEditor.atEnd(plan, test);
            out.add(new Branch(out.add(new Lane(mask))));
        }
        for (PlanValue access : accesses) {
            PlanValue scalar = oneLane(access, PlanEditor.atEnd(plan, work).atLine(access.line()));
            PlanEditor out = PlanEditor.atEnd(plan, merge);
            if (access.recipe().writes()) {
                access.remove();
            } else {
                PlanValue loaded =
                        mask == null
                                ? scalar
                                : out.add(
                                        new Recipe.Phi(
                                                List.of(scalar, out.constant(scalar.type(), 0))));
                access.replaceWith(out.add(new Pack(loaded, type)));
            }
        }
    }

    private static PlanValue oneLane(PlanValue access, PlanEditor out) {
        List<PlanValue> operands = access.operands();
        Op<PlanValue> op = Objects.requireNonNull(access.op());
        Scalar element = dataType(op).element();
        boolean isIndexed = op instanceof Gather<PlanValue> || op instanceof Scatter<PlanValue>;
        PlanValue index =
                isIndexed
                        ? out.resize(out.add(new Lane(operands.get(1))), Scalar.I64, true)
                        : out.add(new LaneNumber());
        PlanValue address = out.offset(operands.getFirst(), index, element.bytes());
        return op.hasSideEffect()
                ? out.emit(
                        new Store<>(
                                address, out.add(new Lane(operands.get(isIndexed ? 2 : 1))), null))
                : out.load(element, address);
    }

    private static Type dataType(Op<PlanValue> access) {
        return switch (access) {
            case Store(_, var data, _) -> data.type();
            case Scatter(_, _, var data, _) -> data.type();
            case CompressStore(_, var data, _) -> data.type();
            default -> access.type();
        };
    }

    private static @Nullable PlanValue maskOf(PlanValue access) {
        PlanValue last = access.operands().getLast();
        return last.type() instanceof Type.Mask && !last.is(-1) ? last : null;
    }

    private static @Nullable PlanValue unresized(@Nullable PlanValue mask) {
        return mask != null && mask.op() instanceof Cast(_, var original, _) ? original : mask;
    }
}
