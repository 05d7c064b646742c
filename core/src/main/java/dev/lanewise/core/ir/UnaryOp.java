package dev.lanewise.core.ir;

/** Operations from one value to another of the same type. None makes poison. */
public enum UnaryOp {
    /** The least value is its own absolute value. */
    ABS("llvm.abs", false),
    CTPOP("llvm.ctpop", false),
    /** Zero gives the width. */
    CTLZ("llvm.ctlz", false),
    /** Zero gives the width. */
    CTTZ("llvm.cttz", false),
    BSWAP("llvm.bswap", false),
    BITREVERSE("llvm.bitreverse", false),
    FNEG("fneg", true),
    FABS("llvm.fabs", true),
    SQRT("llvm.sqrt", true),
    FLOOR("llvm.floor", true),
    CEIL("llvm.ceil", true),
    ROUNDEVEN("llvm.roundeven", true);

    private final String spelling;
    private final boolean floating;

    UnaryOp(String spelling, boolean floating) {
        this.spelling = spelling;
        this.floating = floating;
    }

    /** An LLVM instruction, or with a dot in it the stem of an intrinsic's name. */
    public String spelling() {
        return spelling;
    }

    public boolean isFloat() {
        return floating;
    }
}
