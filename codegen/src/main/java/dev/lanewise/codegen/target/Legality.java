package dev.lanewise.codegen.target;

import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import org.jspecify.annotations.Nullable;

/**
 * Which operations a target selects. The legalizer rewrites all others in terms of these.
 *
 * <h2>What a selector sees</h2>
 *
 * <p>Every vector and mask fits one register. A smaller one, down to a single lane, lives in the
 * low lanes; <b>the other lanes hold anything</b>, and loads and stores touch only its own bytes.
 *
 * <p>Scalar arithmetic, compares and selects have 32 or 64 bits (or are on pointers or floats).
 * Narrower scalars appear only as parameters, phis, constants and results, in loads and stores (not
 * {@code i1}), in {@code ZEXT}, {@code SEXT} (not from {@code i1}) and {@code TRUNC} (not to {@code
 * i1}), as conditions, and going into or out of lanes. <b>The bits of a register above its value
 * hold anything.</b> An {@code i1} is a byte that is 0 or 1, although the IR spells true as -1.
 *
 * <p>A widening cast is {@code Cast(Slice(x))} for each register of the result, and a narrowing one
 * {@code Concat(Cast(a), Cast(b))}; this includes {@code RESIZE_MASK}. Selectors fold these to
 * unpacks and packs, but must also take each operation alone. The parts of a split access are at
 * {@code Offset(address, constant, 1)}, or if scalable at {@code Offset(address, VScale, bytes)}.
 *
 * <p>The table of a {@code Lookup} is at most {@link #tableBits} long. A {@code CompressStore} or
 * {@code ExpandLoad} that is not legal is halved until it is. A division by a {@code Splat} becomes
 * a multiplication, unless it is unsigned and has 64 bits.
 *
 * <h2>What every target must have</h2>
 *
 * <ul>
 *   <li>Constants, {@code Offset}, unmasked loads and stores, {@code Select}, {@code BITCAST},
 *       pointer casts, {@code ADD}, {@code SUB}, and bitwise logic (on masks too).
 *   <li>On scalars: {@code MUL}, shifts, {@code SDIV}, {@code UDIV}, every integer compare, integer
 *       casts, {@code SITOFP} and {@code FPTOSI}.
 *   <li>On floats: the four basic operations, {@code SQRT}, {@code FLOOR}, {@code CEIL}, {@code
 *       ROUNDEVEN}, {@code FPEXT}, {@code FPTRUNC}, and the compares {@code FOEQ} and {@code FOGT}.
 *   <li>With any compare, the same with its operands exchanged: {@code SLT} with {@code SGT}.
 *   <li>On vectors: {@code EQ}, {@code SGT}, {@code Splat}, {@code StepVector}, {@code
 *       ExtractLane}, {@code InsertLane}, {@code Slice} and {@code Concat} (masks too), {@code
 *       AnyLane}, and extension, truncation and mask resizing by a factor of two.
 *   <li>On scalable vectors, which cannot be taken lane by lane: {@code VScale}, multiplication,
 *       shifts, 32-bit and 64-bit division, float conversions at equal width, {@code Reverse},
 *       {@code Splice}, {@code Zip} and {@code Unzip} of two, and {@code OrderedSum}.
 * </ul>
 */
public interface Legality {
    /** The size of a vector register when {@code vscale} is 1, or 0 if there is none such. */
    int registerBits(boolean scalable);

    /**
     * Whether the selector takes an operation whose operands and result each fit a register. The
     * answer may depend on whether an operand is a constant or a {@code Splat}, as for the count of
     * a shift. Leaves, and narrow scalar arithmetic, are never asked about.
     */
    boolean isLegal(Op<Value> op);

    /**
     * The target's own expansion of an operation that is not legal, or null for the shared one.
     * What it emits may have any width, and is legalized in turn.
     */
    default @Nullable Value expand(Op<Value> op, Emitter<Value> out) {
        return null;
    }

    /** Whether a mask is one bit for each lane, whatever their width, so that resizing is free. */
    default boolean hasBitMasks() {
        return false;
    }

    /** The size of the largest table that one {@code Lookup} takes. Larger ones are cut up. */
    default int tableBits(int laneBits) {
        return registerBits(false);
    }

    /**
     * Whether an extension, truncation or mask resize by a factor of four or eight is best done at
     * once, rather than by doubling or halving. The types are those before splitting.
     */
    default boolean castsInOneStep(CastOp op, Wide from, Wide to) {
        return false;
    }

    /**
     * Whether the even and the odd lanes of a vector double in width more cheaply than its halves.
     * If so, and if their order does not matter, each register of it becomes {@code
     * Cast(Unzip(Slice, Slice))} twice, and is put together again by {@code Concat(Zip(Cast, Cast),
     * Zip(Cast, Cast))}.
     */
    default boolean extendsInPlace(CastOp op, Value narrow) {
        return false;
    }

    /**
     * Whether one instruction loads a fraction of a register and extends it. If so, an unmasked
     * load that only extensions use becomes one narrow load and one cast for each result register.
     */
    default boolean extendsLoads(Scalar from, Vector to) {
        return false;
    }
}
