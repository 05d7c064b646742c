package dev.lanewise.core.opt;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Removes the values, phis included, on which no effect, branch or result depends. */
public final class DeadCode extends Rewriter {
    private final boolean[] live;
    private final Deque<Value> pending = new ArrayDeque<>();

    private DeadCode(Function function) {
        super(function);
        live = new boolean[function.valueCount()];
        for (Block block : function.blocks()) {
            if (block.isTerminated()) {
                markRoots(block);
            }
        }
        while (!pending.isEmpty()) {
            Value value = pending.pop();
            Block block = value.block();
            if (block != null && value.op() instanceof Op.Phi<Value>) {
                for (Block from : block.predecessors()) {
                    mark(from.argumentFor(value));
                }
            }
            for (Value operand : value.operands()) {
                mark(operand);
            }
        }
    }

    /** Returns the function itself if nothing in it is dead. */
    public static Function remove(Function function) {
        DeadCode pass = new DeadCode(function);
        return pass.findsAny() ? pass.run() : function;
    }

    private boolean findsAny() {
        for (Block block : source.blocks()) {
            if (!areLive(block.phis()) || !areLive(block.body())) {
                return true;
            }
        }
        return false;
    }

    private boolean areLive(FlatList<Value> values) {
        for (Value value : values) {
            if (!live[value.id()]) {
                return false;
            }
        }
        return true;
    }

    private void markRoots(Block block) {
        for (Value value : block.body()) {
            if (value.op().hasSideEffect()) {
                mark(value);
            }
        }
        if (block.terminator() instanceof Terminator.Branch branch) {
            mark(branch.condition());
        } else if (block.terminator() instanceof Terminator.Return(var result) && result != null) {
            mark(result);
        }
    }

    private void mark(Value value) {
        if (!live[value.id()]) {
            live[value.id()] = true;
            pending.push(value);
        }
    }

    @Override
    protected boolean keepsPhi(Value phi) {
        return live[phi.id()];
    }

    @Override
    protected @Nullable Value rewrite(Value value) {
        return live[value.id()] ? super.rewrite(value) : null;
    }
}
