package dev.lanewise.driver.site;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import dev.lanewise.core.ir.Value;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

/** Compares a gate's bytecode with the interpreter. */
class GateWriterTest {
    private static final long[] EDGES = {
        0, 1, -1, 7, -200, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE
    };

    private interface Expression {
        Value of(IrBuilder builder, Value x, Value y);
    }

    /** A function of two {@code i64} that applies the expression to them at the given width. */
    private static Value build(IrBuilder builder, Scalar type, Expression expression) {
        Value x = resize(builder, builder.function().addParameter(Scalar.I64), type);
        Value y = resize(builder, builder.function().addParameter(Scalar.I64), type);
        return resize(builder, expression.of(builder, x, y), Scalar.I64);
    }

    private static Value resize(IrBuilder builder, Value value, Scalar to) {
        CastOp op = to == Scalar.I64 ? CastOp.SEXT : CastOp.TRUNC;
        return value.type() == to ? value : builder.emit(new Op.Cast<>(op, value, to));
    }

    private static void check(Expression expression) throws Throwable {
        for (Scalar type : List.of(Scalar.I16, Scalar.I32, Scalar.I64)) {
            IrBuilder oracle = new IrBuilder(new Function("oracle", Scalar.I64));
            oracle.ret(build(oracle, type, expression));
            IrBuilder gate = new IrBuilder(new Function("gate", Scalar.I1));
            Value computed = build(gate, type, expression);
            gate.ret(gate.compare(Relation.EQ, computed, gate.function().addParameter(Scalar.I64)));
            SiteClass owner = new SiteClass("dev/lanewise/driver/site/Gate");
            GateWriter.Written written = GateWriter.write(gate.function(), owner);
            Lookup defined = MethodHandles.lookup().defineHiddenClass(owner.finish(), true);
            MethodType signature =
                    MethodType.fromMethodDescriptorString(written.method().getDescriptor(), null);
            MethodHandle handle =
                    defined.findStatic(
                            defined.lookupClass(), written.method().getName(), signature);
            for (long x : EDGES) {
                for (long y : EDGES) {
                    long result =
                            new Interpreter(oracle.function(), 1).run(new Memory(), x, y).result();
                    for (long guess : new long[] {result, result + 1}) {
                        List<Long> all = List.of(x, y, guess);
                        List<Long> passed = written.parameters().stream().map(all::get).toList();
                        assertEquals(
                                guess == result,
                                handle.invokeWithArguments(passed),
                                type + " " + all);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(mode = Mode.MATCH_NONE, names = "F.*")
    void binary(BinaryOp op) throws Throwable {
        check(
                (builder, x, y) ->
                        op.isShift() || op.isDivision()
                                ? builder.binary(op, x, 3)
                                : builder.binary(op, x, y));
    }

    @ParameterizedTest
    @EnumSource(mode = Mode.MATCH_NONE, names = "F.*")
    void compareAndSelect(Relation relation) throws Throwable {
        check(
                (builder, x, y) ->
                        builder.select(builder.compare(relation, x, y), x, builder.not(y)));
    }

    @ParameterizedTest
    @EnumSource(names = {"ABS", "CTPOP", "CTLZ", "CTTZ", "BSWAP", "BITREVERSE"})
    void unary(UnaryOp op) throws Throwable {
        check((builder, x, _) -> builder.unary(op, x));
    }

    @ParameterizedTest
    @EnumSource(names = {"TRUNC", "TRUNC_SAT_SIGNED", "TRUNC_SAT_UNSIGNED"})
    void narrowAndZeroExtend(CastOp op) throws Throwable {
        check(
                (builder, x, _) -> {
                    Value narrow = builder.emit(new Op.Cast<>(op, x, Scalar.I8));
                    return builder.emit(new Op.Cast<>(CastOp.ZEXT, narrow, x.type()));
                });
    }
}
