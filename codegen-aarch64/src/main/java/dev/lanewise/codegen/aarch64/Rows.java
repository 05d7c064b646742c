package dev.lanewise.codegen.aarch64;

import dev.lanewise.core.ir.BinaryOp;
import org.jspecify.annotations.Nullable;

/** Which instruction performs an element-wise operation by itself; null where none does. */
final class Rows {
    private Rows() {}

    static @Nullable Base scalar(BinaryOp op) {
        return switch (op) {
            case ADD -> Base.ADD;
            case SUB -> Base.SUB;
            case MUL -> Base.MADD;
            case SDIV -> Base.SDIV;
            case UDIV -> Base.UDIV;
            case SHL -> Base.LSL;
            case LSHR -> Base.LSR;
            case ASHR -> Base.ASR;
            case AND -> Base.AND;
            case OR -> Base.ORR;
            case XOR -> Base.EOR;
            case SMULH -> Base.SMULH;
            case UMULH -> Base.UMULH;
            case FADD -> Base.FADD;
            case FSUB -> Base.FSUB;
            case FMUL -> Base.FMUL;
            case FDIV -> Base.FDIV;
            case FMINIMUM -> Base.FMIN;
            case FMAXIMUM -> Base.FMAX;
            case FMINNUM -> Base.FMINNM;
            case FMAXNUM -> Base.FMAXNM;
            default -> null;
        };
    }

    static @Nullable Neon neon(BinaryOp op) {
        return switch (op) {
            case ADD -> Neon.ADD;
            case SUB -> Neon.SUB;
            case MUL -> Neon.MUL;
            case SHL -> Neon.USHL;
            case AND -> Neon.AND;
            case OR -> Neon.ORR;
            case XOR -> Neon.EOR;
            case SMIN -> Neon.SMIN;
            case SMAX -> Neon.SMAX;
            case UMIN -> Neon.UMIN;
            case UMAX -> Neon.UMAX;
            case SADD_SAT -> Neon.SQADD;
            case UADD_SAT -> Neon.UQADD;
            case SSUB_SAT -> Neon.SQSUB;
            case USUB_SAT -> Neon.UQSUB;
            case UAVG -> Neon.URHADD;
            case UABD -> Neon.UABD;
            case FADD -> Neon.FADD;
            case FSUB -> Neon.FSUB;
            case FMUL -> Neon.FMUL;
            case FDIV -> Neon.FDIV;
            case FMINIMUM -> Neon.FMIN;
            case FMAXIMUM -> Neon.FMAX;
            case FMINNUM -> Neon.FMINNM;
            case FMAXNUM -> Neon.FMAXNM;
            default -> null;
        };
    }

    /** The SVE form with no predicate and a result of its own. */
    static @Nullable Sve unpredicated(BinaryOp op) {
        return switch (op) {
            case ADD -> Sve.ADD;
            case SUB -> Sve.SUB;
            case MUL -> Sve.MUL;
            case AND -> Sve.AND;
            case OR -> Sve.ORR;
            case XOR -> Sve.EOR;
            case SADD_SAT -> Sve.SQADD;
            case UADD_SAT -> Sve.UQADD;
            case SSUB_SAT -> Sve.SQSUB;
            case USUB_SAT -> Sve.UQSUB;
            case SMULH -> Sve.SMULH;
            case UMULH -> Sve.UMULH;
            case FADD -> Sve.FADD;
            case FSUB -> Sve.FSUB;
            case FMUL -> Sve.FMUL;
            default -> null;
        };
    }

    /** The SVE form that updates the active lanes of its left operand. */
    static @Nullable Sve merging(BinaryOp op) {
        return switch (op) {
            case ADD -> Sve.ADD_MERGING;
            case SUB -> Sve.SUB_MERGING;
            case MUL -> Sve.MUL_MERGING;
            case SDIV -> Sve.SDIV;
            case UDIV -> Sve.UDIV;
            case SHL -> Sve.LSL;
            case LSHR -> Sve.LSR;
            case ASHR -> Sve.ASR;
            case AND -> Sve.AND_MERGING;
            case OR -> Sve.ORR_MERGING;
            case XOR -> Sve.EOR_MERGING;
            case SMIN -> Sve.SMIN;
            case SMAX -> Sve.SMAX;
            case UMIN -> Sve.UMIN;
            case UMAX -> Sve.UMAX;
            case SMULH -> Sve.SMULH_MERGING;
            case UMULH -> Sve.UMULH_MERGING;
            case UAVG -> Sve.URHADD;
            case UABD -> Sve.UABD;
            case FADD -> Sve.FADD_MERGING;
            case FSUB -> Sve.FSUB_MERGING;
            case FMUL -> Sve.FMUL_MERGING;
            case FDIV -> Sve.FDIV;
            case FMINIMUM -> Sve.FMIN;
            case FMAXIMUM -> Sve.FMAX;
            case FMINNUM -> Sve.FMINNM;
            case FMAXNUM -> Sve.FMAXNM;
            default -> null;
        };
    }

    static @Nullable Neon neonReduction(BinaryOp op) {
        return switch (op) {
            case ADD -> Neon.ADDV;
            case SMIN -> Neon.SMINV;
            case SMAX -> Neon.SMAXV;
            case UMIN -> Neon.UMINV;
            case UMAX -> Neon.UMAXV;
            case FMINIMUM -> Neon.FMINV;
            case FMAXIMUM -> Neon.FMAXV;
            case FMINNUM -> Neon.FMINNMV;
            case FMAXNUM -> Neon.FMAXNMV;
            default -> null;
        };
    }

    static @Nullable Sve sveReduction(BinaryOp op) {
        return switch (op) {
            case ADD -> Sve.UADDV;
            case AND -> Sve.ANDV;
            case OR -> Sve.ORV;
            case XOR -> Sve.EORV;
            case SMIN -> Sve.SMINV;
            case SMAX -> Sve.SMAXV;
            case UMIN -> Sve.UMINV;
            case UMAX -> Sve.UMAXV;
            case FADD -> Sve.FADDV;
            case FMINIMUM -> Sve.FMINV;
            case FMAXIMUM -> Sve.FMAXV;
            case FMINNUM -> Sve.FMINNMV;
            case FMAXNUM -> Sve.FMAXNMV;
            default -> null;
        };
    }
}
