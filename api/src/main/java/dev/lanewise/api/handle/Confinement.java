package dev.lanewise.api.handle;

import static dev.lanewise.core.ir.BinaryOp.AND;
import static dev.lanewise.core.ir.BinaryOp.MUL;
import static dev.lanewise.core.ir.BinaryOp.SDIV;
import static dev.lanewise.core.ir.BinaryOp.SREM;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Fault;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Folder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a function so that nothing in it is undefined, whatever it promised. A pointer becomes
 * an index from its parameter, and a test guards each access and each division, as in bytecode.
 *
 * <pre>
 * q = p + 4 * i; x = load q   =>   if (i >=u length) fail; x = load p + 4 * i
 * </pre>
 *
 * The vectorizer treats these tests like Java's. One on an index that scalar evolution can follow
 * becomes a bound on the trip count, and so costs nothing in the loop. Any other is made for a
 * whole vector ahead of its gather.
 */
final class Confinement extends Rewriter {
    private final Accesses accesses;
    private final Binding binding;
    private final Emitter<Value> ir = new Folder<>(out);

    /** For each pointer of the source, its distance from its parameter, in granules. */
    private final Map<Value, Value> indexes = new HashMap<>();

    private int line;

    Confinement(Function function, Accesses accesses, Binding binding) {
        super(function, binding.confinedSignature());
        this.accesses = accesses;
        this.binding = binding;
    }

    @Override
    protected boolean keepsPhi(Value phi) {
        return phi.type() != Scalar.PTR;
    }

    @Override
    protected @Nullable Value rewrite(Value value) {
        line = value.line();
        if (value.type() == Scalar.PTR) {
            indexes.put(value, newIndex(value));
            return null;
        }
        return switch (value.op()) {
            case Op.Assume<Value> _ -> null;
            case Op.Load(var type, var from, _) -> ir.load(type, address(from, type));
            case Op.Store(var to, var data, _) -> {
                ir.store(address(to, data.type()), copyOf(data));
                yield null;
            }
            case Op.Compare(var relation, _, _) when Accesses.isNullTest(value.op()) ->
                    ir.constant(Scalar.I1, relation == Relation.NE ? -1 : 0);
            case Op.Compare(var relation, var a, var b) when a.type() == Scalar.PTR ->
                    ir.compare(relation.in(Relation.Domain.SIGNED), indexOf(a), indexOf(b));
            default -> defined(value.op().map(this::copyOf).withoutPromises());
        };
    }

    private Value indexOf(Value pointer) {
        return pointer.block() == null ? ir.i64(0) : Objects.requireNonNull(indexes.get(pointer));
    }

    private int granuleOf(Value pointer) {
        Value root = accesses.rootOf(pointer);
        return Math.min(accesses.granuleOf(root), binding.extentOf(root).pointee().unitBytes());
    }

    private Value newIndex(Value pointer) {
        if (pointer.op() instanceof Op.Select(var condition, var a, var b)) {
            return ir.select(copyOf(condition), indexOf(a), indexOf(b));
        }
        Op.Offset<Value> offset = (Op.Offset<Value>) pointer.op();
        int granule = granuleOf(pointer);
        Value distance =
                offset.index().isConstant()
                        ? ir.i64(offset.index().constant().orElseThrow() * offset.scale() / granule)
                        : ir.binary(MUL, copyOf(offset.index()), offset.scale() / granule);
        return ir.add(indexOf(offset.base()), distance);
    }

    /** The address stays in the block of its access, so it is never alive at a loop's header. */
    private Value address(Value pointer, Type accessed) {
        Value root = accesses.rootOf(pointer);
        Pointee.Counted memory = binding.extentOf(root).pointee();
        int granule = granuleOf(pointer);
        int bytes = accessed.element().bytes();
        Value index = indexOf(pointer);
        Value tested = index;
        Value length = out.function().parameters().get(memory.lengthParameter());
        if (granule == memory.unitBytes()
                && index.op() instanceof Op.Cast(var op, var narrow, _)
                && op == CastOp.SEXT
                && narrow.type().equals(length.type())) {
            tested = narrow; // Twice as many of these fit in a vector.
        } else {
            length =
                    ir.binary(
                            MUL, ir.resize(length, Scalar.I64, true), memory.unitBytes() / granule);
        }
        Value count =
                new Pointee.View(granule, memory.lengthParameter())
                        .indexCount(ir, length, granule, bytes);
        require(ir.compare(Relation.ULT, tested, count), Fault.INDEX, tested, length);
        return ir.offset(copyOf(root), index, granule);
    }

