package dev.lanewise.codegen.legalize;

import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import org.jspecify.annotations.Nullable;

/** The first of the doublings or halvings that make up a cast by a factor of four or eight. */
record CastStep(CastOp op, Wide type) {
    /** Null if the cast has just one step. The original operation does the remaining ones. */
    static @Nullable CastStep first(CastOp op, Wide from, Wide to) {
        int bits = from.laneBits();
        if (to.laneBits() <= 2 * bits && bits <= 2 * to.laneBits()) {
            return null;
        }
        int next = to.laneBits() > bits ? 2 * bits : bits / 2;
        Wide type =
                from instanceof Mask
                        ? new Mask(next, from.lanes())
                        : new Vector(Scalar.integer(next), from.lanes());
        // Until the last step the value is still read as signed, so it must stay so.
        return new CastStep(op == CastOp.TRUNC_SAT_UNSIGNED ? CastOp.TRUNC_SAT_SIGNED : op, type);
    }
}
