package dev.lanewise.transforms;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Folder;
import dev.lanewise.transforms.pass.Draft;
import dev.lanewise.vplan.PlanValue;
import dev.lanewise.vplan.Recipe;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Builds the test that a call site makes ahead of a call: the loop is long enough, and no guard
 * that needs only integers fails. It saves calls; the kernel still checks everything itself.
 */
final class Gate {
    private final Emitter<Value> out;
    private final Map<PlanValue, Value> values = new IdMap<>();

    private Gate(IrBuilder builder) {
        out = new Folder<>(builder);
    }

    static Function of(Function scalar, Draft prepared, long fewestTrips) {
        IrBuilder builder = new IrBuilder(scalar.withSameParameters(Scalar.I1));
        Gate gate = new Gate(builder);
        Value passes = gate.out.constant(Scalar.I1, -1);
        if (needsOnlyIntegers(prepared.lastIteration())) {
            passes =
                    gate.out.compare(
                            Relation.SGE, gate.copyOf(prepared.lastIteration()), fewestTrips - 1);
        }
        for (PlanValue value : prepared.plan().entry().values()) {
            if (value.recipe() instanceof Recipe.Guard(var condition)
                    && needsOnlyIntegers(condition)) {
                passes = gate.out.binary(BinaryOp.AND, passes, gate.copyOf(condition));
            }
        }
        builder.ret(passes);
        return builder.function();
    }

    private static boolean needsOnlyIntegers(PlanValue root) {
        return Graphs.postorder(List.of(root), PlanValue::operands).stream()
                .allMatch(value -> value.type().element().isInteger());
    }

    private Value copyOf(PlanValue root) {
        return Graphs.evaluate(root, values, PlanValue::operands, this::emit);
    }

    private Value emit(PlanValue value) {
        Op<Value> op =
                value.recipe() instanceof Recipe.LiveIn(_, var parameter)
                        ? parameter.op()
                        : Objects.requireNonNull(value.op()).map(this::copyOf);
        return out.emit(op);
    }
}
