package dev.lanewise.api.handle;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Fault;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Cleanup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a confined function return after a bounded amount of work, so that the JVM can reach a
 * safepoint, and carry on from there when it is called again. Its last parameter is a {@link
 * CallState}, which also receives its faults.
 *
 * <pre>
 * entry:  if (state names a loop) { load what is alive there; goto header }
 * header: if (fuel &lt;= 0) { store what is alive; return }  fuel -= weight; ...
 * </pre>
 *
 * The fuel is one more counter to the vectorizer. The way back into an inner loop leads through the
 * headers of the loops around it, so that control flow stays reducible. Every join gets a phi for
 * each live value, and {@link Cleanup} removes those that are not needed.
 */
final class Suspension extends Rewriter {
    /** The operations of one step, before any are vectorized. */
    private static final int FUEL = 1 << 21;

    /** The weight of the only other call that there can be, which stands for a nest's kernel. */
    private static final int NEST_KERNEL = FUEL / 4;

    /**
     * What an edge brings to a block.
     *
     * @param live in the order of {@link LiveValues#onEntryTo}
     * @param destination the number of the loop to go back into, or 0
     */
    private record Arrival(List<Value> live, Value fuel, Value destination) {
        List<Value> all() {
            return Stream.concat(live.stream(), Stream.of(fuel, destination)).toList();
        }

        static Arrival of(List<Value> all) {
            int live = all.size() - 2;
            return new Arrival(List.copyOf(all.subList(0, live)), all.get(live), all.getLast());
        }
    }

    private final LoopForest forest;
    private final LiveValues liveValues;

    /** Numbered from 1, each loop directly before those within it. */
    private final Map<Loop, Integer> numbers = new LinkedHashMap<>();

    private final Map<Loop, Block> preheaders = new HashMap<>();
    private final Map<Block, Arrival> arrivals = new HashMap<>();
    private final Value state;
    private final Value zero;
    private Value fuel;

    Suspension(Function function) {
        super(function, function.withSameParameters(widened(function.returnType())));
        forest = new LoopForest(function);
        liveValues = new LiveValues(forest);
        state = out.function().addParameter(Scalar.PTR).named("state");
        zero = out.constant(Scalar.I32, 0);
        fuel = out.constant(Scalar.I32, FUEL);
        for (Loop loop : Graphs.postorder(within(null), this::within).reversed()) {
            numbers.put(loop, numbers.size() + 1);
        }
    }

    /** The C convention leaves the upper bits of a narrow result open. */
    private static Type widened(Type result) {
        return result.element().isInteger() && result.laneBits() < Integer.SIZE
                ? Scalar.I32
                : result;
    }

    /** The number of words in a call's state. */
    int stateWords() {
        return CallState.wordsFor(
                forest.loops().stream()
                        .mapToInt(it -> liveValues.onEntryTo(it.header()).size())
                        .max()
                        .orElse(0));
    }

    private List<Loop> within(@Nullable Loop parent) {
        return forest.loops().stream().filter(it -> Objects.equals(it.parent(), parent)).toList();
    }

    private int numberOf(Loop loop) {
        return Objects.requireNonNull(numbers.get(loop));
    }

    @Override
    protected boolean keepsPhi(Value phi) {
        return false;
    }

    @Override
    protected void rewriteBlock(Block block) {
        if (block.equals(source.entry())) {
            goBackIn(null, out.resize(load(Scalar.I64, CallState.STATUS), Scalar.I32, true));
        } else {
            Arrival arrival = Objects.requireNonNull(arrivals.get(block));
            List<Value> live = liveValues.onEntryTo(block);
            for (int i = 0; i < live.size(); i++) {
                define(live.get(i), arrival.live().get(i));
            }
            fuel = arrival.fuel();
            if (loopAt(block) instanceof Loop loop) {
                goBackIn(loop, arrival.destination());
                spendFuel(loop, arrival.live());
            }
        }
        super.rewriteBlock(block);
    }

    private @Nullable Loop loopAt(Block header) {
        return forest.loopOf(header) instanceof Loop loop && loop.header().equals(header)
                ? loop
                : null;
    }

    /**
     * Enters the loop within the parent that is, or holds, the destination. One that only holds it
     * loads another loop's values, which nothing uses.
     */
    private void goBackIn(@Nullable Loop parent, Value destination) {
        List<Loop> highestFirst =
                within(parent).stream()
                        .sorted(Comparator.comparingInt(this::numberOf).reversed())
                        .toList();
        for (Loop loop : highestFirst) {
            Block onward = divert(out.compare(Relation.SGE, destination, numberOf(loop)), "resume");
            List<Value> live = new ArrayList<>();
            for (Value value : liveValues.onEntryTo(loop.header())) {
                live.add(load(value.type(), CallState.FIRST_VALUE + live.size()));
            }
            out.terminate(new Terminator.Jump(enter(loop, new Arrival(live, fuel, destination))));
            out.moveTo(onward);
        }
    }

