package dev.lanewise.codegen.x86;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.Constant;
import dev.lanewise.core.ir.Op.Splat;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Value;

/** Tells from a value's own operation that it is narrower than its type. */
final class Ranges {
    private Ranges() {}

    /** Whether every lane is a number that so many bits hold without a sign. */
    static boolean fitsUnsigned(Value value, int bits) {
        return switch (unsplat(value).op()) {
            case Constant(var type, long constant) ->
                    type.element().unsigned(constant) >>> bits == 0;
            case Cast(var kind, var operand, _) when kind == CastOp.ZEXT ->
                    operand.type().laneBits() <= bits;
            case Binary(var kind, _, var mask, _) when kind == BinaryOp.AND ->
                    mask.isConstant() && fitsUnsigned(mask, bits);
            case Binary(var kind, _, var count, _) when kind == BinaryOp.LSHR ->
                    leaves(count, bits);
            default -> false;
        };
    }

    /** Whether every lane is a number that so many bits hold in two's complement. */
    static boolean fitsSigned(Value value, int bits) {
        return switch (unsplat(value).op()) {
            case Constant(_, long constant) -> constant << -bits >> -bits == constant;
            case Cast(var kind, var operand, _) when kind == CastOp.SEXT ->
                    operand.type().laneBits() <= bits;
            case Binary(var kind, _, var count, _) when kind == BinaryOp.ASHR ->
                    leaves(count, bits);
            default -> value.type() instanceof Mask || fitsUnsigned(value, bits - 1);
        };
    }

    private static Value unsplat(Value value) {
        return value.op() instanceof Splat(var scalar, _) ? scalar : value;
    }

    /** Whether a shift to the right by a count leaves at most so many of the operand's bits. */
    private static boolean leaves(Value count, int bits) {
        return count.type().laneBits() - count.constant().orElse(0) <= bits;
    }
}
