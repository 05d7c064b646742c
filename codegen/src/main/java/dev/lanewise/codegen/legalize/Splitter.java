package dev.lanewise.codegen.legalize;

import static java.util.Objects.requireNonNull;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Folder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Cuts every vector and mask that is wider than a register into register-sized parts, each with its
 * own operations and phis. An operation that mixes widths runs on pieces that suit the widest.
 */
final class Splitter extends Rewriter {
    private final Shapes shapes;
    private final Emitter<Value> emitter = new Folder<>(out);
    private final @Nullable Parts[] split;
    private final Map<Value, Lanes> narrowLoads;

    Splitter(Function function, Shapes shapes) {
        super(function);
        this.shapes = shapes;
        split = new Parts[function.valueCount()];
        narrowLoads = ExtendedLoads.find(function, shapes);
    }

    @Override
    protected boolean keepsPhi(Value phi) {
        return shapes.fits(phi.type());
    }

    @Override
    protected void rewriteTerminator(Block block) {
        switch (block.terminator()) {
            case Terminator.Jump(var edge) -> out.terminate(new Terminator.Jump(splitEdge(edge)));
            case Terminator.Branch(var condition, var ifTrue, var ifFalse) ->
                    out.branch(copyOf(condition), splitEdge(ifTrue), splitEdge(ifFalse));
            case Terminator.Return _, Terminator.Unreachable _ -> super.rewriteTerminator(block);
        }
    }

    /** The phis of parts follow those that stay whole. */
    private Edge splitEdge(Edge edge) {
        Edge copy = copyOf(edge);
        List<Value> arguments = new ArrayList<>(copy.arguments());
        for (int i = 0; i < edge.arguments().size(); i++) {
            Value phi = edge.target().phis().get(i);
            if (phi.type() instanceof Wide type && !keepsPhi(phi)) {
                if (split[phi.id()] == null) {
                    split[phi.id()] =
                            each(type, _ -> out.addPhi(copy.target(), shapes.partOf(type)));
                }
                arguments.addAll(partsOf(edge.arguments().get(i)).values());
            }
        }
        return new Edge(copy.target(), arguments);
    }

    @Override
    protected @Nullable Value rewrite(Value value) {
        Op<Value> op = value.op();
        if (shapes.fits(value) && !narrowLoads.containsKey(value)) {
            return emitter.emit(onCopies(value));
        }
        Parts result =
                switch (op) {
                    case Op.Cast(var kind, var operand, Wide type) -> cast(kind, operand, type);
                    case Op.Load(Wide type, _, _) ->
                            piecewise(
                                    op,
                                    narrowLoads.getOrDefault(value, shapes.partOf(type).lanes()));
                    case Op.CompressStore<Value> _, Op.ExpandLoad<Value> _ ->
                            new PackedAccesses(emitter).split(op, commonLanes(op), this::partsOf);
                    case Op.CrossLane<Value> across ->
                            new CrossLaneSplitter(shapes, emitter, this::partsOf).split(across);
                    default -> joined(piecewise(op, commonLanes(op)));
                };
        split[value.id()] = result;
        return result.size() == 1 ? result.get(0) : null;
    }

    /** A scalar is its own only part. */
    private Parts partsOf(Value value) {
        Parts parts = split[value.id()];
        if (parts != null) {
            return parts;
        }
        if (value.op() instanceof Op.Constant(Wide type, long bits)) {
            return each(type, _ -> out.constant(shapes.partOf(type), bits));
        }
        return new Parts(List.of(copyOf(value)));
    }

    private Parts each(Wide type, IntFunction<Value> part) {
        return Parts.of(shapes.partCount(type), part);
    }

    private Lanes commonLanes(Op<Value> op) {
        Lanes lanes = op.type() instanceof Wide type ? shapes.partOf(type).lanes() : null;
        for (Value operand : op.operands()) {
            if (operand.type() instanceof Wide type) {
                lanes = fewer(lanes, shapes.partOf(type).lanes());
            }
        }
        return requireNonNull(lanes);
    }

    private static Lanes fewer(@Nullable Lanes a, Lanes b) {
        return a != null && a.minimum() < b.minimum() ? a : b;
    }

    /** Repeats an operation whose lanes are independent, on each piece of its operands. */
    private Parts piecewise(Op<Value> op, Lanes lanes) {
        Wide whole = (Wide) (op.hasSideEffect() ? op.operands().get(1).type() : op.type());
        return Parts.of(
                whole.lanes().minimum() / lanes.minimum(),
                i -> {
                    Op<Value> piece = op.map(operand -> pieceOf(operand, i, lanes), _ -> lanes);
                    int bytes = i * lanes.minimum() * whole.element().bytes();
                    return emitter.emit(
                            switch (piece) {
                                case Op.Load(var type, var at, var mask) ->
                                        new Op.Load<>(type, advance(at, bytes, lanes), mask);
                                case Op.Store(var at, var data, var mask) ->
                                        new Op.Store<>(advance(at, bytes, lanes), data, mask);
                                default -> piece;
                            });
                });
    }

    private Value pieceOf(Value operand, int index, Lanes lanes) {
        return operand.type() instanceof Wide
                ? partsOf(operand).piece(index, lanes, emitter)
                : copyOf(operand);
    }

    private Value advance(Value address, int bytes, Lanes lanes) {
        return lanes.scalable() && bytes != 0
                ? emitter.offset(address, emitter.emit(new Op.VScale<>()), bytes)
                : emitter.offset(address, emitter.i64(bytes), 1);
    }

    /** Packs pieces that are smaller than a register. */
    private Parts joined(Parts pieces) {
        return pieces.get(0).type() instanceof Wide
                ? pieces.joinedTo(
                        shapes.partCount(pieces.wholeType()),
                        (low, high) -> emitter.emit(new Op.Concat<>(low, high)))
                : pieces;
    }

    private Parts cast(CastOp op, Value operand, Wide to) {
        Parts parts = partsOf(operand);
        while (!narrowLoads.containsKey(operand)) {
            CastStep step = CastStep.first(op, parts.wholeType(), to);
            if (step == null || shapes.legality().castsInOneStep(op, parts.wholeType(), to)) {
                break;
            }
            parts = castAtOnce(step.op(), parts, step.type());
        }
        return castAtOnce(op, parts, to);
    }

    private Parts castAtOnce(CastOp op, Parts from, Wide to) {
        Lanes lanes = fewer(from.partLanes(), shapes.partOf(to).lanes());
        Wide type = to.withLanes(lanes);
        return joined(
                Parts.of(
                        to.lanes().minimum() / lanes.minimum(),
                        i -> emitter.emit(new Op.Cast<>(op, from.piece(i, lanes, emitter), type))));
    }
}
