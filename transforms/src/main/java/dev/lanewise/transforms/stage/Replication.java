package dev.lanewise.transforms.stage;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Place;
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
 * masked load    =>   for each lane: if (mask[lane]) result[lane] = address[lane]
 * masked store   =>   for each lane: *(mask[lane] ? address + lane : sink) = data[lane]
 * </pre>
 *
 * A branch would be mispredicted as often as the scalar loop's, so a store has one only if its mask
 * is invariant. Stores that follow each other under one mask share a region. That puts them in the
 * order of the scalar loop, which is always right.
 */
public final class Replication {
    /** With fewer lanes, a branch on all of them is too often mispredicted. */
    private static final int FEWEST_LANES_TO_SKIP = 8;

    /** The body of a region. Its work is a block of its own if a branch leads around it. */
    private record OneLane(PlanValue active, BasicBlock work, BasicBlock end) {
        boolean hasBranch() {
            return !work.equals(end);
        }
    }

    private final Plan plan;

    private Replication(Plan plan) {
        this.plan = plan;
    }

    public static Optional<Refusal> run(Draft draft) {
        List<List<PlanValue>> runs = new ArrayList<>();
        boolean adjacent = false;
        for (PlanValue value : draft.plan().values()) {
            Op<PlanValue> op = value.op();
            if (op == null || isScalarAccess(value) || draft.target().supports(op)) {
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
        Replication pass = new Replication(draft.plan());
        for (List<PlanValue> run : runs) {
            pass.skipIfNoLane(run);
            pass.replicate(run);
        }
        if (draft.target().hasSlowMaskedStores()) {
            for (PlanValue value : draft.plan().values()) {
                if (value.recipe().writes() && maskOf(value) != null) {
                    pass.skipIfNoLane(List.of(value));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean hasOneAddressPerLane(Op<PlanValue> op) {
        return switch (op) {
            case Load<PlanValue> _,
                    Store<PlanValue> _,
                    Gather<PlanValue> _,
                    Scatter<PlanValue> _,
                    CompressStore<PlanValue> _ ->
                    true;
            default -> false;
        };
    }

    private static boolean isScalarAccess(PlanValue value) {
        return value.op() instanceof Effect<PlanValue> && dataOf(value).type() instanceof Scalar;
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
        return store.op() instanceof Scatter<PlanValue>
                || (store.op() instanceof Store(var address, var data, _)
                        && address.recipe() instanceof Address it
                        && it.stride() == data.type().element().bytes());
    }

    /** Stores that seldom happen then cost as little as the scalar loop's predicted branch. */
    private void skipIfNoLane(List<PlanValue> stores) {
        PlanValue last = stores.getLast();
        if (!(unresized(maskOf(last)) instanceof PlanValue mask)
                || !last.recipe().writes()
                || mask.loop() == null
                || mask.op() instanceof ActiveLanes<PlanValue>
                || ((Type.Wide) mask.type()).lanes().minimum() < FEWEST_LANES_TO_SKIP) {
            return;
        }
        BasicBlock test = Objects.requireNonNull(last.block());
        BasicBlock rest = test.splitAt(last);
        BasicBlock work = test.insertAfter(new BasicBlock("some"));
        test.connect(rest);
        stores.forEach(store -> work.insert(store, null));
        PlanEditor out = PlanEditor.atEnd(plan, test);
        out.add(new Branch(out.emit(new AnyLane<>(mask))));
    }

    private void replicate(List<PlanValue> accesses) {
        PlanValue last = accesses.getLast();
        BasicBlock block = Objects.requireNonNull(last.block());
        block.splitAt(last);
        BasicBlock test =
                block.insertAfter(new ReplicateRegion(vectorOf(last).lanes())).firstBasicBlock();
        PlanEditor out = PlanEditor.atEnd(plan, test);
        PlanValue mask = unresized(maskOf(last));
        PlanValue active = mask == null ? out.always() : out.add(new Lane(mask));
        OneLane lane = new OneLane(active, test, test);
        if (mask != null && (!last.recipe().writes() || mask.loop() == null)) {
            out.add(new Branch(active));
            BasicBlock work = test.connect(new BasicBlock("active"));
            lane = new OneLane(active, work, test.connect(work.connect(new BasicBlock("next"))));
        }
        for (PlanValue access : accesses) {
            if (access.recipe().writes()) {
                store(access, lane);
            } else {
                load(access, lane);
            }
        }
    }

    private void load(PlanValue access, OneLane lane) {
        Type.Vector type = vectorOf(access);
        PlanEditor out = PlanEditor.atEnd(plan, lane.work).atLine(access.line());
        PlanValue loaded = out.load(type.element(), addressOf(access, lane, out));
        PlanEditor end = PlanEditor.atEnd(plan, lane.end);
        if (lane.hasBranch()) {
            loaded = end.add(new Recipe.Phi(List.of(loaded, end.constant(type.element(), 0))));
        }
        access.replaceWith(end.add(new Pack(loaded, type)));
    }

    private void store(PlanValue access, OneLane lane) {
        PlanEditor out = PlanEditor.atEnd(plan, lane.work).atLine(access.line());
        PlanValue address = addressOf(access, lane, out);
        if (!lane.hasBranch()) {
            address = out.select(lane.active, address, out.emit(new AddressOf<>(new Place.Sink())));
        }
        out.emit(new Store<>(address, out.add(new Lane(dataOf(access))), null));
        access.remove();
    }

    private PlanValue addressOf(PlanValue access, OneLane lane, PlanEditor out) {
        PlanValue index =
                switch (access.op()) {
                    case Gather<PlanValue> _, Scatter<PlanValue> _ ->
                            out.resize(
                                    out.add(new Lane(access.operands().get(1))), Scalar.I64, true);
                    case CompressStore<PlanValue> _ -> countOf(lane);
                    case null, default -> out.add(new LaneNumber());
                };
        return out.offset(access.operands().getFirst(), index, vectorOf(access).element().bytes());
    }

    /** How many of the earlier lanes were active. */
    private PlanValue countOf(OneLane lane) {
        PlanEditor start =
                PlanEditor.atStart(
                        plan, Objects.requireNonNull(lane.end.region()).firstBasicBlock());
        PlanEditor end = PlanEditor.atEnd(plan, lane.end);
        PlanValue count = start.carry(Sharing.SINGLE, start.i64(0));
        PlanEditor.setNext(count, end.add(count, end.resize(lane.active, Scalar.I64, false)));
        return count;
    }

    /** What an access writes or reads. */
    private static PlanValue dataOf(PlanValue access) {
        return switch (access.op()) {
            case Store(_, var data, _) -> data;
            case Scatter(_, _, var data, _) -> data;
            case CompressStore(_, var data, _) -> data;
            case null, default -> access;
        };
    }

    private static Type.Vector vectorOf(PlanValue access) {
        return (Type.Vector) dataOf(access).type();
    }

    private static @Nullable PlanValue maskOf(PlanValue access) {
        PlanValue last = access.operands().getLast();
        return last.type() instanceof Type.Mask && !last.is(-1) ? last : null;
    }

    private static @Nullable PlanValue unresized(@Nullable PlanValue mask) {
        return mask != null && mask.op() instanceof Cast(_, var original, _) ? original : mask;
    }
}
