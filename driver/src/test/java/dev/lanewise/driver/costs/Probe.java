package dev.lanewise.driver.costs;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.TypeRules;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.core.target.TargetTransformInfo;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A loop of nothing but copies of one operation. Their operands and results are phis, which cost
 * nothing and which no pass can hoist, merge or drop.
 */
final class Probe implements Emitter<Value> {
    private static final int COPIES = 8;

    interface Operation {
        Op<Value> on(Probe probe);
    }

    private final TargetTransformInfo target;
    private final IrBuilder out = new IrBuilder(new Function("probe", Scalar.VOID));
    private final Value memory = out.function().addParameter(Scalar.PTR);
    private final Block loop = out.function().addBlock("loop");
    private final Block exit = out.function().addBlock("exit");
    private final List<Value> starts = new ArrayList<>();
    private final Map<Value, Value> nextOfPhi = new LinkedHashMap<>();
    private boolean isPossible = true;
    private boolean isChained;

    private Probe(TargetTransformInfo target) {
        this.target = target;
        out.moveTo(loop);
    }

    /** Empty if the operation is ill-typed or the target lacks it. */
    static Optional<String> price(TargetTransformInfo target, Operation operation) {
        Probe probe = new Probe(target);
        for (int i = 0; i < COPIES && probe.isPossible; i++) {
            probe.add(operation);
        }
        if (!probe.isPossible) {
            return Optional.empty();
        }
        Estimate.LoopCost cost = target.estimate(probe.finish()).loops().getFirst();
        var format = new DecimalFormat("0.##", DecimalFormatSymbols.getInstance(Locale.ROOT));
        return Optional.of(
                format.format(cost.throughput().count() / COPIES)
                        + (probe.isChained
                                ? "/" + format.format(cost.carriedLatency().count())
                                : ""));
    }

    @Override
    public Value emit(Op<Value> op) {
        isPossible = isPossible && TypeRules.problem(op).isEmpty() && target.supports(op);
        return out.emit(op);
    }

    /** An operand that trades places with another phi in each iteration. */
    Value varying(Type type) {
        Value first = phi(type);
        Value second = phi(type);
        nextOfPhi.put(first, second);
        nextOfPhi.put(second, first);
        return first;
    }

    private void add(Operation operation) {
        int firstOperand = loop.phis().size();
        Value result = emit(operation.on(this));
        if (isPossible && result.type() != Scalar.VOID) {
            Value operand = loop.phis().get(firstOperand);
            isChained = operand.type().equals(result.type());
            nextOfPhi.put(isChained ? operand : phi(result.type()), result);
        }
    }

    private Value phi(Type type) {
        out.moveTo(out.function().entry());
        Value address = out.offset(memory, out.i64(starts.size()), Long.BYTES);
        starts.add(
                type instanceof Type.Mask mask
                        ? out.compare(Relation.SLT, out.load(numbersFor(mask), address), 0)
                        : out.load(type, address));
        return out.moveTo(loop).addPhi(loop, type);
    }

    private Function finish() {
        Value counter = phi(Scalar.I64);
        Value next = out.add(counter, out.i64(-1));
        nextOfPhi.put(counter, next);
        List<Value> carried = loop.phis().stream().map(nextOfPhi::get).toList();
        out.branch(out.compare(Relation.NE, next, 0), new Edge(loop, carried), Edge.to(exit));
        out.moveTo(out.function().entry()).terminate(new Terminator.Jump(new Edge(loop, starts)));
        out.moveTo(exit);
        loop.phis().forEach(phi -> out.store(memory, storable(phi)));
        out.ret(null);
        return out.function();
    }

    private Value storable(Value value) {
        Type numbers = value.type() instanceof Type.Mask mask ? numbersFor(mask) : Scalar.I32;
        return value.type().element() == Scalar.I1
                ? out.select(value, out.constant(numbers, 1), out.constant(numbers, 0))
                : value;
    }

    private static Type numbersFor(Type.Mask mask) {
        return mask.withElement(Scalar.integer(mask.laneBits()));
    }
}
