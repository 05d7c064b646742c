package dev.lanewise.transforms.function;

import static java.util.Objects.requireNonNull;

import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;
import java.util.HashMap;
import java.util.Map;

/**
 * A copy of a function in which each {@link LatchTest} stands at the top of its loop. It is only
 * planned, never run: a loop whose test holds at once runs one iteration in the original and none
 * here. But every iteration that it does run, the original runs too, and a plan needs no more.
 */
final class TopTestedView extends Rewriter {
    private final Map<Block, LatchTest> tests;
    private final Map<Block, Edge> backEdges = new HashMap<>();
    private final Map<Value, Value> originals = new HashMap<>();
    private final LoopForest loops;

    /** The tests are keyed by their loops' headers. */
    TopTestedView(Function function, Map<Block, LatchTest> tests) {
        super(function);
        this.tests = tests;
        loops = new LoopForest(run());
        function.parameters().forEach(this::remember);
        function.addresses().forEach(this::remember);
        for (Block block : function.blocks()) {
            block.phis().forEach(this::remember);
            block.body().forEach(this::remember);
        }
    }

    private void remember(Value original) {
        originals.put(copyOf(original), original);
    }

    Function function() {
        return out.function();
    }

    Loop viewOf(Loop loop) {
        return requireNonNull(loops.loopOf(copyOf(loop.header())));
    }

    /** The value that one outside the view's loops was copied from. */
    Value originalOf(Value value) {
        return requireNonNull(originals.get(value));
    }

    @Override
    protected void rewriteBlock(Block block) {
        LatchTest test = tests.get(block);
        if (test != null) {
            LatchTest.Verdict verdict = test.emit(out.block().phis(), this::copyOf, out);
            Block body = out.function().addBlock(block.name());
            out.branch(
                    verdict.isOver(),
                    new Edge(copyOf(test.exitBlock()), verdict.results()),
                    Edge.to(body));
            out.moveTo(body);
            backEdges.put(test.exitBlock().predecessors().getFirst(), test.back());
        }
        super.rewriteBlock(block);
    }

    @Override
    protected void rewriteTerminator(Block block) {
        Edge back = backEdges.get(block);
        if (back == null) {
            super.rewriteTerminator(block);
        } else {
            out.terminate(new Terminator.Jump(copyOf(back)));
        }
    }
}
