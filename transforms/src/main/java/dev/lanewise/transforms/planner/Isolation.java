package dev.lanewise.transforms.planner;

import static dev.lanewise.core.ir.BinaryOp.*;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.analysis.Loop;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Relation.Domain;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.vplan.Recipe.*;
import java.util.List;
import java.util.Map;

/** Copies one loop into a function of its own, without its range checks, to be priced. */
final class Isolation {
    private final Loop loop;
    private final IrBuilder out;
    private final Map<Value, Value> values = new IdMap<>();
    private final Map<Block, Block> blocks = new IdMap<>();
    private final Block exit;
    private boolean hasExit;

    Isolation(Function function, Loop loop) {
        this.loop = loop;
        out = new IrBuilder(new Function(function.name(), Scalar.VOID));
        exit = out.function().addBlock("exit");
    }

    Function isolate() {
        Block entry = loop.entries().getFirst();
        List<Value> starts = loop.header().phis().map(phi -> copyOf(entry.argumentFor(phi)));
        out.terminate(new Terminator.Jump(new Edge(copyOf(loop.header()), starts)));
        loop.blocks().forEach(this::copy);

        out.moveTo(exit);
        Value results = out.function().addParameter(Scalar.PTR);
        for (Value phi : loop.header().phis()) {
            if (phi.type() != Scalar.I1) {
                out.store(results, copyOf(phi));
            }
        }
        out.ret(null);
        return out.function();
    }

    private void copy(Block block) {
        out.moveTo(copyOf(block));
        block.body().forEach(value -> values.put(value, emit(value.op().map(this::copyOf))));
        List<Edge> edges = block.terminator().edges();
        List<Edge> staying = edges.stream().filter(edge -> loop.contains(edge.target())).toList();
        if (block.terminator() instanceof Terminator.Branch(var test, var ifTrue, var ifFalse)
                && (staying.size() == 2 || !hasExit || !isRangeCheck(test))) {
            hasExit |= staying.size() == 1;
            out.branch(copyOf(test), copyOf(ifTrue), copyOf(ifFalse));
        } else {
            out.terminate(new Terminator.Jump(copyOf(staying.getFirst())));
        }
    }

    /**
     * A running floating-point extremum seldom changes, so a predicted branch takes it off the
     * carried path.
     */
    private Value emit(Op<Value> op) {
        if (op instanceof Binary(var kind, var a, var b, _)
                && (kind == BinaryOp.FMINIMUM || kind == BinaryOp.FMAXIMUM)
                && (isCarried(a) || isCarried(b))) {
            return isCarried(a) ? b : a;
        }
        return out.emit(op);
    }

    private boolean isCarried(Value copy) {
        return copy.op() instanceof Op.Phi<Value> && copyOf(loop.header()).equals(copy.block());
    }

    private static boolean isRangeCheck(Value test) {
        return test.op() instanceof Compare(var relation, _, var length)
                && relation.domain() == Domain.UNSIGNED
                && length.op() instanceof Parameter<Value>;
    }

    private Edge copyOf(Edge edge) {
        return loop.contains(edge.target())
                ? new Edge(
                        copyOf(edge.target()), edge.arguments().stream().map(this::copyOf).toList())
                : Edge.to(exit);
    }

    private Block copyOf(Block block) {
        Block copy = blocks.get(block);
        if (copy == null) {
            copy = out.function().addBlock(block.name());
            blocks.put(block, copy);
            for (Value phi : block.phis()) {
                values.put(phi, out.addPhi(copy, phi.type()));
            }
        }
        return copy;
    }

    private Value copyOf(Value value) {
        return values.computeIfAbsent(
                value,
                _ ->
                        value.isConstant()
                                ? out.emit(value.op().map(it -> it))
                                : out.function().addParameter(value.type()));
    }
}
