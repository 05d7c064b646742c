package dev.lanewise.transforms.function;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Copies a loop that contains one other into a function of its own, of the shape that the agent's
 * loops have: every way out hands back the state at the outer header, through a buffer.
 *
 * <p>Its parameters are the source's, then the {@link #inputs}, the state, and the buffer.
 */
final class OutlinedNest extends Rewriter {
    private final Loop outer;
    private final List<Value> inputs = new ArrayList<>();
    private final Block handBack;

    OutlinedNest(Function function, Loop outer) {
        super(function, new Function(function.name(), Scalar.VOID));
        this.outer = outer;
        function.parameters()
                .forEach(
                        it ->
                                out.function()
                                        .addParameter(it.type(), function.pointee(it))
                                        .named(it.name()));
        handBack = out.function().addBlock("exit");
    }

    /** Whether the loop has the shape for this. Its function is in {@link LoopForm}. */
    static boolean suits(Loop outer, LoopForest forest) {
        List<Loop> inner = forest.loops().stream().filter(it -> outer.equals(it.parent())).toList();
        return inner.size() == 1
                && inner.getFirst().isInnermost()
                && Stream.of(outer, inner.getFirst())
                        .allMatch(
                                it ->
                                        it.latches().size() == 1
                                                && it.latches().getFirst().terminator()
                                                        instanceof Terminator.Jump)
                && !outer.exits().isEmpty()
                && outer.header().phis().stream().noneMatch(phi -> phi.type() == Scalar.I1)
                && outer.blocks().stream().noneMatch(OutlinedNest::hasCallOrVectors);
    }

    private static boolean hasCallOrVectors(Block block) {
        return block.hasVectors()
                || block.body().stream().anyMatch(it -> it.op() instanceof Op.Call<Value>);
    }

    /** The values of the source that the copy takes as parameters. */
    List<Value> inputs() {
        return inputs;
    }

    /** Where a part of the state lies in the buffer. */
    static Value slot(Emitter<Value> out, Value buffer, int index) {
        return out.offset(buffer, out.i64(index), Long.BYTES);
    }

    @Override
    protected void rewriteBlock(Block block) {
        if (outer.contains(block)) {
            super.rewriteBlock(block);
            return;
        }
        copyInvariants();
        List<Value> phis = outer.header().phis();
        out.jump(
                copyOf(outer.header()),
                phis.stream().map(this::newParameter).toArray(Value[]::new));
        Value buffer = out.function().addParameter(Scalar.PTR).named("state");
        out.moveTo(handBack);
        for (int i = 0; i < phis.size(); i++) {
            out.store(slot(out, buffer, i), copyOf(phis.get(i)));
        }
        out.ret(null);
    }

    /** Pure code ahead of the loop is copied too, so that the analyses can see through it. */
    private void copyInvariants() {
        List<Value> used = new ArrayList<>();
        for (Block block : outer.blocks()) {
            block.body().forEach(value -> used.addAll(value.operands()));
            used.addAll(block.terminator().operands());
        }
        used.removeIf(outer::defines);
        for (Value value :
                Graphs.postorder(
                        used, it -> it.op().isSpeculatable() ? it.operands() : List.of())) {
            if (value.op() instanceof Op.ElementWise<Value> op && op.isSpeculatable()) {
                define(value, out.emit(op.map(this::copyOf)).named(value.name()));
            } else if (value.block() != null) {
                inputs.add(value);
                define(value, newParameter(value));
            }
        }
    }

    private Value newParameter(Value like) {
        return out.function().addParameter(like.type()).named(like.name());
    }

    @Override
    protected void rewriteTerminator(Block block) {
        if (block.terminator() instanceof Terminator.Branch(var test, var ifTrue, var ifFalse)) {
            out.branch(copyOf(test), route(ifTrue), route(ifFalse));
        } else {
            super.rewriteTerminator(block);
        }
    }

    private Edge route(Edge edge) {
        return outer.contains(edge.target()) ? copyOf(edge) : Edge.to(handBack);
    }
}
