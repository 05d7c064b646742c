package dev.lanewise.transforms.nest;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.evolution.Expander;
import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Folder;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a Java nest as its {@link NestChecks} allow: guards, then a counted outer loop, around
 * an inner loop that has only its own exits.
 */
final class CheckedNest extends Rewriter {
    private final NestChecks checks;
    private final Block handBack;
    private @Nullable Value iteration;
    private @Nullable Value count;

    CheckedNest(Function function, NestChecks checks) {
        super(function);
        this.checks = checks;
        handBack = checks.outer.exits().getFirst().target();
    }

    @Override
    protected void rewriteBlock(Block block) {
        if (block.equals(checks.outer.header())) {
            leaveUnless(
                    out.compare(
                            Relation.SLT,
                            Objects.requireNonNull(iteration),
                            Objects.requireNonNull(count)));
        }
        super.rewriteBlock(block);
    }

    @Override
    protected void rewriteTerminator(Block block) {
        if (block.equals(checks.inner.entries().getFirst())) {
            checks.perIteration.forEach(condition -> leaveUnless(expand(condition)));
        }
        List<Edge> edges = block.terminator().edges();
        if (checks.decided.contains(block)) {
            edges = edges.stream().filter(edge -> checks.outer.contains(edge.target())).toList();
        }
        if (block.terminator() instanceof Terminator.Branch(var test, _, _) && edges.size() == 2) {
            out.branch(copyOf(test), route(block, edges.getFirst()), route(block, edges.getLast()));
        } else if (edges.size() == 1) {
            out.terminate(new Terminator.Jump(route(block, edges.getFirst())));
        } else {
            super.rewriteTerminator(block);
        }
    }

    /** The outer loop gains a counter. A guard that fails makes its count zero. */
    private Edge route(Block from, Edge edge) {
        if (checks.inner.contains(from)
                && !checks.inner.contains(edge.target())
                && onlyJumps(edge.target())) {
            // A `break` leads through a block of its own to where the loop's test leads.
            return route(from, edge.target().terminator().edges().getFirst());
        }
        Edge copy = copyOf(edge);
        if (!edge.target().equals(checks.outer.header())) {
            return copy;
        }
        List<Value> arguments = new ArrayList<>(copy.arguments());
        if (checks.outer.contains(from)) {
            arguments.add(out.binary(ADD, Objects.requireNonNull(iteration), 1));
        } else {
            iteration = out.addPhi(copy.target(), Scalar.I64).named("row");
            count = expand(checks.allowedTrips());
            arguments.add(out.i64(0));
        }
        return new Edge(copy.target(), arguments);
    }

    private boolean onlyJumps(Block block) {
        return block.phis().isEmpty()
                && block.body().isEmpty()
                && block.terminator() instanceof Terminator.Jump(var edge)
                && !edge.target().equals(checks.outer.header());
    }

    private void leaveUnless(Value condition) {
        Block next = out.function().addBlock("checked");
        out.branch(condition, Edge.to(next), Edge.to(copyOf(handBack)));
        out.moveTo(next);
    }

    private Value expand(Scev<Value> expression) {
        return new Expander<Value>(new Folder<>(out), this::valueNow)
                .withUnknowns(this::copyOf)
                .expand(expression);
    }

    private Value valueNow(Scev.Recurrence<Value> recurrence) {
        Value k = out.resize(Objects.requireNonNull(iteration), recurrence.start().type(), true);
        return out.add(expand(recurrence.start()), out.mul(expand(recurrence.step()), k));
    }
}
