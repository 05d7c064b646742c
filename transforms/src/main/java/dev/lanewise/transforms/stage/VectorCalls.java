package dev.lanewise.transforms.stage;

import static java.util.Objects.requireNonNull;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.Callee;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.BasicBlock;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.Lane;
import dev.lanewise.vplan.Recipe.Pack;
import dev.lanewise.vplan.ReplicateRegion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Turns each call on vectors, which stands for one in each lane, into calls that exist: of the
 * widest vector variant that the target can run, or else of the scalar function, lane by lane.
 */
public final class VectorCalls {
    private VectorCalls() {}

    public static Optional<Refusal> run(Draft draft) {
        for (PlanValue value : draft.plan().values()) {
            if (!(value.op() instanceof Op.Call<PlanValue> call
                    && call.type() instanceof Vector type)) {
                continue;
            }
            if (type.lanes().scalable()) {
                String message =
                        "it calls " + call.callee().describe() + ", which has no scalable form";
                return Optional.of(new Refusal(Refusal.Kind.CALL, value.line(), message));
            }
            Optional<Callee.Variant> variant =
                    call.callee().variants().stream()
                            .filter(it -> suits(it, call, type, draft.target().vectorBits(false)))
                            .max(Comparator.comparingInt(Callee.Variant::lanes));
            value.replaceWith(
                    variant.isPresent()
                            ? inPieces(
                                    PlanEditor.before(draft.plan(), value),
                                    call,
                                    type,
                                    variant.get())
                            : laneByLane(draft.plan(), value, call, type));
        }
        return Optional.empty();
    }

    private static boolean suits(
            Callee.Variant variant, Op.Call<PlanValue> call, Vector type, int registerBits) {
        int widest =
                call.inputs().stream()
                        .mapToInt(it -> it.type().laneBits())
                        .reduce(type.laneBits(), Math::max);
        return variant.lanes() <= type.lanes().minimum()
                && Math.max(variant.registerBits(), variant.lanes() * widest) <= registerBits;
    }

    private static PlanValue inPieces(
            PlanEditor out, Op.Call<PlanValue> call, Vector type, Callee.Variant variant) {
        Lanes lanes = Lanes.fixed(variant.lanes());
        Callee callee = Callee.of(variant.symbol(), call.callee().purity());
        Deque<PlanValue> pieces = new ArrayDeque<>();
        for (int i = 0; i < type.lanes().minimum() / variant.lanes(); i++) {
            List<PlanValue> arguments = new ArrayList<>();
            for (PlanValue whole : call.inputs()) {
                arguments.add(out.emit(new Op.Slice<>(whole, i, lanes)));
            }
            pieces.add(out.emit(new Op.Call<>(type.withLanes(lanes), callee, arguments)));
        }
        while (pieces.size() > 1) {
            pieces.add(out.emit(new Op.Concat<>(pieces.remove(), pieces.remove())));
        }
        return pieces.element();
    }

    private static PlanValue laneByLane(
            Plan plan, PlanValue value, Op.Call<PlanValue> call, Vector type) {
        BasicBlock block = requireNonNull(value.block());
        block.splitAt(value);
        ReplicateRegion region = block.insertAfter(new ReplicateRegion(type.lanes()));
        PlanEditor out = PlanEditor.atEnd(plan, region.firstBasicBlock()).atLine(value.line());
        List<PlanValue> arguments =
                call.inputs().stream().map(it -> out.add(new Lane(it))).toList();
        return out.add(
                new Pack(out.emit(new Op.Call<>(type.element(), call.callee(), arguments)), type));
    }
}
