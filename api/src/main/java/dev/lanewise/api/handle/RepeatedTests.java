package dev.lanewise.api.handle;

import dev.lanewise.core.analysis.Dominators;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Removes each branch whose condition has held at an earlier branch on every path to it. */
final class RepeatedTests extends Rewriter {
    private final Dominators<Block> dominators;

    /** For each condition, the blocks that are entered only if it holds. */
    private final Map<Value, List<Block>> passed = new HashMap<>();

    RepeatedTests(Function function) {
        super(function);
        dominators = Dominators.of(function);
    }

    @Override
    protected void rewriteTerminator(Block block) {
        if (block.terminator() instanceof Terminator.Branch(var test, var ifTrue, _)) {
            List<Block> earlier = passed.computeIfAbsent(test, _ -> new ArrayList<>());
            if (earlier.stream().anyMatch(it -> dominators.dominates(it, block))) {
                out.terminate(new Terminator.Jump(copyOf(ifTrue)));
                return;
            } else if (ifTrue.target().predecessors().size() == 1) {
                earlier.add(ifTrue.target());
            }
        }
        super.rewriteTerminator(block);
    }
}
