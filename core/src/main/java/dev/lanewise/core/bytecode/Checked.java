package dev.lanewise.core.bytecode;

import static dev.lanewise.core.ir.BinaryOp.ADD;
import static dev.lanewise.core.ir.BinaryOp.ASHR;
import static dev.lanewise.core.ir.BinaryOp.SMULH;
import static dev.lanewise.core.ir.Type.Scalar.I32;
import static dev.lanewise.core.ir.Type.Scalar.I64;

import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import java.util.List;

/** The JDK's exact arithmetic and index checks. An iteration that would throw is left to Java. */
final class Checked {
    private Checked() {}

    static Value add(Iteration ir, Value x, Value y) {
        Value sum = ir.add(x, y);
        ir.exitUnless(ir.compare(Relation.SGE, ir.and(ir.xor(x, sum), ir.xor(y, sum)), 0));
        return sum;
    }

    static Value subtract(Iteration ir, Value x, Value y) {
        Value difference = ir.sub(x, y);
        ir.exitUnless(ir.compare(Relation.SGE, ir.and(ir.xor(x, y), ir.xor(x, difference)), 0));
        return difference;
    }

    /** The product fits if its high half only repeats the sign of its low half. */
    static Value multiply(Iteration ir, Value x, Value y) {
        Value product = ir.mul(x, y);
        Value sign = ir.binary(ASHR, product, x.type().laneBits() - 1);
        ir.exitUnless(ir.compare(Relation.EQ, ir.binary(SMULH, x, y), sign));
        return product;
    }

    static Value toInt(Iteration ir, Value x) {
        Value narrow = ir.cast(CastOp.TRUNC, x, I32);
        ir.exitUnless(ir.compare(Relation.EQ, ir.cast(CastOp.SEXT, narrow, I64), x));
        return narrow;
    }

    /** Adds 1 or -1. */
    static Value step(Iteration ir, Value x, int by) {
        Scalar type = x.type().element();
        ir.exitUnless(
                by > 0
                        ? ir.compare(Relation.SLT, x, type.signedMax())
                        : ir.compare(Relation.SGT, x, type.signedMin()));
        return ir.binary(ADD, x, by);
    }

    /** The operand, which must not be the least value. */
    static Value negatable(Iteration ir, Value x) {
        ir.exitUnless(ir.compare(Relation.SGT, x, x.type().element().signedMin()));
        return x;
    }

    /** Only the least value divided by -1 overflows. */
    static Operation quotient(Operation.OfTwo division) {
        return Operation.of(
                (ir, x, y) -> {
                    Value isAboveLeast = ir.compare(Relation.NE, x, x.type().element().signedMin());
                    ir.exitUnless(ir.or(isAboveLeast, ir.compare(Relation.NE, y, -1)));
                    return division.apply(ir, x, y);
                });
    }

    static Value index(Iteration ir, Value index, Value length) {
        ascending(ir, length);
        ir.exitUnless(ir.compare(Relation.ULT, index, length));
        return index;
    }

    static Value fromTo(Iteration ir, List<Value> operands) {
        ascending(ir, operands.get(0), operands.get(1), operands.get(2));
        return operands.get(0);
    }

    static Value fromSize(Iteration ir, List<Value> operands) {
        Value from = operands.get(0);
        Value length = operands.get(2);
        ascending(ir, from, length);
        ascending(ir, operands.get(1), ir.sub(length, from));
        return from;
    }

    /** Checks that no value is below the one before it, or the first below zero. */
    private static void ascending(Iteration ir, Value... values) {
        Value previous = ir.constant(values[0].type(), 0);
        for (Value value : values) {
            ir.exitUnless(ir.compare(Relation.SLE, previous, value));
            previous = value;
        }
    }
}
