package dev.lanewise.vplan;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Value;
import dev.lanewise.vplan.Recipe.*;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns a final plan into vector IR: loops get their tests, and replicate regions are unrolled. */
public final class PlanLowering {
    private final IrBuilder out;
    private final UnaryOperator<Value> liveIns;
    private final @Nullable Value[] values;
    private final Map<LoopRegion, Block> loopExits = new HashMap<>();
    private final SortedMap<Integer, Value> state = new TreeMap<>();
    private int lane;

    private PlanLowering(Plan plan, IrBuilder out, UnaryOperator<Value> liveIns) {
        this.out = out;
        this.liveIns = liveIns;
        values = new Value[plan.valueCount()];
    }

    /**
     * Emits the plan where the builder stands, and leaves it where the plan ends.
     *
     * @param liveIns gives, for a value of the scalar function, the one to use in its place
     * @return the state from which the scalar loop carries on
     */
    public static List<Value> lower(Plan plan, IrBuilder out, UnaryOperator<Value> liveIns) {
        PlanLowering lowering = new PlanLowering(plan, out, liveIns);
        lowering.lowerGraph(plan.blocks());
        return List.copyOf(lowering.state.values());
    }

    /** The plan as a function of its live-ins that stores its state, which is enough to cost it. */
    public static Function standalone(Plan plan) {
        Function function = new Function("plan", Type.Scalar.VOID);
        Map<Value, Value> parameters = new HashMap<>();
        IrBuilder out = new IrBuilder(function);
        Value results = function.addParameter(Type.Scalar.PTR);
        UnaryOperator<Value> asParameter =
                source ->
                        parameters.computeIfAbsent(
                                source, _ -> function.addParameter(source.type()));
        for (Value result : lower(plan, out, asParameter)) {
            boolean isTruth = result.type() == Type.Scalar.I1;
            out.store(results, isTruth ? out.resize(result, Type.Scalar.I8, false) : result);
        }
        out.ret(null);
        return function;
    }

    private void lowerGraph(List<PlanBlock> graph) {
        Map<PlanBlock, Block> starts = new HashMap<>();
        for (PlanBlock block : graph) {
            Block start = starts.get(block);
            if (start != null) {
                out.moveTo(start);
            }
            switch (block) {
                case BasicBlock basic -> basic.values().forEach(this::lowerRecipe);
                case LoopRegion loop -> lowerLoop(loop);
                case ReplicateRegion region -> lowerLanes(region);
            }
            List<PlanBlock> next = block.successors();
            if (block instanceof BasicBlock basic && basic.branch() instanceof PlanValue branch) {
                out.branch(
                        valueOf(branch.operands().getFirst()),
                        edge(block, next.getFirst(), starts),
                        edge(block, next.getLast(), starts));
            } else if (!next.isEmpty() && next.getFirst().predecessors().size() > 1) {
                out.terminate(new Terminator.Jump(edge(block, next.getFirst(), starts)));
            }
        }
    }

    private Edge edge(PlanBlock from, PlanBlock to, Map<PlanBlock, Block> starts) {
        boolean fresh = !starts.containsKey(to);
        Block target = starts.computeIfAbsent(to, _ -> out.function().addBlock(to.name()));
        List<Value> arguments = new ArrayList<>();
        for (PlanValue value : to.firstBasicBlock().values()) {
            if (value.recipe() instanceof Phi(var incoming)) {
                arguments.add(valueOf(incoming.get(to.predecessors().indexOf(from))));
                if (fresh) {
                    define(value, out.addPhi(target, value.type()));
                }
            }
        }
        return new Edge(target, arguments);
    }

    private void lowerLanes(ReplicateRegion region) {
        FlatList<PlanValue> phis = region.phis();
        phis.forEach(phi -> define(phi, valueOf(asPhi(phi).start())));
        for (lane = 0; lane < region.lanes().minimum(); lane++) {
            lowerGraph(region.blocks());
            List<Value> nexts = phis.map(phi -> valueOf(asPhi(phi).next()));
            for (int i = 0; i < phis.size(); i++) {
                define(phis.get(i), nexts.get(i));
            }
        }
    }

    private void lowerLoop(LoopRegion loop) {
        FlatList<PlanValue> phis = loop.phis();
        Block body = out.function().addBlock(loop.name());
        Block exit = out.function().addBlock(loop.name() + ".done");
        loopExits.put(loop, exit);
        Value last =
                loop.parent() == null ? valueOf(((Counter) loop.counter().recipe()).last()) : null;
        List<Value> starts = phis.map(phi -> valueOf(asPhi(phi).start()));
        branchOnCounter(starts, last, body, exit);

        phis.forEach(phi -> define(phi, out.addPhi(body, phi.type())));
        out.moveTo(body);
        lowerGraph(loop.blocks());
        List<Value> nexts = phis.map(phi -> valueOf(asPhi(phi).next()));
        if (loop.repeats()) {
            branchOnCounter(nexts, last, body, exit);
        } else {
            out.terminate(new Terminator.Jump(new Edge(exit, nexts)));
        }
        phis.forEach(phi -> define(phi, out.addPhi(exit, phi.type())));
        out.moveTo(exit);
    }

