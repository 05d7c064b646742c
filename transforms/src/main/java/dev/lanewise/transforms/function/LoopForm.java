package dev.lanewise.transforms.function;

import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each innermost loop one entry, which does nothing but jump, and one latch. If the latch is
 * the loop's only way out, the loop's values leave through phis of a block of their own, so that
 * vector code can supply them in the loop's place.
 */
final class LoopForm extends Rewriter {
    private final LoopForest loops;
    private final Map<Loop, Block> entries = new HashMap<>();
    private final Map<Loop, Block> latches = new HashMap<>();
    private final Map<Loop, Set<Value>> escaping = new HashMap<>();

    LoopForm(Function function) {
        super(function);
        loops = new LoopForest(function);
        for (Block block : function.blocks()) {
            block.body().forEach(value -> noteUses(value.op().operands(), block));
            for (Edge edge : block.terminator().edges()) {
                noteUses(edge.arguments(), edge.target());
            }
            noteUses(block.terminator().operands(), block);
        }
    }

    private void noteUses(List<Value> operands, Block at) {
        for (Value operand : operands) {
            if (loops.loopOf(operand.block()) instanceof Loop loop && !loop.contains(at)) {
                escaping.computeIfAbsent(loop, _ -> new LinkedHashSet<>()).add(operand);
            }
        }
    }

    /** The edge by which a loop's one latch leaves it, if there is no other way out. */
    static @Nullable Edge soleExit(Loop loop) {
        List<Edge> exits = loop.exits();
        List<Block> latches = loop.latches();
        return exits.size() == 1
                        && latches.size() == 1
                        && latches.getFirst().terminator().edges().contains(exits.getFirst())
                ? exits.getFirst()
                : null;
    }

    @Override
    protected void rewriteTerminator(Block block) {
        Loop loop = loops.loopOf(block);
        switch (block.terminator()) {
            case Terminator.Jump(var edge) ->
                    out.terminate(new Terminator.Jump(route(block, edge)));
            case Terminator.Branch(var test, var ifTrue, var ifFalse) -> {
                boolean isLatch =
                        loop != null
                                && loop.isInnermost()
                                && block.successors().contains(loop.header());
                Edge exit = loop != null && isLatch ? soleExit(loop) : null;
                if (loop == null || exit == null) {
                    out.branch(copyOf(test), route(block, ifTrue), route(block, ifFalse));
                    return;
                }
                Set<Value> results = escaping.getOrDefault(loop, Set.of());
                Edge closed =
                        new Edge(
                                out.function().addBlock("exit"),
                                results.stream().map(this::copyOf).toList());
                out.branch(
                        copyOf(test),
                        exit.equals(ifTrue) ? closed : route(block, ifTrue),
                        exit.equals(ifFalse) ? closed : route(block, ifFalse));
                for (Value result : results) {
                    define(result, out.addPhi(closed.target(), result.type()).named(result.name()));
                }
                out.moveTo(closed.target()).terminate(new Terminator.Jump(route(block, exit)));
            }
            default -> super.rewriteTerminator(block);
        }
    }

    private Edge route(Block from, Edge edge) {
        Edge copy = copyOf(edge);
        if (!(loops.loopOf(edge.target()) instanceof Loop loop)
                || !loop.isInnermost()
                || !loop.header().equals(edge.target())) {
            return copy;
        }
        if (loop.contains(from)) {
            return loop.latches().size() == 1 ? copy : merged(latches, loop, "latch", copy);
        } else if (loop.entries().size() > 1) {
            return merged(entries, loop, "preheader", copy);
        }
        return Edge.to(jumpTo(copy, out.function().addBlock("preheader")));
    }

    private Edge merged(Map<Loop, Block> merges, Loop loop, String name, Edge edge) {
        Block merge = merges.get(loop);
        if (merge == null) {
            merge = out.function().addBlock(name);
            List<Value> phis = new ArrayList<>();
            for (Value argument : edge.arguments()) {
                phis.add(out.addPhi(merge, argument.type()));
            }
            merges.put(loop, jumpTo(new Edge(edge.target(), phis), merge));
        }
        return new Edge(merge, edge.arguments());
    }

    private Block jumpTo(Edge edge, Block from) {
        Block resume = out.block();
        out.moveTo(from).terminate(new Terminator.Jump(edge));
        out.moveTo(resume);
        return from;
    }
}
