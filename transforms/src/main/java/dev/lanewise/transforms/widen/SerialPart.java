package dev.lanewise.transforms.widen;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.vplan.BasicBlock;
import dev.lanewise.vplan.Plan;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import dev.lanewise.vplan.ReplicateRegion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Puts the recipes that run in turn into a replicate region, whose passes are the lanes. */
final class SerialPart {
    private final Widening widening;
    private final ReplicateRegion region = new ReplicateRegion(Plan.VF);
    private final PlanEditor out;
    private final Map<PlanValue, PlanValue> scalars = new HashMap<>();

    /** The region follows the given block. */
    SerialPart(Widening widening, Plan plan, BasicBlock before) {
        this.widening = widening;
        before.connect(region).connect(new BasicBlock("serial.done"));
        out = PlanEditor.atEnd(plan, region.firstBasicBlock());
    }

    BasicBlock exit() {
        return region.successors().getFirst().firstBasicBlock();
    }

    /**
     * Fills the region, and gives the vector of each value that the rest of the loop uses.
     *
     * @param carried for each phi of the serial part, the scalar that the vector loop carries
     */
    Map<PlanValue, PlanValue> fill(Map<PlanValue, PlanValue> carried, List<PlanValue> recipes) {
        carried.forEach((phi, outer) -> scalars.put(phi, out.carry(Sharing.SINGLE, outer)));
        for (PlanValue value : recipes) {
            scalars.put(
                    value,
                    out.atLine(value.line())
                            .emit(((InTurn) value.recipe()).op().map(this::scalar)));
        }
        Map<PlanValue, PlanValue> vectors = new HashMap<>();
        List<PlanValue> part = new ArrayList<>(carried.keySet());
        part.addAll(recipes);
        for (PlanValue value : part) {
            if (value.type() != Scalar.VOID) {
                vectors.put(value, pack(scalar(value)));
            }
        }
        carried.forEach(
                (phi, outer) -> {
                    PlanEditor.setNext(scalar(phi), scalar(((Carried) phi.recipe()).next()));
                    PlanEditor.setNext(outer, scalar(phi));
                });
        return vectors;
    }

    /** A truth value leaves as a byte. A vector that nothing uses is dead code. */
    private PlanValue pack(PlanValue scalar) {
        PlanValue number =
                scalar.type() == Scalar.I1 ? out.resize(scalar, Scalar.I8, true) : scalar;
        return out.add(new Pack(number, new Type.Vector(number.type().element(), Plan.VF)));
    }

    private PlanValue scalar(PlanValue value) {
        PlanValue known = scalars.get(value);
        if (known != null) {
            return known;
        }
        boolean isAddressing =
                value.op() instanceof Offset<PlanValue>
                        || (value.op() instanceof Cast(var op, _, _) && op.isExtension());
        if (isAddressing && value.loop() != null) {
            return out.emit(Objects.requireNonNull(value.op()).map(this::scalar));
        }
        PlanValue copy = widening.copyOf(value);
        return copy.type() instanceof Type.Wide ? out.add(new Lane(copy)) : copy;
    }
}
