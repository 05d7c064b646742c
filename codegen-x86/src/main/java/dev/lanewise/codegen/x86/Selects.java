package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.Opcode.*;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Op.Select;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Choices between vectors, or between floating-point scalars, made as cheaply as their shape
 * allows.
 */
record Selects(Builder out, Comparisons comparisons, Masks masks) {
    Register select(Select<Value> op) {
        Type type = op.type();
        SingleInstruction extreme = SingleInstruction.match(op, out.isa);
        if (extreme != null) {
            return extreme.emit(out, type, null);
        }
        Value inverted = Masks.negationOf(op.condition());
        Value condition = inverted != null ? inverted : op.condition();
        Value ifTrue = inverted != null ? op.ifFalse() : op.ifTrue();
        Value ifFalse = inverted != null ? op.ifTrue() : op.ifFalse();
        if (type instanceof Scalar) {
            Register mask = laneFor(condition, type);
            return out.blend(
                    type.laneBits(), XMM, mask, out.operand(ifTrue), out.register(ifFalse));
        }
        if (!out.isa.hasAvx512()) {
            return byVector(condition, ifTrue, ifFalse);
        }
        if (type instanceof Mask) {
            return masks.select(condition, ifTrue, ifFalse);
        }
        boolean betterFlipped =
                ifTrue.is(0) || (maskable(ifTrue) == null && maskable(ifFalse) != null);
        return betterFlipped && out.folded(condition) instanceof Compare<Value>
                ? byPredicate(masks.complement(condition), ifFalse, ifTrue)
                : byPredicate(out.register(condition), ifTrue, ifFalse);
    }

    /** A scalar condition as a mask of one lane. */
    private Register laneFor(Value condition, Type type) {
        if (condition.op() instanceof Compare(var relation, var left, var right)
                && left.type() == type
                && Comparisons.takes(relation, out.isa)) {
            return comparisons.compare(relation, left, right, null);
        }
        return masks.splat(condition, XMM);
    }

    private @Nullable SingleInstruction maskable(Value value) {
        Op<Value> op = out.folded(value);
        SingleInstruction single = op == null ? null : SingleInstruction.match(op, out.isa);
        return single != null && single.isMaskable(value.type()) ? single : null;
    }

    private Register byPredicate(Register mask, Value ifTrue, Value ifFalse) {
        Type type = ifTrue.type();
        SingleInstruction single = maskable(ifTrue);
        if (single == null && !ifFalse.is(0)) {
            return out.blend(
                    type.laneBits(), bitsOf(type), mask, out.source(ifTrue), out.register(ifFalse));
        }
        var under = new Builder.Predication(mask, ifFalse.is(0) ? null : out.register(ifFalse));
        if (single != null) {
            return single.emit(out, type, under);
        }
        Variant move = new Variant(LaneOpcodes.maskedMove(type.laneBits()), bitsOf(type));
        return out.masked(move, under, out.source(ifTrue));
    }

    private Register byVector(Value mask, Value ifTrue, Value ifFalse) {
        Type type = ifTrue.type();
        if (ifFalse.is(0)) {
            return ifTrue.is(-1)
                    ? out.register(mask)
                    : SingleInstruction.of(PANDD, mask, ifTrue, true).emit(out, type, null);
        }
        if (ifTrue.is(0) || ifTrue.is(-1)) {
            Opcode opcode = ifTrue.is(0) ? PANDND : PORD;
            return SingleInstruction.of(opcode, mask, ifFalse, false).emit(out, type, null);
        }
        if (out.folded(ifTrue) instanceof Binary(var op, var left, var right, _)
                && ignoresZero(op)) {
            if (left.equals(ifFalse) || (op.isCommutative() && right.equals(ifFalse))) {
                return update(op, ifFalse, mask, left.equals(ifFalse) ? right : left);
            }
        }
        return out.blend(
                type.laneBits(),
                bitsOf(type),
                out.register(mask),
                out.source(ifTrue),
                out.register(ifFalse));
    }

    /**
     * {@code x op (mask ? y : 0)} as a conditional update of x, or null if it has another shape.
     */
    @Nullable Register asUpdate(Binary<Value> op) {
        if (!ignoresZero(op.op()) || (op.op().isBitwise() && op.type().laneBits() < Integer.SIZE)) {
            return null;
        }
        if (out.folded(op.right()) instanceof Select(var mask, var amount, var zero)
                && zero.is(0)) {
            return update(op.op(), op.left(), mask, amount);
        }
        return op.op().isCommutative()
                        && out.folded(op.left()) instanceof Select(var mask, var amount, var zero)
                        && zero.is(0)
                ? update(op.op(), op.right(), mask, amount)
                : null;
    }

    private static boolean ignoresZero(BinaryOp op) {
        return op == BinaryOp.ADD || op == BinaryOp.SUB || op == BinaryOp.OR || op == BinaryOp.XOR;
    }

    private Register update(BinaryOp op, Value value, Value mask, Value amount) {
        Type type = value.type();
        int bits = bitsOf(type);
        Register old = out.register(value);
        Opcode opcode = requireNonNull(LaneOpcodes.of(op, type));
        if (out.isa.hasAvx512()) {
            var under = new Builder.Predication(out.register(mask), old);
            return out.masked(new Variant(opcode, bits), under, use(old), out.source(amount));
        }
        if (op == BinaryOp.ADD && amount.is(1)) {
            return out.binary(LaneOpcodes.subtract(type.laneBits()), bits, old, out.register(mask));
        }
        Register part =
                amount.is(-1)
                        ? out.register(mask)
                        : SingleInstruction.of(PANDD, mask, amount, true).emit(out, type, null);
        return out.binary(opcode, bits, old, part);
    }
}
