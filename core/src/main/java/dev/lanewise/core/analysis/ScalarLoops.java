package dev.lanewise.core.analysis;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Value;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The loops of a function, as scalar evolution sees them. It looks into those with one entry and
 * one latch. It leaves vector loops alone, since their plans chose their counters for the target.
 */
public final class ScalarLoops implements LoopStructure<Value> {
    private final Function function;
    private final LoopForest forest;
    private final Set<Loop> vectorLoops = new HashSet<>();

    public ScalarLoops(Function function) {
        this.function = function;
        forest = new LoopForest(function);
        for (Block block : function.blocks()) {
            if (forest.loopOf(block) instanceof Loop loop
                    && loop.isInnermost()
                    && block.hasVectors()) {
                vectorLoops.add(loop);
            }
        }
    }

    @Override
    public KnownBits knownBitsOf(Value value) {
        return function.isArrayLength(value)
                ? KnownBits.between(value.type().element(), 0, value.type().element().signedMax())
                : KnownBits.unknown(value.type().element());
    }

    public LoopForest forest() {
        return forest;
    }

    @Override
    public @Nullable Loop loopOf(Value value) {
        return forest.loopOf(value.block());
    }

    @Override
    public @Nullable Carry<Value> carryOf(Value value) {
        Loop loop = loopOf(value);
        if (loop == null
                || !(value.op() instanceof Op.Phi<Value>)
                || !loop.header().equals(value.block())
                || loop.header().predecessors().size() != 2
                || vectorLoops.contains(loop)) {
            return null;
        }
        return new Carry<>(
                loop.entries().getFirst().argumentFor(value),
                loop.latches().getFirst().argumentFor(value));
    }
}
