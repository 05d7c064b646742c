package dev.lanewise.transforms.stage;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.vplan.PlanEditor;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe.*;

/** The arithmetic of affine recurrences, once the number of lanes is known. */
final class Powers {
    private Powers() {}

    /** The exponent is a power of two. */
    static PlanValue power(PlanEditor out, PlanValue base, int exponent) {
        PlanValue result = base;
        for (int reached = 1; reached < exponent; reached *= 2) {
            result = out.mul(result, result);
        }
        return result;
    }

    /** Horner's rule by halves: the low lanes' weights are those of the high lanes times x^half. */
    static PlanValue polynomial(PlanEditor out, PlanValue coefficients, PlanValue x) {
        PlanValue folded = coefficients;
        for (int half = ((Type.Wide) folded.type()).lanes().minimum() / 2; half > 1; half /= 2) {
            Lanes lanes = Lanes.fixed(half);
            PlanValue low =
                    out.mul(
                            out.emit(new Slice<>(folded, 0, lanes)),
                            out.splat(power(out, x, half), lanes));
            folded = out.add(low, out.emit(new Slice<>(folded, 1, lanes)));
        }
        return out.add(
                out.mul(out.emit(new ExtractLane<>(folded, 0)), x),
                out.emit(new ExtractLane<>(folded, 1)));
    }
}
