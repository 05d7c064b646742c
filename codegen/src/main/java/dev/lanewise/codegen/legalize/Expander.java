package dev.lanewise.codegen.legalize;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Rewriter;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Folder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each operation that the target lacks. It is also the emitter that expansions write to,
 * so what they emit is expanded in turn; what is too wide for a register waits for the next split.
 */
final class Expander extends Rewriter implements Emitter<Value> {
    /** Far more than any chain of expansions needs, so that a cycle is reported as one. */
    private static final int DEEPEST_EXPANSION = 40;

    private final Shapes shapes;
    private final Emitter<Value> folder = new Folder<>(this::legalize);
    private final Function probes = new Function("probes", Scalar.VOID);
    private final Promotion promotion = new Promotion(this);
    private boolean oversized;
    private int depth;

    Expander(Function function, Shapes shapes) {
        super(function);
        this.shapes = shapes;
    }

    boolean madeOversizedValues() {
        return oversized;
    }

    @Override
    protected Value rewrite(Value value) {
        return emit(onCopies(value));
    }

    @Override
    public Value emit(Op<Value> op) {
        return folder.emit(op);
    }

    /** Whether the target has an operation on each register of a type, whatever the operands. */
    boolean has(BinaryOp op, Type type) {
        return has(op, probe(type), probe(type));
    }

    boolean has(BinaryOp op, Value left, Value right) {
        return has(new Op.Binary<>(op, left, right, Flags.NONE));
    }

    boolean has(UnaryOp op, Type type) {
        return has(new Op.Unary<>(op, probe(type)));
    }

    /** Whether the target has a cast between elements of one width. */
    boolean has(CastOp op, Type from, Scalar to) {
        Value operand = probe(from);
        return has(new Op.Cast<>(op, operand, operand.type().withElement(to)));
    }

    boolean has(Op<Value> op) {
        return !Promotion.applies(op) && shapes.legality().isLegal(op);
    }

    /** A value of which nothing is known. */
    private Value probe(Type type) {
        return probes.addParameter(type instanceof Wide wide ? shapes.partOf(wide) : type);
    }

    private Value legalize(Op<Value> op) {
        if (op instanceof Op.Leaf<Value>) {
            return out.emit(op);
        }
        if (!shapes.fits(op)) {
            oversized = true;
            return out.emit(op);
        }
        if (++depth > DEEPEST_EXPANSION) {
            throw lacks(op);
        }
        boolean isNarrow = Promotion.applies(op);
        Value result = isNarrow ? promotion.promote(op) : reduceStrength(op);
        if (result == null) {
            result = !isNarrow && shapes.legality().isLegal(op) ? out.emit(op) : expand(op);
        }
        depth--;
        return result;
    }

    /** What pays even where the target has the operation. */
    private @Nullable Value reduceStrength(Op<Value> op) {
        if (op instanceof Op.Cast(var kind, var lane, Scalar real)
                && kind == CastOp.BITCAST
                && real.isFloat()
                && lane.op() instanceof Op.ExtractLane(var vector, int index)) {
            // The lane need not leave the vector registers.
            return emit(new Op.ExtractLane<>(cast(kind, vector, real), index));
        }
        if (op instanceof Op.Binary(var kind, var left, var right, _)
                && kind == BinaryOp.OR
                && isComplement(left)
                && isComplement(right)) {
            return not(and(not(left), not(right)));
        }
        if (op instanceof Op.Binary(var kind, var left, var right, _)
                && kind.isDivision()
                && right.op() instanceof Op.Splat(var divisor, _)) {
            return new UniformDivision(this).divide(kind, left, divisor);
        }
        if (!(op instanceof Op.Binary(var kind, var left, var right, _))
                || !right.isConstant()
                || right.is(0)) {
            return null;
        }
        long constant = right.constant().orElseThrow();
        if (kind == BinaryOp.MUL && left.type() instanceof Wide && Long.bitCount(constant) == 1) {
            return binary(BinaryOp.SHL, left, Long.numberOfTrailingZeros(constant));
        }
        return kind.isDivision() ? Division.byConstant(kind, left, constant, this) : null;
    }

    private static boolean isComplement(Value value) {
        return value.type() instanceof Mask
                && value.op() instanceof Op.Binary(var op, _, var ones, _)
                && op == BinaryOp.XOR
                && ones.is(-1);
    }

    private Value expand(Op<Value> op) {
        Value result = Promotion.applies(op) ? null : shapes.legality().expand(op, this);
        if (result == null) {
            result = sharedExpansion(op);
        }
        if (result == null) {
            result = new Scalarization(this).expand(op);
        }
        if (result == null) {
            throw lacks(op);
        }
        return result;
    }

    private @Nullable Value sharedExpansion(Op<Value> op) {
        return switch (op) {
            case Op.Unary(var kind, var a) ->
                    kind.isFloat()
                            ? new FloatExpansions(this).unary(kind, a)
                            : new BitExpansions(this).unary(kind, a);
            case Op.Binary(var kind, var a, var b, _) ->
                    kind.isFloat()
                            ? new FloatExpansions(this).binary(kind, a, b)
                            : new IntegerExpansions(this).binary(kind, a, b);
            case Op.Compare(var relation, var a, var b) ->
                    relation.isFloat()
                            ? new FloatExpansions(this).compare(relation, a, b)
                            : new IntegerExpansions(this).compare(relation, a, b);
            case Op.Cast(var kind, var a, var type) -> new CastExpansions(this).cast(kind, a, type);
            case Op.Select(var test, var a, var b) when a.type() instanceof Mask ->
                    or(and(test, a), and(not(test), b));
            case Op.Lookup(var table, var indexes) ->
                    new Lookups(shapes, this).lookup(new Parts(List.of(table)), indexes);
            case Op.CompressStore<Value> _, Op.ExpandLoad<Value> _ ->
                    new PackedAccesses(this).halve(op);
            case Op.CrossLane<Value> across -> new LaneExpansions(this).expand(across);
            default -> null;
        };
    }

    private static IllegalStateException lacks(Op<Value> op) {
        List<Type> types = op.operands().map(Value::type);
        return new IllegalStateException("the target lacks " + op + " on " + types);
    }
}
