package dev.lanewise.codegen.legalize;

import static dev.lanewise.core.ir.BinaryOp.AND;
import static dev.lanewise.core.ir.BinaryOp.ASHR;
import static dev.lanewise.core.ir.BinaryOp.LSHR;
import static dev.lanewise.core.ir.BinaryOp.MUL;
import static dev.lanewise.core.ir.BinaryOp.SHL;
import static dev.lanewise.core.ir.BinaryOp.SMULH;
import static dev.lanewise.core.ir.BinaryOp.UMAX;
import static dev.lanewise.core.ir.BinaryOp.UMIN;
import static dev.lanewise.core.ir.BinaryOp.USUB_SAT;
import static dev.lanewise.core.ir.BinaryOp.XOR;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Integer arithmetic and compares from simpler ones. Null means lane by lane. */
record IntegerExpansions(Expander out) {
    private static final long LOW_WORD = 0xFFFF_FFFFL;

    @Nullable Value binary(BinaryOp op, Value a, Value b) {
        Type type = a.type();
        return switch (op) {
            case SMIN -> out.select(out.compare(Relation.SLT, a, b), a, b);
            case SMAX -> out.select(out.compare(Relation.SGT, a, b), a, b);
            case UMIN ->
                    out.has(USUB_SAT, type)
                            ? out.sub(a, out.binary(USUB_SAT, a, b))
                            : out.select(out.compare(Relation.ULT, a, b), a, b);
            case UMAX ->
                    out.has(USUB_SAT, type)
                            ? out.add(b, out.binary(USUB_SAT, a, b))
                            : out.select(out.compare(Relation.UGT, a, b), a, b);
            case UADD_SAT -> out.add(a, out.binary(UMIN, out.not(a), b));
            case USUB_SAT -> out.sub(out.binary(UMAX, a, b), b);
            case SADD_SAT -> saturate(a, out.add(a, b), out.not(out.xor(a, b)));
            case SSUB_SAT -> saturate(a, out.sub(a, b), out.xor(a, b));
            case UAVG -> out.sub(out.or(a, b), out.binary(LSHR, out.xor(a, b), 1));
            case UABD ->
                    out.has(USUB_SAT, type)
                            ? out.or(out.binary(USUB_SAT, a, b), out.binary(USUB_SAT, b, a))
                            : out.sub(out.binary(UMAX, a, b), out.binary(UMIN, a, b));
            case ROTL -> rotate(a, b);
            case SHL, LSHR, ASHR -> shift(op, a, b);
            case MUL -> type.laneBits() < Integer.SIZE ? widened(op, a, b, false) : null;
            case SMULH, UMULH -> multiplyHigh(a, b, op == SMULH);
            case SDIV, UDIV, SREM, UREM -> Division.byVariable(op, a, b, out);
            default -> null;
        };
    }

    @Nullable Value compare(Relation relation, Value a, Value b) {
        if (out.has(new Op.Compare<>(relation.negated(), a, b))) {
            return out.not(out.compare(relation.negated(), a, b));
        }
        if (relation.domain() != Relation.Domain.UNSIGNED) {
            return null;
        }
        if (relation.holdsIfEqual() && out.has(UMIN, a.type())) {
            return out.compare(Relation.EQ, out.binary(UMIN, a, b), relation.holdsIfLess() ? a : b);
        }
        long sign = a.type().element().signedMin();
        return out.compare(
                relation.in(Relation.Domain.SIGNED),
                out.binary(XOR, a, sign),
                out.binary(XOR, b, sign));
    }

    /** The result has overflowed if it moved away from zero and yet its sign changed. */
    private Value saturate(Value from, Value result, Value awayFromZero) {
        Type type = from.type();
        Value overflow = out.compare(Relation.SLT, out.and(awayFromZero, out.xor(from, result)), 0);
        Value limit =
                out.select(
                        out.compare(Relation.SLT, from, 0),
                        out.constant(type, type.element().signedMin()),
                        out.constant(type, type.element().signedMax()));
        return out.select(overflow, limit, result);
    }

    private Value rotate(Value a, Value count) {
        int last = a.type().laneBits() - 1;
        Value left = uniformly(count, n -> out.binary(AND, n, last));
        Value right = uniformly(count, n -> out.binary(AND, out.negate(n), last));
        return out.or(out.binary(SHL, a, left), out.binary(LSHR, a, right));
    }

    private @Nullable Value shift(BinaryOp op, Value a, Value count) {
        Type type = a.type();
        if (op == SHL && count.is(1)) {
            return out.add(a, a);
        }
        if (op == ASHR && count.is(type.laneBits() - 1)) {
            return LaneExpansions.toNumbers(out.compare(Relation.SLT, a, 0), out);
        }
        if (op == ASHR && out.has(LSHR, a, count)) {
            Value sign = out.binary(LSHR, out.constant(type, type.element().signedMin()), count);
            return out.sub(out.xor(out.binary(LSHR, a, count), sign), sign);
        }
        if (type.laneBits() >= Integer.SIZE) {
            return null;
        }
        boolean uniform = count.isConstant() || count.op() instanceof Op.Splat<Value>;
        return uniform || out.has(op, type.withElement(Scalar.I32))
                ? widened(op, a, count, op == ASHR)
                : shiftBitByBit(op, a, count);
    }

    /** Shifts by each power of two in the lanes whose count has it. */
    private Value shiftBitByBit(BinaryOp op, Value a, Value count) {
        Value result = a;
        for (int distance = 1; distance < a.type().laneBits(); distance *= 2) {
            Value skip = out.compare(Relation.EQ, out.binary(AND, count, distance), 0);
            result = out.select(skip, result, out.binary(op, result, distance));
        }
        return result;
    }

    private @Nullable Value multiplyHigh(Value a, Value b, boolean signed) {
        Type type = a.type();
        int bits = type.laneBits();
        if (bits >= Integer.SIZE && !out.has(MUL, type.withElement(Scalar.I64))) {
            return null;
        }
        if (bits < Long.SIZE) {
            Value product = out.mul(widen(a, signed), widen(b, signed));
            return out.resize(out.binary(LSHR, product, bits), type.element(), false);
        }
        if (signed) {
            Value high = out.binary(BinaryOp.UMULH, a, b);
            high = out.sub(high, out.and(out.binary(ASHR, a, bits - 1), b));
            return out.sub(high, out.and(out.binary(ASHR, b, bits - 1), a));
        }
        Value middle = out.add(out.mul(high(a), low(b)), high(out.mul(low(a), low(b))));
        Value carry = out.add(out.mul(low(a), high(b)), low(middle));
        return out.add(out.mul(high(a), high(b)), out.add(high(middle), high(carry)));
    }

    private Value low(Value word) {
        return out.binary(AND, word, LOW_WORD);
    }

    private Value high(Value word) {
        return out.binary(LSHR, word, Integer.SIZE);
    }

    private Value widened(BinaryOp op, Value a, Value b, boolean signed) {
        Value wide = out.binary(op, widen(a, signed), widen(b, signed));
        return out.resize(wide, a.type().element(), false);
    }

    private Value widen(Value a, boolean signed) {
        Scalar wider = Scalar.integer(2 * a.type().laneBits());
        return uniformly(a, narrow -> out.resize(narrow, wider, signed));
    }

    /** Works on a splat's scalar, since many targets shift only by a count that all lanes share. */
    private Value uniformly(Value a, UnaryOperator<Value> compute) {
        return a.op() instanceof Op.Splat(var scalar, var type)
                ? out.splat(compute.apply(scalar), type.lanes())
                : compute.apply(a);
    }
}
