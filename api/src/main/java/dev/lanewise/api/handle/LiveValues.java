package dev.lanewise.api.handle;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The values that a function needs on entry to each block. One that follows from the parameters
 * alone, and would be alive at a loop's header, is not among them: it is computed afresh instead.
 */
final class LiveValues {
    private final Map<Block, Set<Value>> liveIn = new HashMap<>();
    private final Set<Value> recomputed = new HashSet<>();

    LiveValues(LoopForest forest) {
        List<Block> order = forest.dominators().order();
        order.forEach(block -> liveIn.put(block, new LinkedHashSet<>()));
        Set<Value> fixed = new HashSet<>();
        for (Block block : order) {
            block.terminator().operands().forEach(operand -> reach(operand, block));
            for (Value value : block.body()) {
                value.operands().forEach(operand -> reach(operand, block));
                if (value.op().isSpeculatable()
                        && value.operands().stream()
                                .allMatch(it -> it.block() == null || fixed.contains(it))) {
                    fixed.add(value);
                }
            }
        }
        List<Value> atHeaders =
                forest.loops().stream()
                        .flatMap(loop -> at(loop.header()).stream())
                        .filter(fixed::contains)
                        .toList();
        recomputed.addAll(Graphs.postorder(atHeaders, Value::operands));
    }

    /** Walks back from a use to the definition. */
    private void reach(Value value, Block use) {
        Deque<Block> pending = new ArrayDeque<>(List.of(use));
        while (value.block() != null && !pending.isEmpty()) {
            Block block = pending.pop();
            if (!block.equals(value.block()) && at(block).add(value)) {
                pending.addAll(block.predecessors());
            }
        }
    }

    private Set<Value> at(Block block) {
        return Objects.requireNonNull(liveIn.get(block));
    }

    /** A block's phis, and then the values from earlier blocks that it or a later one uses. */
    List<Value> onEntryTo(Block block) {
        return Stream.concat(
                        block.phis().stream(), at(block).stream().filter(it -> !isRecomputed(it)))
                .toList();
    }

    boolean isRecomputed(Value value) {
        return recomputed.contains(value);
    }
}
