package dev.lanewise.core.opt;

import static java.util.Objects.requireNonNull;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.analysis.LoopForest;
import dev.lanewise.core.analysis.LoopScope;
import dev.lanewise.core.analysis.ScalarLoops;
import dev.lanewise.core.evolution.Expander;
import dev.lanewise.core.evolution.InductionUsers;
import dev.lanewise.core.evolution.InductionUsers.Kind;
import dev.lanewise.core.evolution.InductionUsers.Site;
import dev.lanewise.core.evolution.InductionUsers.Use;
import dev.lanewise.core.evolution.ScalarEvolution;
import dev.lanewise.core.evolution.Scev;
import dev.lanewise.core.evolution.ScevAlgebra;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes every use of an induction from as few counters as will do.
 *
 * <pre>
 * for (k) ... b[k * n + j] ...           =>   for (k, o += n) ... (b + j)[o] ...
 * do *q++ = *p++; while (p != end)       =>   do q[o] = p[o]; while ((o += 4) != end - p)
 * </pre>
 *
 * Two recurrences with one step differ by an invariant, in wrapping arithmetic too, so one counter
 * serves both. An address may also scale its counter by the size of its access. The invariant is a
 * recurrence of the loop around, and is reduced in the same way.
 */
public final class StrengthReduction {
    /** How many iterations a loop is taken to run. */
    private static final int TRIPS = 8;

    private static final int MULTIPLICATION = 3;

    private StrengthReduction() {}

    /** Returns the function itself unless that lessens its {@link #work}. It must be clean. */
    public static Function run(Function function) {
        Function reduced = Cleanup.run(new Reduction(function).reduce());
        return work(reduced) < work(function) ? reduced : function;
    }

    /** The operations of one call, at a guess. What fits into an address is free. */
    static double work(Function function) {
        LoopForest loops = new LoopForest(function);
        double total = 0;
        for (Block block : function.blocks()) {
            Loop loop = loops.loopOf(block);
            int operations = block.phis().size();
            for (Value value : block.body()) {
                operations +=
                        switch (value.op()) {
                            case Op.Binary(var op, _, _, _) when op == BinaryOp.MUL ->
                                    MULTIPLICATION;
                            case Op.Offset(_, var index, _, _) when index.isConstant() ->
                                    block.terminator().operands().contains(value) ? 1 : 0;
                            case Op.Offset(_, _, int scale, _)
                                    when scale > Long.BYTES || Integer.bitCount(scale) > 1 ->
                                    Integer.bitCount(scale) > 1 ? MULTIPLICATION : 1;
                            case Op.Offset(var base, _, _, _) ->
                                    loop != null && loop.isInnermost() && !loop.defines(base)
                                            ? 0
                                            : 1;
                            default -> 1;
                        };
            }
            total += operations * Math.pow(TRIPS, loop == null ? 0 : loop.depth());
        }
        return total;
    }

    /** A new phi. Its increment is made when first needed. */
    private static final class Counter {
        final Loop loop;
        final Scev<Value> start;
        final Scev<Value> step;
        final Value phi;
        @Nullable Value next;

        Counter(Loop loop, Scev<Value> start, Scev<Value> step, Value phi) {
            this.loop = loop;
            this.start = start;
            this.step = step;
            this.phi = phi;
        }
    }

    /** A recurrence's step is {@code scale} times that of the counter, cut to its type. */
    private record Match(Counter counter, int scale) {}

    /** A terminator that waits until all counters are known. */
    private record Ending(Block copy, @Nullable Value condition, List<Edge> edges) {}

    private static final class Reduction extends Rewriter {
        private final ScalarEvolution<Value> evolution;
        private final ScevAlgebra<Value> algebra;
        private final InductionUsers users;
        private final Emitter<Value> folder = new Folder<>(out);
        private final Map<Site, Use> uses = new HashMap<>();
        private final List<Counter> counters = new ArrayList<>();
        private final Map<Loop, List<Counter>> countersByLoop = new HashMap<>();
        private final Map<Block, Ending> endings = new LinkedHashMap<>();

        Reduction(Function function) {
            super(function);
            ScalarLoops loops = new ScalarLoops(function);
            evolution = new ScalarEvolution<>(loops);
            algebra = evolution.algebra();
            users = new InductionUsers(loops, evolution);
        }

