package dev.lanewise.core.analysis;

import dev.lanewise.core.IdMap;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.Constant;
import dev.lanewise.core.ir.Op.ElementWise;
import dev.lanewise.core.ir.Op.Select;
import dev.lanewise.core.ir.Op.Unary;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.UnaryOp;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;

/**
 * Bounds the floating-point values that are computed from integers and constants. Rounding keeps
 * order, so an operation on the bounds, rounded as the program does, gives the bounds of its
 * result.
 */
final class FloatRanges<V extends Node<V>> {
    /** Two finite bounds, or else two NaNs for a value that may be anything. */
    private record Interval(double min, double max) {
        static final Interval ANY = new Interval(Double.NaN, Double.NaN);

        static Interval between(double a, double b) {
            return Double.isFinite(a) && Double.isFinite(b)
                    ? new Interval(Math.min(a, b), Math.max(a, b))
                    : ANY;
        }

        Interval or(Interval other) {
            return between(Math.min(min, other.min), Math.max(max, other.max));
        }

        /** For a function that never turns round. */
        Interval map(DoubleUnaryOperator f) {
            return between(f.applyAsDouble(min), f.applyAsDouble(max));
        }

        Interval combine(Interval other, DoubleBinaryOperator f) {
            return map(it -> f.applyAsDouble(it, other.min))
                    .or(map(it -> f.applyAsDouble(it, other.max)));
        }

        boolean hasZero() {
            return min <= 0 && max >= 0;
        }
    }

    private final Map<V, Interval> known = new IdMap<>();
    private final Function<V, KnownBits> integers;

    FloatRanges(Function<V, KnownBits> integers) {
        this.integers = integers;
    }

    /** A value without its fraction. Nothing is known if it may be a NaN or out of range. */
    KnownBits truncated(V value, Scalar to) {
        Interval range = of(value);
        return Double.isNaN(range.min)
                ? KnownBits.unknown(to)
                : KnownBits.between(to, (long) range.min, (long) range.max);
    }

    private Interval of(V value) {
        return Graphs.evaluate(value, known, this::inputs, this::compute);
    }

    private List<V> inputs(V value) {
        return value.op() instanceof ElementWise<V> op
                ? op.operands().filter(it -> it.type().element().isFloat())
                : List.of();
    }

    /** A double holds these results of floats so well that rounding twice does no harm. */
    private Interval compute(V value) {
        Scalar type = value.type().element();
        Interval wide =
                switch (value.op()) {
                    case Constant(_, var bits) ->
                            Interval.between(type.decode(bits), type.decode(bits));
                    case Cast(var op, var a, _) -> cast(op, a, type);
                    case Unary(var op, var a) -> unary(op, of(a));
                    case Binary(var op, var a, var b, _) -> binary(op, of(a), of(b));
                    case Select(_, var a, var b) -> of(a).or(of(b));
                    case null, default -> Interval.ANY;
                };
        return wide.map(it -> type.decode(type.encode(it)));
    }

    private Interval cast(CastOp op, V operand, Scalar to) {
        if (op != CastOp.SITOFP) {
            return op == CastOp.FPEXT || op == CastOp.FPTRUNC ? of(operand) : Interval.ANY;
        }
        KnownBits bits = integers.apply(operand);
        return to == Scalar.F32
                ? Interval.between((float) bits.min(), (float) bits.max())
                : Interval.between((double) bits.min(), (double) bits.max());
    }

    private static Interval unary(UnaryOp op, Interval a) {
        return switch (op) {
            case FNEG -> a.map(it -> -it);
            case FABS ->
                    a.hasZero() ? Interval.between(0, Math.max(-a.min, a.max)) : a.map(Math::abs);
            case SQRT -> a.map(Math::sqrt);
            case FLOOR -> a.map(Math::floor);
            case CEIL -> a.map(Math::ceil);
            case ROUNDEVEN -> a.map(Math::rint);
            default -> Interval.ANY;
        };
    }

    private static Interval binary(BinaryOp op, Interval a, Interval b) {
        return switch (op) {
            case FADD -> a.combine(b, Double::sum);
            case FSUB -> a.combine(b, (x, y) -> x - y);
            case FMUL -> a.combine(b, (x, y) -> x * y);
            case FDIV -> b.hasZero() ? Interval.ANY : a.combine(b, (x, y) -> x / y);
            case FMINIMUM, FMINNUM -> a.combine(b, Math::min);
            case FMAXIMUM, FMAXNUM -> a.combine(b, Math::max);
            default -> Interval.ANY;
        };
    }
}
