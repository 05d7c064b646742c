package dev.lanewise.core.text;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Folder;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An integer type that no machine has, such as the {@code i33} of a sum in closed form or the
 * {@code i3} of a narrowed switch. Its values are kept sign-extended in a wider type, where
 * compares, selects and phis work on them as they are.
 */
record OddWidth(int bits) {
    private static final Pattern SPELLING =
            Pattern.compile("i(?!(1|8|16|32)$)([1-9]|[1-5][0-9]|6[0-3])");

    /** Takes such a type, if one comes next. */
    static @Nullable OddWidth accept(Cursor in) {
        return in.sees(Token.Kind.WORD) && SPELLING.matcher(in.peek().text()).matches()
                ? new OddWidth(Integer.parseInt(in.next().text().substring(1)))
                : null;
    }

    Scalar container() {
        return bits < Integer.SIZE ? Scalar.I32 : Scalar.I64;
    }

    /** Reads an operand. A constant may be written signed or unsigned. */
    Value operand(Scope scope) {
        Value value = scope.operand(container());
        return value.isConstant() ? wrap(value, scope) : value;
    }

    /** The value of an integer's low bits. */
    Value wrap(Value integer, Scope scope) {
        Emitter<Value> out = new Folder<>(scope);
        int padding = container().bits() - bits;
        Value high = out.binary(BinaryOp.SHL, out.resize(integer, container(), true), padding);
        return out.binary(BinaryOp.ASHR, high, padding);
    }

    Value unsigned(Value value, Scope scope) {
        return scope.binary(BinaryOp.AND, value, -1L >>> -bits);
    }

    Value binary(BinaryOp op, Value left, Value right, Scope scope) {
        boolean divides = op == BinaryOp.UDIV || op == BinaryOp.UREM;
        Value a = divides || op == BinaryOp.LSHR ? unsigned(left, scope) : left;
        Value b = divides || op.isShift() ? unsigned(right, scope) : right;
        return wrap(scope.binary(op, a, b), scope);
    }
}