    private void spendFuel(Loop loop, List<Value> live) {
        Block onward = divert(out.compare(Relation.SLE, fuel, 0), "suspend");
        stop(numberOf(loop), live);
        int operations =
                loop.blocks().stream()
                        .filter(block -> loop.equals(forest.loopOf(block)))
                        .mapToInt(block -> block.body().size() + 1)
                        .sum();
        // A power of two, so that counting the iterations takes no division.
        fuel = out.moveTo(onward).binary(BinaryOp.SUB, fuel, Integer.highestOneBit(operations));
    }

    /** Continues where a condition holds, and returns the block for where it does not. */
    private Block divert(Value condition, String name) {
        Block taken = out.function().addBlock(name);
        Block onward = out.function().addBlock("onward");
        out.branch(condition, Edge.to(taken), Edge.to(onward));
        out.moveTo(taken);
        return onward;
    }

    private void stop(int status, List<Value> saved) {
        store(out.i64(status), CallState.STATUS);
        for (int i = 0; i < saved.size(); i++) {
            store(saved.get(i), CallState.FIRST_VALUE + i);
        }
        Type result = out.function().returnType();
        out.ret(result == Scalar.VOID ? null : out.constant(result, 0));
    }

    private Value load(Type type, int word) {
        Value address = out.offset(state, out.i64(word), Long.BYTES);
        return type == Scalar.I1
                ? out.compare(Relation.NE, out.load(Scalar.I32, address), 0)
                : out.load(type, address);
    }

    private void store(Value value, int word) {
        out.store(
                out.offset(state, out.i64(word), Long.BYTES),
                value.type() == Scalar.I1 ? out.resize(value, Scalar.I32, false) : value);
    }

    @Override
    protected @Nullable Value rewrite(Value value) {
        if (Fault.isRaisedBy(value)) {
            stop(
                    CallState.FAILED,
                    value.operands().stream()
                            .map(it -> out.resize(copyOf(it), Scalar.I64, true))
                            .toList());
            return null;
        } else if (value.op() instanceof Op.Call<Value>) {
            fuel = out.binary(BinaryOp.SUB, fuel, NEST_KERNEL);
        }
        Block current = out.block();
        out.moveTo(liveValues.isRecomputed(value) ? out.function().entry() : current);
        Value copy = super.rewrite(value);
        out.moveTo(current);
        return copy;
    }

    @Override
    protected void rewriteTerminator(Block block) {
        switch (block.terminator()) {
            case Terminator.Jump(var edge) ->
                    out.terminate(new Terminator.Jump(follow(block, edge)));
            case Terminator.Branch(var test, var ifTrue, var ifFalse) ->
                    out.branch(copyOf(test), follow(block, ifTrue), follow(block, ifFalse));
            case Terminator.Return(var result) -> {
                store(out.i64(CallState.DONE), CallState.STATUS);
                Scalar type = out.function().returnType().element();
                out.ret(result == null ? null : out.resize(copyOf(result), type, false));
            }
            case Terminator.Unreachable _ -> {} // Its fault has ended the block.
        }
    }

    private Edge follow(Block from, Edge edge) {
        Block target = edge.target();
        Stream<Value> others = liveValues.onEntryTo(target).stream().skip(target.phis().size());
        List<Value> live =
                Stream.concat(edge.arguments().stream(), others).map(this::copyOf).toList();
        Arrival arrival = new Arrival(live, fuel, zero);
        if (loopAt(target) instanceof Loop loop && !loop.contains(from)) {
            return enter(loop, arrival);
        } else if (target.predecessors().size() == 1) {
            arrivals.put(target, arrival);
            return Edge.to(copyOf(target));
        }
        return join(target, arrival);
    }

    /** The ways into a loop meet ahead of it, so that what the loop leaves alone is invariant. */
    private Edge enter(Loop loop, Arrival arrival) {
        Block preheader =
                preheaders.computeIfAbsent(
                        loop,
                        _ -> {
                            Block current = out.block();
                            Block merge = out.function().addBlock("preheader");
                            Edge onward = join(loop.header(), phis(merge, loop.header(), arrival));
                            out.moveTo(merge).terminate(new Terminator.Jump(onward));
                            out.moveTo(current);
                            return merge;
                        });
        return new Edge(preheader, arrival.all());
    }

    private Edge join(Block target, Arrival arrival) {
        arrivals.computeIfAbsent(target, _ -> phis(copyOf(target), target, arrival));
        return new Edge(copyOf(target), arrival.all());
    }

    /** Remarks take a loop's line from its first phi, and name its values as the source does. */
    private Arrival phis(Block home, Block original, Arrival like) {
        Stream.concat(original.phis().stream(), original.body().stream())
                .findFirst()
                .ifPresent(first -> out.atLine(first.line()));
        like.all().forEach(value -> out.addPhi(home, value.type()));
        List<Value> live = liveValues.onEntryTo(original);
        for (int i = 0; i < live.size(); i++) {
            home.phis().get(i).named(live.get(i).name());
        }
        return Arrival.of(home.phis());
    }
}
