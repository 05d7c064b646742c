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
    /**
     * {@code old op amount} in the lanes where a mask is set, or clear; {@code old} in the others.
     */
    private record Update(BinaryOp op, Value old, Value amount, Value mask, boolean whereSet) {}

    Register select(Select<Value> op) {
        Register found = new TableLookups(out).ofTwoTables(op);
        if (found != null) {
            return found;
        }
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
        return betterFlipped && masks.complementsFreely(condition)
                ? byPredicate(masks.complement(condition), ifFalse, ifTrue)
                : byPredicate(out.register(condition), ifTrue, ifFalse);
    }

    /** A scalar condition as a mask of one lane. */
    private Register laneFor(Value condition, Type type) {
        if (condition.op() instanceof Compare(var relation, var left, var right)
                && left.type().equals(type)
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
        if (ifFalse.is(0) || ifTrue.is(0)) {
            return keep(ifFalse.is(0) ? ifTrue : ifFalse, mask, ifFalse.is(0));
        }
        if (ifTrue.is(-1)) {
            return SingleInstruction.of(PORD, mask, ifFalse, true).emit(out, type, null);
        }
        Update update = updateOf(ifFalse, ifTrue, mask, true);
        update = update != null ? update : updateOf(ifTrue, ifFalse, mask, false);
        if (update != null) {
            return emit(update);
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
        Update update = updateBy(op.op(), op.left(), op.right());
        if (update == null && op.op().isCommutative()) {
            update = updateBy(op.op(), op.right(), op.left());
        }
        return update == null ? null : emit(update);
    }

    private @Nullable Update updateBy(BinaryOp op, Value old, Value choice) {
        if (!(out.folded(choice) instanceof Select(var mask, var ifTrue, var ifFalse))) {
            return null;
        }
        if (ifFalse.is(0)) {
            return new Update(op, old, ifTrue, mask, true);
        }
        boolean canInvert = !out.isa.hasAvx512() || masks.complementsFreely(mask);
        return ifTrue.is(0) && canInvert ? new Update(op, old, ifFalse, mask, false) : null;
    }

    private @Nullable Update updateOf(Value old, Value changed, Value mask, boolean whereSet) {
        if (!(out.folded(changed) instanceof Binary(var op, var left, var right, _))
                || !ignoresZero(op)) {
            return null;
        }
        if (left.equals(old)) {
            return new Update(op, old, right, mask, whereSet);
        }
        return op.isCommutative() && right.equals(old)
                ? new Update(op, old, left, mask, whereSet)
                : null;
    }

    private static boolean ignoresZero(BinaryOp op) {
        return op == BinaryOp.ADD || op == BinaryOp.SUB || op == BinaryOp.OR || op == BinaryOp.XOR;
    }

    private Register emit(Update update) {
        Type type = update.old.type();
        int bits = bitsOf(type);
        Register old = out.register(update.old);
        Opcode opcode = requireNonNull(LaneOpcodes.of(update.op, type));
        if (out.isa.hasAvx512()) {
            Register mask =
                    update.whereSet ? out.register(update.mask) : masks.complement(update.mask);
            var under = new Builder.Predication(mask, old);
            return out.masked(
                    new Variant(opcode, bits), under, use(old), out.source(update.amount));
        }
        Value inverted = Masks.negationOf(update.mask);
        Value mask = inverted != null ? inverted : update.mask;
        boolean whereSet = update.whereSet == (inverted == null);
        if (whereSet && update.op == BinaryOp.ADD && update.amount.is(1)) {
            return out.binary(LaneOpcodes.subtract(type.laneBits()), bits, old, out.register(mask));
        }
        return out.binary(opcode, bits, old, keep(update.amount, mask, whereSet));
    }

    /** A value where a vector mask is set, or where it is clear; zero in the other lanes. */
    private Register keep(Value value, Value mask, boolean whereSet) {
        return whereSet && value.is(-1)
                ? out.register(mask)
                : SingleInstruction.of(whereSet ? PANDD : PANDND, mask, value, whereSet)
                        .emit(out, value.type(), null);
    }
}
