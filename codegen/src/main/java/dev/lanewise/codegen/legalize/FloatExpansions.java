package dev.lanewise.codegen.legalize;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/** Floating-point operations from compares, selects and bit logic. Null means lane by lane. */
record FloatExpansions(Expander out) {
    @Nullable Value unary(UnaryOp op, Value a) {
        Scalar element = a.type().element();
        return switch (op) {
            case FNEG -> onBits(BinaryOp.XOR, a, out.constant(a.type(), element.signedMin()));
            case FABS -> onBits(BinaryOp.AND, a, out.constant(a.type(), element.signedMax()));
            default -> null;
        };
    }

    @Nullable Value binary(BinaryOp op, Value a, Value b) {
        return switch (op) {
            case FMINIMUM -> extremum(Relation.FOLT, BinaryOp.OR, a, b);
            case FMAXIMUM -> extremum(Relation.FOGT, BinaryOp.AND, a, b);
            case FMINNUM -> out.select(isNaN(b), a, pick(Relation.FOLT, a, b));
            case FMAXNUM -> out.select(isNaN(b), a, pick(Relation.FOGT, a, b));
            default -> null;
        };
    }

    @Nullable Value compare(Relation relation, Value a, Value b) {
        if (relation.holdsIfUnordered() || out.has(new Op.Compare<>(relation.negated(), a, b))) {
            return out.not(out.compare(relation.negated(), a, b));
        }
        return switch (relation) {
            case FORD ->
                    out.and(out.compare(Relation.FOEQ, a, a), out.compare(Relation.FOEQ, b, b));
            case FONE -> either(Relation.FOLT, Relation.FOGT, a, b);
            case FOLE -> either(Relation.FOLT, Relation.FOEQ, a, b);
            case FOGE -> either(Relation.FOGT, Relation.FOEQ, a, b);
            default -> null;
        };
    }

    /**
     * Picking in both orders gives one value twice, unless the operands are two zeros or one is a
     * NaN. Combining the bits settles the zeros.
     */
    private Value extremum(Relation wins, BinaryOp mergeZeros, Value a, Value b) {
        Value merged = onBits(mergeZeros, pick(wins, a, b), pick(wins, b, a));
        if (mergeZeros == BinaryOp.OR) {
            return merged; // Setting more bits of a NaN leaves a NaN.
        }
        Value nan = out.floatConstant(a.type(), Double.NaN);
        return out.select(out.compare(Relation.FUNO, a, b), nan, merged);
    }

    private Value pick(Relation wins, Value a, Value b) {
        return out.select(out.compare(wins, a, b), a, b);
    }

    private Value either(Relation first, Relation second, Value a, Value b) {
        return out.or(out.compare(first, a, b), out.compare(second, a, b));
    }

    private Value isNaN(Value a) {
        return out.compare(Relation.FUNO, a, a);
    }

    private Value onBits(BinaryOp op, Value a, Value b) {
        Value bits =
                out.binary(op, LaneExpansions.toNumbers(a, out), LaneExpansions.toNumbers(b, out));
        return out.cast(CastOp.BITCAST, bits, a.type().element());
    }
}
