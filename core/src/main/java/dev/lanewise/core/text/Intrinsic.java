package dev.lanewise.core.text;

import dev.lanewise.core.ir.BinaryOp;

/**
 * The functions that spell operations for which LLVM has no instruction. Those of unary and binary
 * operations and of casts are named by their enums.
 */
enum Intrinsic {
    ASSUME("llvm.assume"),
    FMA("llvm.fma"),
    VSCALE("llvm.vscale"),
    SPLAT("lanewise.splat"),
    STEP_VECTOR("llvm.stepvector"),
    ACTIVE_LANES("llvm.get.active.lane.mask"),
    /** Takes a negative lane, which {@code extractelement} does not. */
    EXTRACT_FROM_END("lanewise.extract"),
    SLICE("llvm.vector.extract"),
    CONCAT("lanewise.concat"),
    REVERSE("llvm.vector.reverse"),
    SPLICE("llvm.vector.splice.right"),
    /** The number of vectors follows the stem, as it does for {@link #ZIP}. */
    UNZIP("lanewise.unzip"),
    ZIP("lanewise.zip"),
    /** See {@link #reduction}. */
    REDUCE("llvm.vector.reduce"),
    /** Two flags follow the operands, and say whether each factor is signed. */
    DOT_PRODUCT("lanewise.dot"),
    FIRST_LANE("llvm.experimental.cttz.elts"),
    COUNT_LANES("lanewise.count"),
    /** The operation follows the stem, as in a {@link #reduction}. */
    SCAN("lanewise.scan"),
    LOOKUP("lanewise.lookup"),
    COMPRESS_STORE("llvm.masked.compressstore"),
    EXPAND_LOAD("llvm.masked.expandload"),
    MASKED_LOAD("llvm.masked.load"),
    MASKED_STORE("llvm.masked.store"),
    /** A masked load of a scalar. */
    LOAD_IF("lanewise.load.if"),
    STORE_IF("lanewise.store.if"),
    GATHER("lanewise.gather"),
    MASKED_GATHER("lanewise.masked.gather"),
    SCATTER("lanewise.scatter"),
    MASKED_SCATTER("lanewise.masked.scatter");

    private final String stem;

    Intrinsic(String stem) {
        this.stem = stem;
    }

    /** The name without the types that it is overloaded on. */
    String stem() {
        return stem;
    }

    /** The stem of the function that combines all lanes by an operation. */
    static String reduction(BinaryOp op) {
        return REDUCE.by(op);
    }

    /** The stem, followed by the name of an operation that combines lanes. */
    String by(BinaryOp op) {
        return stem
                + "."
                + switch (op) {
                    case FMINIMUM -> "fminimum";
                    case FMAXIMUM -> "fmaximum";
                    case FMINNUM -> "fmin";
                    case FMAXNUM -> "fmax";
                    default -> op.spelling().substring(op.spelling().indexOf('.') + 1);
                };
    }
}
