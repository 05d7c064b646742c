package dev.lanewise.core.opt;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One sweep that folds constants and branches, removes redundant phis, shares common subexpressions
 * and hoists invariants out of loops; then dead code goes. Like {@link Folder}, it keeps legal code
 * legal. Loads are never moved or merged.
 */
public final class Cleanup {
    private Cleanup() {}

    public static Function run(Function function) {
        return DeadCode.remove(new Sweep(function).run());
    }

    private static final class Sweep extends Rewriter {
        private final LoopForest loops;
        private final Map<Value, Value> redundantPhis = new IdMap<>();
        private final Map<Block, Block> originals = new IdMap<>(source.blocks().size());

        /** For each operation, the latest value that computes it. */
        private final Map<Op<Value>, Value> available = HashMap.newHashMap(source.valueCount());

        /** For such a value, the one that was the latest before it. */
        private final Map<Value, Value> earlier = new IdMap<>();

        private final Folder<Value> folder = new Folder<>(this::place);
        private Block current;

        Sweep(Function function) {
            super(function);
            loops = new LoopForest(function);
            current = function.entry();
            findRedundantPhis();
        }

        private void findRedundantPhis() {
            int known;
            do {
                known = redundantPhis.size();
                for (Block block : loops.dominators().order()) {
                    for (Value phi : block.phis()) {
                        Value only = keepsPhi(phi) ? onlyArgument(block, phi) : null;
                        if (only != null) {
                            redundantPhis.put(phi, only);
                        }
                    }
                }
            } while (redundantPhis.size() > known);
        }

        private @Nullable Value onlyArgument(Block block, Value phi) {
            Value only = null;
            for (Block from : block.predecessors()) {
                Value argument =
                        loops.dominators().isReachable(from) ? resolve(from.argumentFor(phi)) : phi;
                if (!argument.equals(phi)) {
                    if (only != null && !only.equals(argument)) {
                        return null;
                    }
                    only = argument;
                }
            }
            return only;
        }

        private Value resolve(Value value) {
            for (Value next = value; next != null; next = redundantPhis.get(next)) {
                value = next;
            }
            return value;
        }

        @Override
        protected boolean keepsPhi(Value phi) {
            return !redundantPhis.containsKey(phi);
        }

        @Override
        protected void rewriteBlock(Block block) {
            current = block;
            originals.put(out.block(), block);
            for (Value phi : block.phis()) {
                if (!keepsPhi(phi)) {
                    define(phi, copyOf(resolve(phi)));
                }
            }
            super.rewriteBlock(block);
        }

        @Override
        protected Value rewrite(Value value) {
            return folder.emit(onCopies(value));
        }

        @Override
        protected void rewriteTerminator(Block block) {
            if (block.terminator() instanceof Terminator.Branch(var test, var ifTrue, var ifFalse)
                    && copyOf(test).isConstant()) {
                out.terminate(new Terminator.Jump(copyOf(copyOf(test).is(0) ? ifFalse : ifTrue)));
            } else {
                super.rewriteTerminator(block);
            }
        }

        private Value place(Op<Value> op) {
            if (op instanceof Op.Leaf<Value> || op instanceof Op.Effect<Value>) {
                return out.emit(op);
            }
            Value latest = available.get(op);
            for (Value twin = latest; twin != null; twin = earlier.get(twin)) {
                Block home = originals.get(twin.block());
                if (home != null
                        && (home.equals(current) || loops.dominators().dominates(home, current))) {
                    return twin;
                }
            }
            Block resume = out.block();
            Value value = out.moveTo(copyOf(op.isSpeculatable() ? hoisted(op) : current)).emit(op);
            out.moveTo(resume);
            available.put(op, value);
            if (latest != null) {
                earlier.put(value, latest);
            }
            return value;
        }

        /** The block ahead of the outermost loop in which the operation is invariant. */
        private Block hoisted(Op<Value> op) {
            Block home = current;
            for (Loop loop = loops.loopOf(home); loop != null; loop = loops.loopOf(home)) {
                for (Value operand : op.operands()) {
                    if (loop.contains(originals.get(operand.block()))) {
                        return home;
                    }
                }
                Block ahead = loops.dominators().immediateDominator(loop.header());
                Loop around = loops.loopOf(ahead);
                if (around != null && !around.contains(home)) {
                    return home; // The block ahead belongs to an earlier loop.
                }
                home = ahead;
            }
            return home;
        }
    }
}