        Function reduce() {
            chooseCounters();
            run();
            // Making one counter's start can add another, further out.
            for (int i = 0; i < counters.size(); i++) {
                Counter counter = counters.get(i);
                Block entry = counter.loop.entries().getFirst();
                out.moveTo(copyOf(entry));
                pass(entry, counter, new Expansion(entry, Set.of()).integer(counter.start));
                pass(counter.loop.latches().getFirst(), counter, next(counter));
            }
            for (Ending ending : endings.values()) {
                Edge first = ending.edges.getFirst();
                out.moveTo(ending.copy)
                        .terminate(
                                ending.condition == null
                                        ? new Terminator.Jump(first)
                                        : new Terminator.Branch(
                                                ending.condition, first, ending.edges.getLast()));
            }
            return out.function();
        }

        /** Wide counters serve narrow uses, and addresses adapt to whatever the others need. */
        private void chooseCounters() {
            List<Use> ordered = new ArrayList<>(users.uses());
            ordered.sort(
                    Comparator.comparingInt((Use use) -> -use.expression().type().bits())
                            .thenComparing(Use::kind));
            for (Use use : ordered) {
                uses.put(use.site(), use);
                if (isInItsLoop(use)
                        && use.expression().form() instanceof Scev.Recurrence<Value> it) {
                    counterFor(it, use.incremented(), use.scale());
                }
            }
        }

        private static boolean isInItsLoop(Use use) {
            return use.expression().form() instanceof Scev.Recurrence(_, _, Loop loop)
                    && loop.contains(use.site().block());
        }

        private @Nullable Match find(Loop loop, Scev<Value> step, int scale) {
            for (Counter counter : countersByLoop.getOrDefault(loop, List.of())) {
                if (counter.step.type().bits() >= step.type().bits()) {
                    Scev<Value> own = algebra.resize(counter.step, step.type(), true);
                    if (own.equals(step) || algebra.binary(BinaryOp.MUL, own, scale).equals(step)) {
                        return new Match(counter, own.equals(step) ? 1 : scale);
                    }
                }
            }
            return null;
        }

        private Match counterFor(
                Scev.Recurrence<Value> recurrence, Set<LoopScope> incremented, int scale) {
            Loop loop = (Loop) recurrence.loop();
            Scev<Value> step = users.denormalize(recurrence.step(), incremented);
            Match match = find(loop, step, scale);
            if (match != null) {
                return match;
            }
            boolean countsElements =
                    step.isConstant() && step.constant().orElseThrow() % scale == 0;
            Scev<Value> own =
                    countsElements
                            ? algebra.constant(step.type(), step.constant().orElseThrow() / scale)
                            : step;
            Value phi = out.addPhi(copyOf(loop.header()), step.type());
            Counter counter = new Counter(loop, startFor(loop, own, phi), own, phi);
            counters.add(counter);
            countersByLoop.computeIfAbsent(loop, _ -> new ArrayList<>()).add(counter);
            return new Match(counter, countsElements ? scale : 1);
        }

        /**
         * A counter takes after an integer that the loop has already, whose uses then cost nothing.
         */
        private Scev<Value> startFor(Loop loop, Scev<Value> step, Value counter) {
            for (Value phi : loop.header().phis()) {
                if (phi.type() == step.type()
                        && evolution.of(phi).recurrenceIn(loop) instanceof Scev.Recurrence<Value> it
                        && it.step().equals(step)) {
                    counter.named(phi.name());
                    return it.start();
                }
            }
            return algebra.constant(step.type(), 0);
        }

        private Value next(Counter counter) {
            if (counter.next == null) {
                Block resume = out.block();
                out.moveTo(copyOf(counter.loop.latches().getFirst()));
                counter.next =
                        out.add(
                                counter.phi,
                                new Expansion(counter.loop.header(), Set.of())
                                        .integer(counter.step));
                out.moveTo(resume);
            }
            return counter.next;
        }

        private void pass(Block from, Counter counter, Value argument) {
            requireNonNull(endings.get(from))
                    .edges
                    .replaceAll(
                            edge ->
                                    edge.target().equals(counter.phi.block())
                                            ? new Edge(
                                                    edge.target(),
                                                    Stream.concat(
                                                                    edge.arguments().stream(),
                                                                    Stream.of(argument))
                                                            .toList())
                                            : edge);
        }

        @Override
        protected Value rewrite(Value value) {
            Block block = requireNonNull(value.block());
            return out.emit(value.op().map(operand -> operandAt(new Site(block, value, operand))));
        }

        @Override
        protected void rewriteTerminator(Block block) {
            UnaryOperator<Value> operand = value -> operandAt(new Site(block, null, value));
            Terminator end = block.terminator();
            if (end instanceof Terminator.Return(var result) && result != null) {
                out.ret(operand.apply(result));
            } else if (end.edges().isEmpty()) {
                super.rewriteTerminator(block);
            } else {
                List<Edge> edges = new ArrayList<>();
                for (Edge edge : end.edges()) {
                    edges.add(
                            new Edge(
                                    copyOf(edge.target()),
                                    edge.arguments().stream().map(operand).toList()));
                }
                Value condition =
                        end instanceof Terminator.Branch branch
                                ? operand.apply(branch.condition())
                                : null;
                endings.put(block, new Ending(out.block(), condition, edges));
            }
        }