    private void branchOnCounter(List<Value> phis, @Nullable Value last, Block body, Block exit) {
        if (last == null) {
            out.terminate(new Terminator.Jump(new Edge(body, phis)));
            return;
        }
        Value inRange = out.compare(Relation.SLE, phis.getFirst(), last);
        out.branch(inRange, new Edge(body, phis), new Edge(exit, phis));
    }

    private void lowerRecipe(PlanValue value) {
        out.atLine(value.line());
        switch (value.recipe()) {
            case Instruction(Op.Store(var address, var data, var mask))
                    when mask != null && mask.type() == Type.Scalar.I1 ->
                    onlyIf(mask, value, new Op.Store<>(address, data, null));
            case Instruction(Op.Load(var type, var address, var mask))
                    when mask != null && mask.type() == Type.Scalar.I1 ->
                    onlyIf(mask, value, new Op.Load<>(type, address, null));
            case Instruction(var op) -> define(value, out.emit(op.map(this::valueOf)));
            case StateOut(var index, _, var result) -> state.put(index, valueOf(result));
            case Leave leave -> lowerLeave(leave, Objects.requireNonNull(value.loop()));
            case LaneNumber() -> define(value, out.i64(lane));
            case Lane(var vector) ->
                    define(value, out.emit(new Op.ExtractLane<>(valueOf(vector), lane)));
            case Pack(var scalar, var type) -> {
                Value before = lane == 0 ? out.constant(type, 0) : valueOf(value);
                define(value, out.emit(new Op.InsertLane<>(before, valueOf(scalar), lane)));
            }
            case HeaderPhi _, Phi _, Branch _ -> {} // These go with their edges.
            case LiveIn _,
                    StateIn _,
                    Guard _,
                    LaneLimit _,
                    LanePower _,
                    Polynomial _,
                    Undo _,
                    LastActive _,
                    ExitIf _,
                    Steps _,
                    Address _,
                    Collective _,
                    LaneCount _ ->
                    throw new IllegalStateException(value.recipe() + " is in a final plan");
        }
    }

    private void lowerLeave(Leave leave, LoopRegion loop) {
        Block leaving = out.function().addBlock(loop.name() + ".leave");
        Block staying = out.function().addBlock(loop.name() + ".stay");
        Value mask = valueOf(leave.mask());
        Value leaves = mask.type() instanceof Type.Mask ? out.emit(new Op.AnyLane<>(mask)) : mask;
        out.branch(leaves, Edge.to(leaving), Edge.to(staying));
        out.moveTo(leaving);
        List<Value> phis = new ArrayList<>(loop.phis().map(this::valueOf));
        if (leave.countsLanes()) {
            phis.set(0, out.add(phis.getFirst(), out.emit(new Op.FirstLane<>(mask))));
        }
        out.terminate(
                new Terminator.Jump(new Edge(Objects.requireNonNull(loopExits.get(loop)), phis)));
        out.moveTo(staying);
    }

    /** A scalar access under a mask is one behind a branch. */
    private void onlyIf(PlanValue mask, PlanValue access, Op<PlanValue> unmasked) {
        Block then = out.function().addBlock("then");
        Block merge = out.function().addBlock("merge");
        boolean loads = !unmasked.hasSideEffect();
        out.branch(
                valueOf(mask),
                Edge.to(then),
                loads ? Edge.to(merge, out.constant(access.type(), 0)) : Edge.to(merge));
        Value result = out.moveTo(then).emit(unmasked.map(this::valueOf));
        out.terminate(new Terminator.Jump(loads ? Edge.to(merge, result) : Edge.to(merge)));
        if (loads) {
            define(access, out.addPhi(merge, access.type()));
        }
        out.moveTo(merge);
    }

    private static HeaderPhi asPhi(PlanValue value) {
        return (HeaderPhi) value.recipe();
    }

    private void define(PlanValue value, Value lowered) {
        values[value.id()] = lowered.named(value.name());
    }

    private Value valueOf(PlanValue value) {
        Value lowered = values[value.id()];
        if (lowered != null) {
            return lowered;
        }
        return switch (value.recipe()) {
            case LiveIn(_, var source) -> liveIns.apply(source);
            case Instruction(Op.Constant(var type, var bits)) -> out.constant(type, bits);
            default -> throw new IllegalStateException(value + " is used before it is lowered");
        };
    }
}
