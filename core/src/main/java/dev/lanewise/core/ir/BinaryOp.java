package dev.lanewise.core.ir;

/**
 * Operations from two values of one type to a third. They mean what LLVM's do: a shift by the width
 * or more is poison, and a division by zero or one that overflows is undefined. Truth values and
 * masks take {@link #AND}, {@link #OR} and {@link #XOR} only.
 */
public enum BinaryOp {
    ADD("add", Algebra.ASSOCIATIVE),
    SUB("sub", Algebra.NONE),
    MUL("mul", Algebra.ASSOCIATIVE),
    SDIV("sdiv", Algebra.NONE),
    UDIV("udiv", Algebra.NONE),
    SREM("srem", Algebra.NONE),
    UREM("urem", Algebra.NONE),
    SHL("shl", Algebra.NONE),
    LSHR("lshr", Algebra.NONE),
    ASHR("ashr", Algebra.NONE),
    AND("and", Algebra.ASSOCIATIVE),
    OR("or", Algebra.ASSOCIATIVE),
    XOR("xor", Algebra.ASSOCIATIVE),
    SMIN("llvm.smin", Algebra.ASSOCIATIVE),
    SMAX("llvm.smax", Algebra.ASSOCIATIVE),
    UMIN("llvm.umin", Algebra.ASSOCIATIVE),
    UMAX("llvm.umax", Algebra.ASSOCIATIVE),
    /** Rotates left by the count modulo the width: a funnel shift of a value with itself. */
    ROTL("llvm.fshl", Algebra.NONE),
    SADD_SAT("llvm.sadd.sat", Algebra.COMMUTATIVE),
    UADD_SAT("llvm.uadd.sat", Algebra.COMMUTATIVE),
    SSUB_SAT("llvm.ssub.sat", Algebra.NONE),
    USUB_SAT("llvm.usub.sat", Algebra.NONE),
    /** The high half of the signed product. */
    SMULH("lanewise.smulh", Algebra.COMMUTATIVE),
    /** The high half of the unsigned product. */
    UMULH("lanewise.umulh", Algebra.COMMUTATIVE),
    /** {@code (a + b + 1) / 2} of unsigned values, without overflow. */
    UAVG("lanewise.uavg", Algebra.COMMUTATIVE),
    /** The distance between two unsigned values. */
    UABD("lanewise.uabd", Algebra.COMMUTATIVE),
    FADD("fadd", Algebra.COMMUTATIVE),
    FSUB("fsub", Algebra.NONE),
    FMUL("fmul", Algebra.COMMUTATIVE),
    FDIV("fdiv", Algebra.NONE),
    /** Java's {@code Math.min}: a NaN wins, and -0.0 is below 0.0. */
    FMINIMUM("llvm.minimum", Algebra.ASSOCIATIVE),
    FMAXIMUM("llvm.maximum", Algebra.ASSOCIATIVE),
    /** C's {@code fmin}: a quiet NaN loses, and either of two zeros may win. */
    FMINNUM("llvm.minnum", Algebra.ASSOCIATIVE),
    FMAXNUM("llvm.maxnum", Algebra.ASSOCIATIVE);

    /** Each level includes the one before it. */
    private enum Algebra {
        NONE,
        COMMUTATIVE,
        ASSOCIATIVE
    }

    private final String spelling;
    private final Algebra algebra;

    BinaryOp(String spelling, Algebra algebra) {
        this.spelling = spelling;
        this.algebra = algebra;
    }

    /** An LLVM instruction, or with a dot in it the stem of an intrinsic's name. */
    public String spelling() {
        return spelling;
    }

    public boolean isCommutative() {
        return algebra != Algebra.NONE;
    }

    /** Whether operands may be regrouped and reordered with no change in the result. */
    public boolean isAssociative() {
        return algebra == Algebra.ASSOCIATIVE;
    }

    public boolean isFloat() {
        return compareTo(FADD) >= 0;
    }

    public boolean isShift() {
        return this == SHL || this == LSHR || this == ASHR;
    }

    public boolean isBitwise() {
        return this == AND || this == OR || this == XOR;
    }

    public boolean isDivision() {
        return this == SDIV || this == UDIV || this == SREM || this == UREM;
    }

    /** The bits of the value {@code e} with {@code x op e == x}, for an operation that reduces. */
    public long identity(Type.Scalar type) {
        return switch (this) {
            case ADD, OR, XOR, UMAX -> 0;
            case MUL -> 1;
            case AND, UMIN -> -1;
            case SMIN -> type.signedMax();
            case SMAX -> type.signedMin();
            case FADD -> type.encode(-0.0);
            case FMUL -> type.encode(1);
            case FMINIMUM -> type.encode(Double.POSITIVE_INFINITY);
            case FMAXIMUM -> type.encode(Double.NEGATIVE_INFINITY);
            case FMINNUM, FMAXNUM -> type.encode(Double.NaN);
            default -> throw new IllegalStateException(this + " does not reduce");
        };
    }
}
