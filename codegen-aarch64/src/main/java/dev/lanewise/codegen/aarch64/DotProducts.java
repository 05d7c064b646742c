package dev.lanewise.codegen.aarch64;

import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op.DotProduct;
import dev.lanewise.core.ir.Op.Slice;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Selects dot products. One that no instruction does is expanded: its products are formed at twice
 * the width, where they are exact for every signedness, and then summed.
 */
final class DotProducts {
    /** How the instructions do a dot product. */
    private sealed interface Method {}

    /** One instruction that sums four products into each lane. */
    private record Quads(Opcode row) implements Method {}

    /** Two instructions, each of which adds half of the products. */
    private record Halves(Opcode first, Opcode second) implements Method {}

    /** With a factor of one, additions of neighbours; the last of them accumulates. */
    private record Neighbours(Opcode row) implements Method {}

    private final Code code;
    private final NeonWidths widths;

    DotProducts(Code code, NeonWidths widths) {
        this.code = code;
        this.widths = widths;
    }

    static boolean selects(DotProduct<Value> dot, AArch64Target target) {
        return methodFor(normalized(dot), target::has) != null;
    }

    static Value expand(DotProduct<Value> original, Emitter<Value> out) {
        DotProduct<Value> dot = normalized(original);
        Scalar doubled = Scalar.integer(2 * dot.left().type().laneBits());
        Value products = out.resize(dot.left(), doubled, dot.leftSigned());
        if (!dot.right().is(1)) {
            products = out.mul(products, out.resize(dot.right(), doubled, dot.rightSigned()));
        }
        boolean signed = dot.leftSigned() || dot.rightSigned();
        Lanes lanes = ((Wide) products.type()).lanes().dividedBy(2);
        Value sum = dot.accumulator();
        for (int index = 0; index < 2; index++) {
            Value half = out.emit(new Slice<>(products, index, lanes));
            Value one = out.constant(half.type(), 1);
            sum =
                    half.type().equals(sum.type())
                            ? out.add(sum, half)
                            : out.emit(new DotProduct<>(sum, half, signed, one, signed));
        }
        return sum;
    }

    Use select(DotProduct<Value> original) {
        DotProduct<Value> dot = normalized(original);
        Use sum = code.in(dot.accumulator());
        Use left = code.in(dot.left());
        Shape wide = shapeOf(dot.type());
        boolean scalable = Layout.isScalable(dot.type());
        return switch (methodFor(dot, code::has)) {
            case Quads(var row) -> code.make(row, wide, sum, left, code.in(dot.right()));
            case Halves(var first, var second) -> {
                Shape narrow = wide.narrower();
                Use right = code.in(dot.right());
                Use partial =
                        code.make(
                                first, scalable ? wide : narrow.arranged(false), sum, left, right);
                yield code.make(
                        second, scalable ? wide : narrow.arranged(true), partial, left, right);
            }
            case Neighbours(var row) when scalable ->
                    code.make(row, wide, sum, code.allLanes(), left);
            case Neighbours(var row) -> {
                Shape last = wide.narrower().arranged(wide.isWhole());
                Shape first = Layout.element(dot.left().type()).arranged(wide.isWhole());
                yield code.make(
                        row, last, sum, widths.sumNeighbours(left, first, last, dot.leftSigned()));
            }
            case null -> throw Code.notLegal(original);
        };
    }

    private static @Nullable Method methodFor(
            DotProduct<Value> dot, BiPredicate<Opcode, Shape> exists) {
        Type type = dot.type();
        boolean scalable = Layout.isScalable(type);
        if (scalable && !Layout.isWhole(type)) {
            return null;
        }
        int ratio = type.laneBits() / dot.left().type().laneBits();
        boolean signed = dot.leftSigned();
        boolean mixed = signed != dot.rightSigned();
        Opcode quads =
                scalable
                        ? (mixed ? Sve.USDOT : signed ? Sve.SDOT : Sve.UDOT)
                        : (mixed ? Neon.USDOT : signed ? Neon.SDOT : Neon.UDOT);
        if (ratio == 4 && exists.test(quads, shapeOf(type))) {
            return new Quads(quads);
        }
        if (scalable) {
            if (ratio != 2 || mixed || !exists.test(Sve.SADALP, shapeOf(type))) {
                return null;
            }
            if (dot.right().is(1)) {
                return new Neighbours(signed ? Sve.SADALP : Sve.UADALP);
            }
            return signed ? new Halves(Sve.SMLALB, Sve.SMLALT) : new Halves(Sve.UMLALB, Sve.UMLALT);
        }
        if (dot.right().is(1)) {
            return new Neighbours(signed ? Neon.SADALP : Neon.UADALP);
        }
        Neon halves = signed ? Neon.SMLAL : Neon.UMLAL;
        return ratio == 2 && !mixed && Layout.isWhole(type) ? new Halves(halves, halves) : null;
    }

    /**
     * Puts a constant on the right, signed like the left if its value allows. Of factors that then
     * differ, the unsigned one goes first.
     */
    private static DotProduct<Value> normalized(DotProduct<Value> dot) {
        DotProduct<Value> ordered = dot.left().isConstant() ? swapped(dot) : dot;
        boolean signed = ordered.leftSigned();
        if (ordered.right().constant().orElse(-1) >= 0) {
            return new DotProduct<>(
                    dot.accumulator(), ordered.left(), signed, ordered.right(), signed);
        }
        return signed && !ordered.rightSigned() ? swapped(ordered) : ordered;
    }

    private static DotProduct<Value> swapped(DotProduct<Value> dot) {
        return new DotProduct<>(
                dot.accumulator(), dot.right(), dot.rightSigned(), dot.left(), dot.leftSigned());
    }

    private static Shape shapeOf(Type type) {
        return Layout.isScalable(type) ? Layout.element(type) : Layout.arrangement(type);
    }
}