    /** Poison could pass a test as one value and be used as another, so there must be none. */
    private Value defined(Op<Value> op) {
        return switch (op) {
            case Op.Binary(var kind, var a, var count, _) when kind.isShift() ->
                    ir.binary(kind, a, ir.binary(AND, count, count.type().laneBits() - 1));
            case Op.Binary(var kind, var a, var b, _) when kind.isDivision() -> {
                checkDivision(kind, a, b);
                yield ir.emit(op);
            }
            case Op.Cast(var kind, var a, var to) when kind == CastOp.FPTOSI ->
                    ir.cast(CastOp.FPTOSI_SAT, a, to.element());
            case Op.Cast(var kind, var a, var to) when kind == CastOp.FPTOUI -> {
                Value zero = ir.floatConstant(a.type(), 0);
                Value limit = ir.floatConstant(a.type(), Math.scalb(1.0, to.laneBits()));
                Value fits =
                        ir.and(
                                ir.compare(Relation.FOGE, a, zero),
                                ir.compare(Relation.FOLT, a, limit));
                yield ir.cast(kind, ir.select(fits, a, zero), to.element());
            }
            default -> ir.emit(op);
        };
    }

    private void checkDivision(BinaryOp op, Value dividend, Value divisor) {
        // Java's division arrives with 1 in the place of -1.
        if (divisor.op() instanceof Op.Select(var test, var one, var original)
                && one.is(1)
                && test.op() instanceof Op.Compare(var relation, var tested, var minusOne)
                && relation == Relation.EQ
                && tested.equals(original)
                && minusOne.is(-1)) {
            require(ir.compare(Relation.NE, original, 0), Fault.DIVISION_BY_ZERO);
            return;
        }
        require(ir.compare(Relation.NE, divisor, 0), Fault.DIVISION_BY_ZERO);
        if (op == SDIV || op == SREM) {
            long least = dividend.type().element().signedMin();
            require(
                    ir.or(
                            ir.compare(Relation.NE, dividend, least),
                            ir.compare(Relation.NE, divisor, -1)),
                    Fault.OVERFLOW);
        }
    }

    private void require(Value condition, Fault fault) {
        require(condition, fault, ir.i64(0), ir.i64(0));
    }

    private void require(Value condition, Fault fault, Value index, Value length) {
        if (!condition.is(-1)) {
            Block passed = out.function().addBlock("checked");
            Block failed = out.function().addBlock("failed");
            out.branch(condition, Edge.to(passed), Edge.to(failed));
            fault.raise(out.moveTo(failed), line, index, length);
            out.moveTo(passed);
        }
    }

    @Override
    protected void rewriteTerminator(Block block) {
        switch (block.terminator()) {
            case Terminator.Jump(var edge) -> out.terminate(new Terminator.Jump(withIndexes(edge)));
            case Terminator.Branch(var test, var ifTrue, var ifFalse) ->
                    out.branch(copyOf(test), withIndexes(ifTrue), withIndexes(ifFalse));
            case Terminator.Unreachable _ when block.body().stream().noneMatch(Fault::isRaisedBy) ->
                    Fault.ABORT.raise(out, line);
            default -> super.rewriteTerminator(block);
        }
    }

    /** The indexes that stand for a block's pointer phis follow its other phis. */
    private Edge withIndexes(Edge edge) {
        Edge copy = copyOf(edge);
        List<Value> arguments = new ArrayList<>(copy.arguments());
        List<Value> phis = edge.target().phis();
        for (int i = 0; i < phis.size(); i++) {
            if (!keepsPhi(phis.get(i))) {
                indexes.computeIfAbsent(phis.get(i), _ -> out.addPhi(copy.target(), Scalar.I64));
                arguments.add(indexOf(edge.arguments().get(i)));
            }
        }
        return new Edge(copy.target(), arguments);
    }
}
