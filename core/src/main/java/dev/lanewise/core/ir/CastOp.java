package dev.lanewise.core.ir;

/**
 * Conversions that keep the lane count. The integer casts also take a scalar {@code i1}; a mask
 * becomes numbers through a select.
 */
public enum CastOp {
    TRUNC("trunc"),
    ZEXT("zext"),
    SEXT("sext"),
    /** Narrows a signed value, clamping it to the signed range of the result. */
    TRUNC_SAT_SIGNED("lanewise.trunc.ssat"),
    /** Narrows a signed value, clamping it to the unsigned range of the result. */
    TRUNC_SAT_UNSIGNED("lanewise.trunc.usat"),
    FPTRUNC("fptrunc"),
    FPEXT("fpext"),
    /** From 32 or 64 bits, as is {@link #UITOFP}. */
    SITOFP("sitofp"),
    UITOFP("uitofp"),
    /** To 32 or 64 bits, as are the next two. A value out of range gives poison. */
    FPTOSI("fptosi"),
    FPTOUI("fptoui"),
    /** Java's cast: a NaN gives zero, and a value out of range the nearest limit. */
    FPTOSI_SAT("llvm.fptosi.sat"),
    /** Between an integer and a floating-point type of one width. */
    BITCAST("bitcast"),
    PTRTOINT("ptrtoint"),
    INTTOPTR("inttoptr"),
    /** The same truth values, to govern data of another width. */
    RESIZE_MASK("bitcast");

    private final String spelling;

    CastOp(String spelling) {
        this.spelling = spelling;
    }

    /** An LLVM instruction, or with a dot in it the stem of an intrinsic's name. */
    public String spelling() {
        return spelling;
    }

    public boolean isExtension() {
        return this == ZEXT || this == SEXT;
    }
}
