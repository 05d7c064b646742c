package dev.lanewise.core.bytecode;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.function.BiFunction;

/** An instruction or JDK method from primitives to a primitive, spelled out in IR. */
record Operation(int arity, BiFunction<Iteration, List<Value>, Value> definition) {
    @FunctionalInterface
    interface OfTwo {
        Value apply(Iteration ir, Value x, Value y);
    }

    static Operation of(BiFunction<Iteration, Value, Value> definition) {
        return new Operation(1, (ir, operands) -> definition.apply(ir, operands.getFirst()));
    }

    static Operation of(OfTwo definition) {
        return new Operation(
                2, (ir, operands) -> definition.apply(ir, operands.get(0), operands.get(1)));
    }

    static Operation of(UnaryOp op) {
        return of((ir, x) -> ir.unary(op, x));
    }

    static Operation of(BinaryOp op) {
        return of((ir, x, y) -> ir.binary(op, x, y));
    }

    static Operation of(CastOp op, Scalar result) {
        return of((ir, x) -> ir.cast(op, x, result));
    }

    /** This operation with another applied to its result. */
    Operation then(BiFunction<Iteration, Value, Value> next) {
        return new Operation(
                arity, (ir, operands) -> next.apply(ir, definition.apply(ir, operands)));
    }
}
