package dev.lanewise.core.opt;

import static java.util.Objects.requireNonNull;

import dev.lanewise.core.analysis.Dominators;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts what a function assumes to use, and then removes the assumptions with all that only they
 * needed, so that none of it is costed or run.
 *
 * <p>After an assumption, its condition is true, and an integer that it equates with a constant is
 * that constant.
 */
public final class Assumptions extends Rewriter {
    private record Fact(Block from, long bits) {}

    private final Dominators<Block> dominators;
    private final Map<Value, Fact> facts = new HashMap<>();

    private Assumptions(Function function) {
        super(function);
        dominators = Dominators.of(function);
    }

    /** The result is clean. Cleaning first makes a test that is repeated the same value. */
    public static Function apply(Function function) {
        return Cleanup.run(new Assumptions(Cleanup.run(function)).run());
    }

    @Override
    protected @Nullable Value rewrite(Value value) {
        Block block = requireNonNull(value.block());
        if (!(value.op() instanceof Op.Assume(var condition))) {
            return out.emit(value.op().map(operand -> known(operand, block)));
        }
        for (Value truth : Graphs.postorder(List.of(condition), Assumptions::conjuncts)) {
            facts.put(truth, new Fact(block, -1));
            if (truth.op() instanceof Op.Compare(var relation, var left, var right)
                    && relation == Relation.EQ
                    && right.isConstant()) {
                facts.put(left, new Fact(block, right.constant().orElseThrow()));
            }
        }
        return null;
    }

    @Override
    protected void rewriteTerminator(Block block) {
        if (block.terminator() instanceof Terminator.Branch(var test, var ifTrue, var ifFalse)) {
            out.branch(known(test, block), copyOf(ifTrue), copyOf(ifFalse));
        } else {
            super.rewriteTerminator(block);
        }
    }

    private static List<Value> conjuncts(Value truth) {
        return truth.op() instanceof Op.Binary(var op, var a, var b, _) && op == BinaryOp.AND
                ? List.of(a, b)
                : List.of();
    }

    private Value known(Value value, Block at) {
        Fact fact = facts.get(value);
        return fact != null && dominators.dominates(fact.from, at)
                ? out.constant(value.type(), fact.bits)
                : copyOf(value);
    }
}
