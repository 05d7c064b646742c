package dev.lanewise.transforms.shape;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.analysis.BitRanges;
import dev.lanewise.core.analysis.DemandedBits;
import dev.lanewise.core.analysis.KnownBits;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.LoopView;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;

/** The ranges and the demanded bits of a loop's values, as they were when this was made. */
final class LoopBits {
    /** The widths that lanes can have, narrowest first. */
    static final List<Scalar> WIDTHS = List.of(Scalar.I8, Scalar.I16, Scalar.I32, Scalar.I64);

    private final BitRanges<PlanValue> ranges;
    private final DemandedBits<PlanValue> demand;

    LoopBits(Draft draft) {
        LoopView view = draft.view();
        List<PlanValue> body = view.body();
        ranges = new BitRanges<>(view::knownBitsOf);
        body.forEach(ranges::of);
        demand =
                new DemandedBits<>(
                        body, value -> value.users().stream().anyMatch(user -> user.op() == null));
    }

    KnownBits rangeOf(PlanValue value) {
        return ranges.of(value);
    }

    boolean fits(PlanValue value, Scalar type, boolean signed) {
        return ranges.of(value).fits(type.bits(), signed);
    }

    /** Whether a value is its low bits, extended one way or the other. */
    boolean fits(PlanValue value, Scalar type) {
        return fits(value, type, true) || fits(value, type, false);
    }

    /** The number of low bits of a value of the body that matter. */
    int demanded(PlanValue value) {
        return demand.widthOf(value);
    }
}
