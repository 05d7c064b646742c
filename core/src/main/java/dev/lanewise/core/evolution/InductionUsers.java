package dev.lanewise.core.evolution;

import static java.util.Objects.requireNonNull;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopScope;
import dev.lanewise.core.analysis.ScalarLoops;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The places where a function stops computing with its inductions and uses one: an address, a
 * compare, an operand of anything that is no recurrence itself. Each is recorded with its whole
 * expression, so the operations that led up to it can be replaced.
 *
 * <p>The test in a loop's latch, and any use after the loop, is best served by the counter's
 * incremented value, as the old one can then die at the increment. The expression of such a use is
 * <em>normalized</em> for that loop: {@code {1,+,1}} becomes {@code {0,+,1}}, to be read one
 * iteration later. A use after a nest is normalized for all its loops.
 */
public final class InductionUsers {
    /** A user is an operation, or with null the block's terminator. */
    public record Site(Block block, @Nullable Value user, Value operand) {}

    /** What a use needs, from the least choice of counters to the most. */
    public enum Kind {
        VALUE,
        /** The operand is a test for equality, and the expression is its sides' difference. */
        EQUALITY,
        ADDRESS
    }

    /**
     * One use of a recurrence.
     *
     * @param incremented the loops for which the expression is normalized
     * @param scale for an address, the size of the access; else 1
     */
    public record Use(
            Site site, Kind kind, Scev<Value> expression, Set<LoopScope> incremented, int scale) {}

    private final ScalarLoops loops;
    private final ScalarEvolution<Value> evolution;
    private final ScevAlgebra<Value> algebra;
    private final List<Use> uses = new ArrayList<>();

    public InductionUsers(ScalarLoops loops, ScalarEvolution<Value> evolution) {
        this.loops = loops;
        this.evolution = evolution;
        algebra = evolution.algebra();
        loops.forest().dominators().order().forEach(this::collect);
    }

    public List<Use> uses() {
        return Collections.unmodifiableList(uses);
    }

    public Scev<Value> normalize(Scev<Value> expression, Set<LoopScope> incremented) {
        return shift(expression, incremented, BinaryOp.SUB);
    }

    public Scev<Value> denormalize(Scev<Value> expression, Set<LoopScope> incremented) {
        return shift(expression, incremented, BinaryOp.ADD);
    }

    /** Moves each recurrence of the given loops by one step. */
    private Scev<Value> shift(
            Scev<Value> expression, Set<LoopScope> incremented, BinaryOp direction) {
        Map<Scev<Value>, Scev<Value>> shifted = new IdMap<>();
        return Graphs.evaluate(
                expression,
                shifted,
                Scev::parts,
                part -> {
                    Scev<Value> rebuilt =
                            algebra.rebuild(part, it -> requireNonNull(shifted.get(it)));
                    return part.form() instanceof Scev.Recurrence(_, var step, var loop)
                                    && incremented.contains(loop)
                            ? algebra.binary(direction, rebuilt, requireNonNull(shifted.get(step)))
                            : rebuilt;
                });
    }

    private void collect(Block block) {
        // In this order, no evolution has to follow a long chain of loops.
        block.phis().forEach(this::recurrenceOf);
        for (Value user : block.body()) {
            if (recurrenceOf(user) == null && differenceOf(user) == null) {
                user.op().operands().forEach(operand -> add(new Site(block, user, operand)));
            }
        }
        Terminator end = block.terminator();
        if (end instanceof Terminator.Branch(var condition, _, _)) {
            add(new Site(block, null, condition));
        } else if (end instanceof Terminator.Return(var result) && result != null) {
            add(new Site(block, null, result));
        }
        for (Edge edge : end.edges()) {
            for (int i = 0; i < edge.arguments().size(); i++) {
                if (recurrenceOf(edge.target().phis().get(i)) == null) {
                    add(new Site(block, null, edge.arguments().get(i)));
                }
            }
        }
    }

    private @Nullable Scev<Value> recurrenceOf(Value value) {
        if (!(value.type() instanceof Scalar type) || type == Scalar.VOID || type.isFloat()) {
            return null;
        }
        return inItsLoop(evolution.of(value), value);
    }

    /** What is computed after a loop is best left there. */
    private static @Nullable Scev<Value> inItsLoop(Scev<Value> expression, Value value) {
        return expression.form() instanceof Scev.Recurrence(_, _, Loop loop) && loop.defines(value)
                ? expression
                : null;
    }

    private @Nullable Scev<Value> differenceOf(Value test) {
        if (test.op() instanceof Op.Compare(var relation, var a, var b)
                && relation.domain() == Relation.Domain.BITS
                && (recurrenceOf(a) != null || recurrenceOf(b) != null)) {
            return inItsLoop(algebra.sub(evolution.of(a), evolution.of(b)), test);
        }
        return null;
    }

    private void add(Site site) {
        Scev<Value> difference = differenceOf(site.operand);
        Scev<Value> expression = difference != null ? difference : recurrenceOf(site.operand);
        if (expression == null) {
            return;
        }
        Set<LoopScope> incremented = new HashSet<>();
        for (Scev<Value> part : Graphs.postorder(List.of(expression), Scev::parts)) {
            if (part.form() instanceof Scev.Recurrence(_, var step, Loop loop)) {
                if (!isKnownAhead(step, loop)) {
                    return;
                } else if (followsIncrement(site, loop)) {
                    incremented.add(loop);
                }
            }
        }
        int accessed = accessedBytes(site);
        Kind kind = difference != null ? Kind.EQUALITY : accessed > 0 ? Kind.ADDRESS : Kind.VALUE;
        uses.add(
                new Use(
                        site,
                        kind,
                        normalize(expression, incremented),
                        incremented,
                        Math.max(accessed, 1)));
    }

    /** After a loop, {@code i * x} is a recurrence even if {@code x} is made after the loop too. */
    private boolean isKnownAhead(Scev<Value> step, Loop loop) {
        for (Scev<Value> part : Graphs.postorder(List.of(step), Scev::parts)) {
            boolean isKnown =
                    switch (part.form()) {
                        case Scev.Unknown(var value) ->
                                !(value.block() instanceof Block home)
                                        || dominates(home, loop.header());
                        case Scev.Recurrence(_, _, var other) -> other.encloses(loop);
                        default -> true;
                    };
            if (!isKnown) {
                return false;
            }
        }
        return true;
    }

    private boolean followsIncrement(Site site, Loop loop) {
        Block latch = loop.latches().getFirst();
        if (!site.block.equals(latch)) {
            return !loop.contains(site.block) && dominates(latch, site.block);
        }
        return site.user == null
                || (latch.terminator() instanceof Terminator.Branch(var test, _, _)
                        && test.equals(site.user));
    }

    private boolean dominates(Block above, Block below) {
        return loops.forest().dominators().dominates(above, below);
    }

    private static int accessedBytes(Site site) {
        return switch (site.user == null ? null : site.user.op()) {
            case Op.Load(Scalar type, var at, _) when at.equals(site.operand) -> type.bytes();
            case Op.Store(var at, var data, _) when at.equals(site.operand) ->
                    data.type().element().bytes();
            case null, default -> 0;
        };
    }
}
