package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Registers.VECTOR_BITS;

import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;

/**
 * How values sit in registers.
 *
 * <p>A fixed vector smaller than a register takes its low lanes, and a fixed mask is a vector whose
 * lanes are all ones or all zeros.
 *
 * <p>A scalable vector is spread over the whole register: each lane sits in the low bits of a
 * <em>container</em>, whose size follows from the lane count alone. So truncating a vector or
 * resizing a mask moves nothing, and loads and stores extend and truncate as they go. A scalable
 * mask is the predicate bit at the start of each container.
 *
 * <p>All other bits hold anything.
 */
final class Layout {
    private Layout() {}

    static boolean isScalable(Type type) {
        return type instanceof Wide wide && wide.lanes().scalable();
    }

    /** The vector that an operation makes, or else the one that it takes apart, or a scalar. */
    static Type subject(Op<Value> op) {
        return op.type() instanceof Wide || op.operands().isEmpty()
                ? op.type()
                : op.operands().getLast().type();
    }

    /** The size, when {@code vscale} is 1; for a mask, that of its data. */
    static int bits(Type type) {
        return type instanceof Wide wide ? wide.minimumBits() : type.laneBits();
    }

    static int lanes(Type type) {
        return ((Wide) type).lanes().minimum();
    }

    /** Whether a vector or mask uses every bit of its register. */
    static boolean isWhole(Type type) {
        return bits(type) == VECTOR_BITS;
    }

    /** The shape of the register that holds a scalar. */
    static Shape scalar(Type type) {
        return type.laneBits() == 64 ? Shape.D : Shape.S;
    }

    static Shape element(Type type) {
        return Shape.ofBits(type.laneBits());
    }

    /** The smallest NEON arrangement that covers a fixed vector and that arithmetic takes. */
    static Shape arrangement(Type type) {
        return element(type).arranged(isWhole(type) || type.laneBits() == 64);
    }

    static Shape container(Type type) {
        return Shape.ofBits(VECTOR_BITS / lanes(type));
    }

    /** The type of a register full of integers. */
    static Vector filled(int laneBits, boolean scalable) {
        return new Vector(Scalar.integer(laneBits), new Lanes(VECTOR_BITS / laneBits, scalable));
    }
}
