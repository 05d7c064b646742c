package dev.lanewise.core.ir;

import dev.lanewise.core.ir.Type.Scalar;
import java.util.function.BiFunction;

/** Small functions for tests of the IR itself. */
public final class Samples {
    private Samples() {}

    /** A function of one block that returns what {@code body} makes of its parameters. */
    public static Function returning(
            Type result, BiFunction<IrBuilder, Value[], Value> body, Type... parameters) {
        Function function = new Function("f", result);
        for (Type parameter : parameters) {
            function.addParameter(parameter);
        }
        IrBuilder ir = new IrBuilder(function);
        Value value = body.apply(ir, function.parameters().toArray(Value[]::new));
        ir.ret(result == Scalar.VOID ? null : value);
        return function;
    }

    /** Exchanges {@code a} and {@code b} on each of {@code n - 1} back edges; returns {@code a}. */
    public static Function exchange() {
        Function function = new Function("exchange", Scalar.I32);
        Value n = function.addParameter(Scalar.I32).named("n");
        IrBuilder ir = new IrBuilder(function);
        Block loop = function.addBlock("loop");
        Block exit = function.addBlock("exit");
        Value i = ir.addPhi(loop, Scalar.I32).named("i");
        Value a = ir.addPhi(loop, Scalar.I32).named("a");
        Value b = ir.addPhi(loop, Scalar.I32).named("b");
        ir.jump(loop, ir.constant(Scalar.I32, 0), ir.constant(Scalar.I32, 7), n);
        Value next = ir.moveTo(loop).binary(BinaryOp.ADD, i, 1).named("i");
        ir.branch(ir.compare(Relation.SLT, next, n), Edge.to(loop, next, b, a), Edge.to(exit));
        ir.moveTo(exit).ret(a);
        return function;
    }
}
