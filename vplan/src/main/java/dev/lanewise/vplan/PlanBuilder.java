package dev.lanewise.vplan;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds the first plan of a loop with one entry and one latch. It may contain one more such loop,
 * which it always enters, whose exits all lead to one block, and of whose values only the header's
 * phis are used outside. The body keeps its branches, but each exit becomes an {@link ExitIf}. The
 * state is the header's phis in order, and then the counter, which runs without end until exits are
 * counted.
 *
 * <pre>entry -> preheader -> loop -> exit</pre>
 */
public final class PlanBuilder {
    private final Loop source;
    private final @Nullable Loop inner;
    private final boolean reassociate;
    private final Plan plan = new Plan();
    private final LoopRegion loop = new LoopRegion("vector", true);
    private final Map<Value, PlanValue> values = new IdMap<>();
    private final Map<Block, BasicBlock> blocks = new IdMap<>();
    private final Map<PlanBlock, Block> origins = new HashMap<>();

    private PlanBuilder(Loop source, @Nullable Loop inner, boolean reassociate) {
        this.inner = inner;
        this.source = source;
        this.reassociate = reassociate;
    }

    /** With {@code reassociate}, every floating-point sum and product may be reordered. */
    public static Plan build(Loop source, @Nullable Loop inner, boolean reassociate) {
        return new PlanBuilder(source, inner, reassociate).build();
    }

    private Plan build() {
        plan.entry()
                .connect(new BasicBlock("preheader"))
                .connect(loop)
                .connect(new BasicBlock("exit"));
        PlanEditor ahead = PlanEditor.atEnd(plan, loop.preheader());
        PlanEditor header = PlanEditor.atEnd(plan, loop.header());
        List<Value> phis = source.header().phis();
        PlanValue first = ahead.add(new StateIn(phis.size(), ahead.i64(0)));
        PlanValue counter = header.add(new Counter(first, first, ahead.i64(Long.MAX_VALUE - 1)));
        for (int i = 0; i < phis.size(); i++) {
            Value phi = phis.get(i);
            PlanValue start = ahead.add(new StateIn(i, valueOf(entryOf(phi))));
            define(phi, header.carry(Sharing.SINGLE, start));
        }
        blocks.put(source.header(), loop.header());
        for (Block block : source.blocks()) {
            if (inner == null || !inner.contains(block)) {
                copyBlock(block, source);
            } else if (block.equals(inner.header())) {
                copyInnerLoop(inner);
            }
        }

        Block latch = source.latches().getFirst();
        PlanEditor after = PlanEditor.atEnd(plan, loop.exit());
        for (int i = 0; i < phis.size(); i++) {
            PlanValue phi = valueOf(phis.get(i));
            PlanEditor.setNext(phi, valueOf(latch.argumentFor(phis.get(i))));
            after.add(new StateOut(i, valueOf(entryOf(phis.get(i))), phi));
        }
        PlanEditor.setNext(
                counter, PlanEditor.atEnd(plan, loop.latch()).binary(BinaryOp.ADD, counter, 1));
        after.add(new StateOut(phis.size(), after.i64(0), counter.describedAs("k", 0)));
        return plan;
    }

    private Value entryOf(Value phi) {
        return source.entries().getFirst().argumentFor(phi);
    }

    private void copyInnerLoop(Loop nested) {
        Block entry = nested.entries().getFirst();
        LoopRegion region = blockFor(entry).connect(new LoopRegion("inner", true));
        PlanEditor header = PlanEditor.atEnd(plan, region.header());
        for (Value phi : nested.header().phis()) {
            define(phi, header.carry(Sharing.SINGLE, valueOf(entry.argumentFor(phi))));
        }
        blocks.put(nested.header(), region.header());
        nested.blocks().forEach(block -> copyBlock(block, nested));
        for (Value phi : nested.header().phis()) {
            PlanEditor.setNext(valueOf(phi), valueOf(nested.latches().getFirst().argumentFor(phi)));
        }
        region.connect(blockFor(nested.exits().getFirst().target()));
    }

    private void copyBlock(Block block, Loop around) {
        BasicBlock copy = blockFor(block);
        origins.put(copy, block);
        PlanEditor out = PlanEditor.atEnd(plan, copy);
        if (!block.equals(around.header())) {
            for (Value phi : block.phis()) {
                List<PlanValue> incoming = new ArrayList<>();
                for (PlanBlock from : copy.predecessors()) {
                    incoming.add(
                            valueOf(Objects.requireNonNull(origins.get(from)).argumentFor(phi)));
                }
                define(phi, out.add(new Phi(incoming)));
            }
        }
        for (Value value : block.body()) {
            define(value, out.atLine(value.line()).emit(permit(value.op().map(this::valueOf))));
        }
        if (block.terminator() instanceof Terminator.Branch(var test, var ifTrue, var ifFalse)) {
            PlanValue condition = valueOf(test);
            out.atLine(test.line());
            if (!around.contains(ifTrue.target())) {
                out.add(new ExitIf(condition, out.always()));
            } else if (!around.contains(ifFalse.target())) {
                out.add(new ExitIf(out.not(condition), out.always()));
            } else {
                out.add(new Branch(condition));
            }
        }
        for (Edge edge : block.terminator().edges()) {
            boolean entersInner = inner != null && edge.target().equals(inner.header());
            if (around.contains(edge.target())
                    && !edge.target().equals(around.header())
                    && !entersInner) {
                copy.connect(blockFor(edge.target()));
            }
        }
    }

    private Op<PlanValue> permit(Op<PlanValue> op) {
        return reassociate ? Flags.allowingReordering(op) : op;
    }

    private BasicBlock blockFor(Block block) {
        return blocks.computeIfAbsent(block, _ -> new BasicBlock(block.name()));
    }

    private void define(Value value, PlanValue copy) {
        values.put(value, copy.describedAs(value.name(), value.line()));
    }

    /** Pure code ahead of the loop is copied too, so that the analyses can see through it. */
    private PlanValue valueOf(Value value) {
        return Graphs.evaluate(
                value,
                values,
                outside -> isTransparent(outside) ? outside.op().operands() : List.of(),
                outside ->
                        isTransparent(outside)
                                ? PlanEditor.atEnd(plan, plan.entry())
                                        .emit(outside.op().map(this::valueOf))
                                        .describedAs(outside.name(), outside.line())
                                : plan.liveIn(outside));
    }

    private static boolean isTransparent(Value value) {
        return value.isConstant()
                || (value.op() instanceof Op.ElementWise<Value> op && op.isSpeculatable());
    }
}
