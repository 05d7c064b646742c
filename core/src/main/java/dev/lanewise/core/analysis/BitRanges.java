package dev.lanewise.core.analysis;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Propagates {@link KnownBits} forward through integer operations, on demand. */
public final class BitRanges<V extends Node<V>> {
    private final Map<V, KnownBits> known = new IdMap<>();
    private final FloatRanges<V> reals = new FloatRanges<>(this::of);
    private final Function<V, KnownBits> ofOpaque;

    /** The function describes values that are not the result of an element-wise operation. */
    public BitRanges(Function<V, KnownBits> ofOpaque) {
        this.ofOpaque = ofOpaque;
    }

    public KnownBits of(V value) {
        KnownBits bits = known.get(value);
        return bits != null
                ? bits
                : Graphs.evaluate(value, known, BitRanges::inputs, this::compute);
    }

    private static <V extends Node<V>> List<V> inputs(V value) {
        return value.op() instanceof ElementWise<V> op ? op.operands() : List.of();
    }

    private KnownBits compute(V value) {
        Scalar type = value.type().element();
        Op<V> op = value.op();
        if (!type.isInteger()) {
            return KnownBits.unknown(type);
        }
        return switch (op) {
            case Constant(_, var bits) -> KnownBits.exactly(bits);
            case Binary(var kind, var a, var b, _) -> binary(kind, type, of(a), of(b));
            case Unary(var kind, var a) -> unary(kind, type, of(a));
            case Cast(var kind, var a, _) when kind == CastOp.FPTOSI || kind == CastOp.FPTOSI_SAT ->
                    reals.truncated(a, type);
            case Cast(var kind, var a, _) -> cast(kind, a.type().element(), type, of(a));
            case Select(_, var a, var b) -> of(a).or(of(b));
            case null, default -> ofOpaque.apply(value);
        };
    }

    private static KnownBits unary(UnaryOp op, Scalar type, KnownBits a) {
        return switch (op) {
            case CTPOP, CTLZ, CTTZ -> KnownBits.between(type, 0, type.bits());
            case ABS ->
                    a.min() == type.signedMin()
                            ? KnownBits.unknown(type)
                            : KnownBits.between(type, 0, Math.max(-a.min(), a.max()));
            default -> KnownBits.unknown(type);
        };
    }

    private static KnownBits cast(CastOp op, Scalar from, Scalar to, KnownBits a) {
        return switch (op) {
            case SEXT -> a;
            case ZEXT ->
                    a.isNonNegative()
                            ? a
                            : KnownBits.ofBits(
                                    to, a.zeros() | ~from.unsigned(-1), from.unsigned(a.ones()));
            case TRUNC -> a.fits(to.bits(), true) ? a : KnownBits.ofBits(to, a.zeros(), a.ones());
            default -> KnownBits.unknown(to);
        };
    }

    private static KnownBits binary(BinaryOp op, Scalar type, KnownBits a, KnownBits b) {
        boolean nonNegative = a.isNonNegative() && b.isNonNegative();
        return switch (op) {
            case ADD -> a.plus(type, b);
            case SUB -> a.plus(type, b.negated(type));
            case MUL -> a.times(type, b);
            case AND, OR, XOR -> bitwise(op, type, a, b);
            case SHL, LSHR, ASHR -> shift(op, type, a, b);
            case SMIN ->
                    KnownBits.between(type, Math.min(a.min(), b.min()), Math.min(a.max(), b.max()));
            case SMAX ->
                    KnownBits.between(type, Math.max(a.min(), b.min()), Math.max(a.max(), b.max()));
            case UMIN, UMAX -> {
                if (nonNegative) {
                    yield binary(op == BinaryOp.UMIN ? BinaryOp.SMIN : BinaryOp.SMAX, type, a, b);
                }
                boolean capped = op == BinaryOp.UMIN && b.isNonNegative();
                yield capped ? KnownBits.between(type, 0, b.max()) : a.or(b);
            }
            case SDIV, UDIV ->
                    b.min() > 0 && (op == BinaryOp.SDIV || nonNegative)
                            ? KnownBits.between(
                                    type,
                                    Math.min(a.min() / b.min(), 0),
                                    Math.max(a.max() / b.min(), 0))
                            : KnownBits.unknown(type);
            case SREM, UREM -> {
                if (b.min() <= 0) {
                    yield KnownBits.unknown(type);
                }
                boolean signed = op == BinaryOp.SREM && !a.isNonNegative();
                yield KnownBits.between(type, signed ? 1 - b.max() : 0, b.max() - 1);
            }
            default -> KnownBits.unknown(type);
        };
    }

    /** No bitwise operation needs more sign bits than its operands have. */
    private static KnownBits bitwise(BinaryOp op, Scalar type, KnownBits a, KnownBits b) {
        long least = -1L << (Math.max(a.signedBits(), b.signedBits()) - 1);
        long same = (a.zeros() & b.zeros()) | (a.ones() & b.ones());
        long different = (a.zeros() & b.ones()) | (a.ones() & b.zeros());
        KnownBits bits =
                switch (op) {
                    case AND -> KnownBits.ofBits(type, a.zeros() | b.zeros(), a.ones() & b.ones());
                    case OR -> KnownBits.ofBits(type, a.zeros() & b.zeros(), a.ones() | b.ones());
                    default -> KnownBits.ofBits(type, same, different);
                };
        return bits.and(KnownBits.between(type, least, ~least));
    }

    private static KnownBits shift(BinaryOp op, Scalar type, KnownBits a, KnownBits count) {
        if (!count.isWithin(0, type.bits() - 1)) {
            return KnownBits.unknown(type);
        }
        int least = (int) count.min();
        int most = (int) count.max();
        if (op == BinaryOp.SHL) {
            KnownBits scaled =
                    most > 61
                            ? KnownBits.unknown(type)
                            : a.times(type, KnownBits.between(Scalar.I64, 1L << least, 1L << most));
            long zeros = (a.zeros() << most) | ((1L << most) - 1);
            return least == most
                    ? scaled.and(KnownBits.ofBits(type, zeros, a.ones() << most))
                    : scaled;
        }
        if (op == BinaryOp.ASHR || a.isNonNegative()) {
            return KnownBits.between(
                    type,
                    Math.min(a.min() >> least, a.min() >> most),
                    Math.max(a.max() >> least, a.max() >> most));
        }
        return least == 0
                ? KnownBits.unknown(type)
                : KnownBits.between(type, 0, type.unsigned(-1) >>> least);
    }
}
