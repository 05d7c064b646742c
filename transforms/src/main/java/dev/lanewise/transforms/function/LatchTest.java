package dev.lanewise.transforms.function;

import static java.util.Objects.requireNonNull;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The test at the bottom of a loop, restated over the state that the next iteration starts with.
 *
 * <pre>
 * do { ...; s += a[i]; i++; } while (i != n); use(s)   =>   at the header: if (i == n) use(s)
 * </pre>
 *
 * A plan runs only iterations that take no exit. With the test at the top, the last iteration is
 * one of those, so vector code can finish the loop and skip the scalar one.
 */
final class LatchTest {
    private final Loop loop;
    private final Terminator.Branch branch;
    private final Edge exit;

    /** For each value that the latch passes on, the index of a phi that takes it. */
    private final Map<Value, Integer> passed = new HashMap<>();

    private LatchTest(Loop loop, Edge exit) {
        this.loop = loop;
        this.exit = exit;
        branch = (Terminator.Branch) loop.latches().getFirst().terminator();
        List<Value> arguments = back().arguments();
        for (int i = 0; i < arguments.size(); i++) {
            passed.putIfAbsent(arguments.get(i), i);
        }
    }

    /** Null unless the test and the loop's results follow from that state. See {@link LoopForm}. */
    static @Nullable LatchTest of(Loop loop) {
        Edge exit = LoopForm.soleExit(loop);
        if (exit == null) {
            return null;
        }
        LatchTest test = new LatchTest(loop, exit);
        List<Value> needed = new ArrayList<>(exit.arguments());
        needed.add(test.branch.condition());
        return Graphs.postorder(needed, test::inputs).stream().allMatch(test::isKnown)
                ? test
                : null;
    }

    Edge back() {
        return branch.ifTrue().equals(exit) ? branch.ifFalse() : branch.ifTrue();
    }

    Block exitBlock() {
        return exit.target();
    }

    /** Whether the loop is over, and what it passes to its exit if so. */
    record Verdict(Value isOver, List<Value> results) {}

    /**
     * Emits the test.
     *
     * @param state a value for each phi of the header
     * @param outside gives the stand-in for a value from outside the loop
     */
    Verdict emit(List<Value> state, UnaryOperator<Value> outside, Emitter<Value> out) {
        Map<Value, Value> copies = new HashMap<>();
        UnaryOperator<Value> known = value -> requireNonNull(copies.get(value));
        UnaryOperator<Value> restate =
                root ->
                        Graphs.evaluate(
                                root,
                                copies,
                                this::inputs,
                                value -> {
                                    if (!loop.defines(value)) {
                                        return outside.apply(value);
                                    } else if (passed.get(value) instanceof Integer index) {
                                        return state.get(index);
                                    } else if (value.op() instanceof Op.Phi(_, int index)) {
                                        return stepBack(value, state.get(index), out);
                                    }
                                    return out.emit(value.op().map(known).withoutPromises());
                                });
        Value test = restate.apply(branch.condition());
        return new Verdict(
                branch.ifTrue().equals(exit) ? test : out.not(test),
                exit.arguments().stream().map(restate).toList());
    }

    private List<Value> inputs(Value value) {
        return loop.defines(value) && !passed.containsKey(value)
                ? value.op().operands()
                : List.of();
    }

    private boolean isKnown(Value value) {
        if (!loop.defines(value) || passed.containsKey(value)) {
            return true;
        } else if (value.op() instanceof Op.Phi<Value>) {
            return loop.header().equals(value.block()) && stepOf(value) != null;
        }
        return value.op().isSpeculatable();
    }

    private Value stepBack(Value phi, Value next, Emitter<Value> out) {
        long step = requireNonNull(stepOf(phi));
        return phi.type() == Scalar.PTR
                ? out.offset(next, out.i64(-step), 1)
                : out.binary(BinaryOp.ADD, next, -step);
    }

    /** The constant that each iteration adds to a phi of the header, if it adds one. */
    private @Nullable Long stepOf(Value phi) {
        return switch (loop.latches().getFirst().argumentFor(phi).op()) {
            case Op.Binary(var op, var a, var b, _)
                    when op == BinaryOp.ADD && a.equals(phi) && b.isConstant() ->
                    b.constant().orElseThrow();
            case Op.Offset(var a, var b, int scale, _) when a.equals(phi) && b.isConstant() ->
                    b.constant().orElseThrow() * scale;
            default -> null;
        };
    }
}
