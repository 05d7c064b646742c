package dev.lanewise.transforms.shape;

import dev.lanewise.core.analysis.BitRanges;
import dev.lanewise.core.analysis.KnownBits;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.LoopView;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;

/**
 * Drops the tests for NaN and overflow from a cast whose operand is known to need none.
 *
 * <pre>
 * (int) (0.8f * shorts[i])   =>   fptosi, in place of fptosi.sat
 * </pre>
 */
public final class BoundedCasts {
    private BoundedCasts() {}

    public static void run(Draft draft) {
        LoopView view = draft.view();
        BitRanges<PlanValue> ranges = new BitRanges<>(view::knownBitsOf);
        for (PlanValue value : draft.loop().values()) {
            if (value.op() instanceof Cast(var op, var real, Scalar to)
                    && op == CastOp.FPTOSI_SAT
                    && isInside(ranges.of(value))) {
                PlanEditor out = PlanEditor.before(draft.plan(), value);
                value.replaceWith(out.resize(out.cast(CastOp.FPTOSI, real, Scalar.I32), to, true));
            }
        }
    }

    /** A cast that may meet a NaN or saturate has the whole range of its 32 or 64 bits. */
    private static boolean isInside(KnownBits range) {
        return range.isWithin(Integer.MIN_VALUE + 1, Integer.MAX_VALUE - 1);
    }
}
