package dev.lanewise.core.text;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Value;

/** Spells LLVM's casts with the IR's, which take fewer types. */
final class Conversions {
    private Conversions() {}

    static Value convert(CastOp op, Value operand, Type to, Scope out) {
        Type from = operand.type();
        if (op == CastOp.BITCAST && from instanceof Mask && to instanceof Mask) {
            return out.emit(new Op.Cast<>(CastOp.RESIZE_MASK, operand, to));
        } else if (op == CastOp.BITCAST && from.equals(to)) {
            return operand;
        } else if (op.isExtension() && from instanceof Mask && to instanceof Vector) {
            Value one = out.constant(to, op == CastOp.SEXT ? -1 : 1);
            return out.emit(
                    new Op.Select<>(out.fit(operand, to.condition()), one, out.constant(to, 0)));
        } else if (op == CastOp.TRUNC && to instanceof Mask) {
            return out.compare(Relation.NE, out.binary(BinaryOp.AND, operand, 1), 0);
        }
        Scalar word = op == CastOp.PTRTOINT || op == CastOp.INTTOPTR ? Scalar.I64 : Scalar.I32;
        switch (op) {
            case SITOFP, UITOFP, INTTOPTR -> {
                if (isNarrower(from, word)) {
                    CastOp extend = op == CastOp.SITOFP ? CastOp.SEXT : CastOp.ZEXT;
                    Value wide = convert(extend, operand, from.withElement(word), out);
                    return convert(op == CastOp.UITOFP ? CastOp.SITOFP : op, wide, to, out);
                }
            }
            case FPTOSI, FPTOUI, PTRTOINT -> {
                if (isNarrower(to, word)) {
                    Value wide = out.cast(op == CastOp.FPTOUI ? CastOp.FPTOSI : op, operand, word);
                    return convert(CastOp.TRUNC, wide, to, out);
                }
            }
            default -> {}
        }
        return out.emit(new Op.Cast<>(op, operand, to));
    }

    private static boolean isNarrower(Type type, Scalar word) {
        return type.element().isInteger() && type.element().bits() < word.bits();
    }
}
