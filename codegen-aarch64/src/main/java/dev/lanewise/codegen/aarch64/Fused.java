package dev.lanewise.codegen.aarch64;

import dev.lanewise.core.ir.Op.Fma;
import dev.lanewise.core.ir.Op.Unary;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;

/** A fused multiply-add, with any negation of a factor turned into a subtraction. */
record Fused(Value addend, Value left, Value right, boolean subtracts) {
    static Fused of(Fma<Value> fma) {
        Value left = withoutNegation(fma.left());
        Value right = withoutNegation(fma.right());
        return new Fused(
                fma.addend(), left, right, left.equals(fma.left()) != right.equals(fma.right()));
    }

    private static Value withoutNegation(Value value) {
        return value.op() instanceof Unary(var op, var operand) && op == UnaryOp.FNEG
                ? operand
                : value;
    }
}
