package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.vplan.LoopRegion;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;

/**
 * A per-lane reduction, {@code phi = phi op term}, whose lanes {@code total} combines at the end.
 */
record Accumulator(PlanValue phi, BinaryOp op, PlanValue term, PlanValue total) {
    static List<Accumulator> of(LoopRegion loop) {
        List<Accumulator> found = new ArrayList<>();
        for (PlanValue phi : loop.phis()) {
            if (phi.recipe() instanceof Carried(var sharing, var start, var next)
                    && sharing == Sharing.POOLED
                    && start.isConstant()
                    && phi.users().size() == 2
                    && next.users().size() == 1
                    && next.op() instanceof Binary(var op, var left, var term, _)
                    && left.equals(phi)) {
                for (PlanValue user : phi.users()) {
                    if (user.recipe() instanceof AcrossLanes(var across, _) && across == op) {
                        found.add(new Accumulator(phi, op, term, user));
                    }
                }
            }
        }
        return found;
    }
}
