package dev.lanewise.core.ir;

import dev.lanewise.core.ir.Type.Scalar;
import java.util.List;

/**
 * Why a function stops at a check. It says so by a call that does not return:
 *
 * <pre>void lanewise_fail(int32_t fault, int32_t line, int64_t index, int64_t length)</pre>
 */
public enum Fault {
    /** An access lies outside its array. Only this fault gives an index and a length. */
    INDEX(1),
    DIVISION_BY_ZERO(2),
    /** Exact arithmetic has no result. */
    OVERFLOW(3),
    /** One of the index checks of {@link java.util.Objects} fails. */
    RANGE(4),
    /** The bounds of a clamp are the wrong way round. */
    CLAMP(5),
    /** The function reaches Java's {@code throw} or LLVM's {@code unreachable}. */
    ABORT(6);

    /** The function that is called. */
    public static final Symbol HANDLER = Symbol.external("lanewise_fail");

    private static final List<Scalar> PARAMETERS =
            List.of(Scalar.I32, Scalar.I32, Scalar.I64, Scalar.I64);

    private final int code;

    Fault(int code) {
        this.code = code;
    }

    /** The handler's first argument. */
    public int code() {
        return code;
    }

    /** Ends the current block with this fault. */
    public void raise(IrBuilder out, int line) {
        raise(out, line, out.i64(0), out.i64(0));
    }

    /** Ends the current block with this fault, and with two signed integers that explain it. */
    public void raise(IrBuilder out, int line, Value index, Value length) {
        List<Value> arguments =
                List.of(
                        out.constant(Scalar.I32, code),
                        out.constant(Scalar.I32, line),
                        out.resize(index, Scalar.I64, true),
                        out.resize(length, Scalar.I64, true));
        out.emit(new Op.Call<>(Scalar.VOID, Callee.of(HANDLER, Callee.Purity.NONE), arguments));
        out.terminate(new Terminator.Unreachable());
    }

    /** Whether a value is the call with which a block raises a fault. */
    public static boolean isRaisedBy(Value value) {
        return value.op() instanceof Op.Call(var type, var callee, var arguments)
                && type == Scalar.VOID
                && HANDLER.equals(callee.symbol())
                && arguments.stream().map(Value::type).toList().equals(PARAMETERS)
                && value.block() instanceof Block block
                && block.body().getLast().equals(value)
                && block.terminator() instanceof Terminator.Unreachable;
    }

    /** A weak definition of the handler that traps, for programs that have none of their own. */
    public static IrModule.Definition trappingHandler() {
        Function handler = new Function(HANDLER.name(), Scalar.VOID);
        PARAMETERS.forEach(handler::addParameter);
        new IrBuilder(handler).terminate(new Terminator.Unreachable());
        return new IrModule.Definition(
                new Symbol(HANDLER.name(), Symbol.Binding.WEAK, Symbol.Visibility.DEFAULT, 0),
                handler);
    }
}
