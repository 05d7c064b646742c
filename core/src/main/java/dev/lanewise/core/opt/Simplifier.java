package dev.lanewise.core.opt;

import static dev.lanewise.core.ir.BinaryOp.*;
import static dev.lanewise.core.opt.Folder.bits;

import dev.lanewise.core.analysis.Conditions;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import org.jspecify.annotations.Nullable;

/**
 * Folds operations and puts them in canonical form, in front of another emitter, so that later
 * passes meet one spelling of each idea.
 */
public final class Simplifier<V extends Node<V>> implements Emitter<V> {
    private final Emitter<V> sink;
    private final SelectRules<V> selects = new SelectRules<>(this);

    public Simplifier(Emitter<V> sink) {
        this.sink = sink;
    }

    @Override
    public V emit(Op<V> op) {
        V simpler = simplify(op);
        return simpler != null ? simpler : sink.emit(op);
    }

    /** Emits something simpler that equals the operation, or returns null. */
    public @Nullable V simplify(Op<V> op) {
        V folded = Folder.fold(op, this);
        if (folded != null) {
            return folded;
        }
        return switch (op) {
            case Binary(var kind, var a, var b, _) when b.isConstant() -> withConstant(kind, a, b);
            case Binary(var kind, var a, var b, _) -> withVariables(kind, a, b);
            case Cast<V> cast -> simplifyCast(cast);
            case Select(var test, var a, var b) -> selects.select(test, a, b);
            case Compare(var relation, var a, var b) -> selects.compare(relation, a, b);
            default -> null;
        };
    }

    private @Nullable V withConstant(BinaryOp op, V a, V b) {
        Scalar type = a.type().element();
        long c = bits(b);
        if (op == SUB) {
            return binary(ADD, a, -c);
        }
        if (op == MUL && c > 0 && Long.bitCount(c) == 1) {
            return binary(SHL, a, Long.numberOfTrailingZeros(c));
        }
        if (op == MUL && c == -1) {
            return negate(a);
        }
        if (op == XOR && c == -1 && a.op() instanceof Compare(var relation, var x, var y)) {
            return compare(relation.negated(), x, y);
        }
        if (op == AND && a.op() instanceof Cast(var kind, var source, _) && kind.isExtension()) {
            Scalar from = source.type().element();
            boolean dropsSign = from.unsigned(c) == c || kind == CastOp.ZEXT;
            if (dropsSign && from.wrap(c) == -1) {
                return cast(CastOp.ZEXT, source, type);
            }
        }
        if (op == FDIV && hasExactReciprocal(type, c)) {
            return binary(FMUL, a, floatConstant(a.type(), 1 / type.decode(c)));
        }
        if (op == ASHR && a.op() instanceof Binary(var inner, var x, var count, _)) {
            long kept = type.bits() - c;
            if (inner == SHL && count.equals(b) && (kept == 8 || kept == 16 || kept == 32)) {
                return resize(resize(x, Scalar.integer((int) kept), true), type, true);
            }
        }
        return null;
    }

    /** Dividing by a power of two and multiplying by its reciprocal round the same number. */
    private static boolean hasExactReciprocal(Scalar type, long divisor) {
        double magnitude = Math.abs(type.decode(divisor));
        int exponent = Math.getExponent(magnitude);
        return Math.abs(exponent) < Float.MAX_EXPONENT && magnitude == Math.scalb(1.0, exponent);
    }

    private @Nullable V withVariables(BinaryOp op, V a, V b) {
        if (op.isBitwise() && Conditions.areOpposite(a, b)) {
            return constant(a.type(), op == AND ? 0 : -1);
        }
        if (op == ADD && b.op() instanceof Binary(var inner, var zero, var x, _)) {
            if (inner == SUB && zero.is(0)) {
                return sub(a, x);
            }
        }
        V rotation = op == OR || op == XOR || op == ADD ? rotation(a, b) : null;
        return rotation != null || op != OR ? rotation : rotation(b, a);
    }

    /** {@code x << n | x >>> (width - n)}. */
    private @Nullable V rotation(V left, V right) {
        if (left.op() instanceof Binary(var up, var x, var n, _)
                && right.op() instanceof Binary(var down, var y, var m, _)
                && up == SHL
                && down == LSHR
                && x.equals(y)
                && n.isConstant()
                && m.is(x.type().laneBits() - bits(n))) {
            return binary(ROTL, x, n);
        }
        return null;
    }

    private @Nullable V simplifyCast(Cast<V> cast) {
        CastOp outer = cast.op();
        Type type = cast.type();
        Op<V> operand = cast.operand().op();
        if (outer == CastOp.RESIZE_MASK) {
            return switch (operand) {
                case Cast(_, var mask, _) -> emit(new Cast<>(outer, mask, type));
                case Binary(var op, var a, var b, _)
                        when isResizedFrom(a, type) || isResizedFrom(b, type) ->
                        binary(op, maskFor(type, a), maskFor(type, b));
                case Splat(var test, _) -> emit(new Splat<>(test, (Type.Mask) type));
                case ActiveLanes(var count, _) -> emit(new ActiveLanes<>(count, (Type.Mask) type));
                case null, default -> null;
            };
        }
        if (outer == CastOp.FPTRUNC && operand instanceof Unary(var op, var wide)) {
            // Rounding a float's square root to double and then to float rounds it correctly.
            return wide.op() instanceof Cast(var kind, var x, _) && kind == CastOp.FPEXT
                    ? narrowFloat(op, x)
                    : null;
        }
        if (!(operand instanceof Cast(var inner, var source, _))) {
            return null;
        }
        boolean merges =
                switch (outer) {
                    case TRUNC -> inner == CastOp.TRUNC || inner.isExtension();
                    case SEXT -> inner.isExtension();
                    case ZEXT -> inner == CastOp.ZEXT;
                    default -> false;
                };
        return merges ? resize(source, type.element(), inner == CastOp.SEXT) : null;
    }

    private boolean isResizedFrom(V mask, Type type) {
        return mask.op() instanceof Cast(_, var original, _) && original.type().equals(type);
    }

    private @Nullable V narrowFloat(UnaryOp op, V x) {
        return switch (op) {
            case SQRT, FLOOR, CEIL, ROUNDEVEN -> unary(op, x);
            default -> null;
        };
    }
}
