package dev.lanewise.codegen.legalize;

import dev.lanewise.codegen.target.Legality;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Cleanup;
import java.util.Locale;
import java.util.function.Predicate;

/**
 * Rewrites a function so that a target can select every operation in it; see {@link Legality}.
 * Splitting and expansion take turns, since an expansion may compute in wider lanes.
 */
public final class Legalizer {
    private Legalizer() {}

    /**
     * The legal function, cleaned up; or a refusal if the target cannot do some operation at all.
     *
     * @param supported whether the target has an operation that cannot always be expanded
     */
    public static Outcome<Function> run(
            Function function, Legality legality, Predicate<Op<Value>> supported) {
        Shapes shapes = new Shapes(legality);
        boolean oversized = false;
        for (Block block : function.blocks()) {
            for (Value value : block.body()) {
                if (!shapes.hasRegistersFor(value) || !supported.test(value.op())) {
                    return refuse(value);
                }
                oversized |= !shapes.fits(value);
            }
            for (Value phi : block.phis()) {
                if (!shapes.hasRegistersFor(phi)) {
                    return refuse(phi);
                }
                oversized |= !shapes.fits(phi.type());
            }
        }
        Function current = oversized ? EvenOddWidening.run(function, shapes) : function;
        do {
            Expander expander =
                    new Expander(oversized ? new Splitter(current, shapes).run() : current, shapes);
            current = expander.run();
            oversized = expander.madeOversizedValues();
        } while (oversized);
        return Outcome.of(Cleanup.run(current));
    }

    private static Outcome<Function> refuse(Value value) {
        Op<Value> op = value.op();
        Type type = op.hasSideEffect() ? op.operands().get(1).type() : value.type();
        String message =
                "the target has no such %s of %s; choose a newer target"
                        .formatted(op.getClass().getSimpleName().toLowerCase(Locale.ROOT), type);
        return new Refusal(Refusal.Kind.OPERATION, value.line(), message).outcome();
    }
}