        private Value operandAt(Site site) {
            Use use = uses.get(site);
            if (use == null) {
                return copyOf(site.operand());
            }
            Expansion expansion = new Expansion(site.block(), use.incremented());
            if (use.kind() == Kind.EQUALITY
                    && site.operand().op() instanceof Op.Compare<Value> test
                    && use.expression().form() instanceof Scev.Recurrence<Value> it) {
                Match match = counterFor(it, use.incremented(), 1);
                Value limit = expansion.integer(algebra.negate(expansion.rest(it, match)));
                return folder.compare(
                        test.relation(), expansion.counter(match, limit.type()), limit);
            }
            return site.operand().type() == Scalar.PTR
                    ? expansion.address(use.expression(), use.scale())
                    : expansion.integer(use.expression());
        }

        /**
         * Spells normalized expressions where the builder stands. {@link Cleanup} hoists the rest.
         */
        private final class Expansion {
            private final Block site;
            private final Set<LoopScope> incremented;
            private final Expander<Value> expander = new Expander<>(folder, this::recurrence);

            Expansion(Block site, Set<LoopScope> incremented) {
                this.site = site;
                this.incremented = incremented;
            }

            Value integer(Scev<Value> expression) {
                for (Scev<Value> part : Graphs.postorder(List.of(expression), Scev::parts)) {
                    if (part.form() instanceof Scev.Unknown(var value)) {
                        expander.reuse(part, copyOf(value));
                    }
                }
                return expander.expand(expression);
            }

            /** After a loop, one multiplication is cheaper than another counter in it. */
            private Value recurrence(Scev.Recurrence<Value> it) {
                Loop loop = (Loop) it.loop();
                Scev<Value> step = users.denormalize(it.step(), incremented);
                Match unit = find(loop, algebra.constant(step.type(), 1), 1);
                if (unit != null && !loop.contains(site) && find(loop, step, 1) == null) {
                    Scev<Value> first =
                            algebra.resize(
                                    users.normalize(unit.counter.start, incremented),
                                    step.type(),
                                    true);
                    return folder.add(
                            folder.mul(counter(unit, step.type()), integer(it.step())),
                            integer(algebra.sub(it.start(), algebra.mul(first, it.step()))));
                }
                Match match = counterFor(it, incremented, 1);
                return folder.add(counter(match, it.step().type()), integer(rest(it, match)));
            }

            /** Reading the incremented counter is what undoes the normalization. */
            Value counter(Match match, Type type) {
                Counter counter = match.counter;
                return folder.resize(
                        incremented.contains(counter.loop) ? next(counter) : counter.phi,
                        type.element(),
                        true);
            }

            /** The invariant by which a recurrence exceeds its scaled counter. */
            Scev<Value> rest(Scev.Recurrence<Value> it, Match match) {
                Scev<Value> start = users.normalize(match.counter.start, incremented);
                Scev<Value> cut = algebra.resize(start, it.start().type(), true);
                return algebra.sub(it.start(), algebra.binary(BinaryOp.MUL, cut, match.scale));
            }

            /** The constant comes last, so that neighbouring elements share all the rest. */
            Value address(Scev<Value> expression, int scale) {
                Deque<Match> matches = new ArrayDeque<>();
                while (expression.form() instanceof Scev.Recurrence<Value> it) {
                    matches.push(counterFor(it, incremented, scale));
                    expression = rest(it, matches.element());
                }
                long displacement = algebra.asSum(expression).constant();
                Value address = base(algebra.binary(BinaryOp.SUB, expression, displacement));
                for (Match match : matches) {
                    address = folder.offset(address, counter(match, Scalar.I64), match.scale);
                }
                return folder.offset(address, folder.i64(displacement), 1);
            }

            private Value base(Scev<Value> expression) {
                for (Scev.Term<Value> term : algebra.asSum(expression).terms()) {
                    if (term.coefficient() == 1
                            && term.factor().op() instanceof Op.Cast(var op, var pointer, _)
                            && op == CastOp.PTRTOINT) {
                        return folder.offset(
                                integer(pointer),
                                integer(algebra.sub(expression, term.factor())),
                                1);
                    }
                }
                return folder.cast(CastOp.INTTOPTR, integer(expression), Scalar.PTR);
            }
        }
    }
}
