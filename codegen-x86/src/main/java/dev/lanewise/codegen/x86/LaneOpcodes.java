package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Opcode.*;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.UnaryOp;
import org.jspecify.annotations.Nullable;

/** The instruction for each element-wise operation at each element type; null where none exists. */
final class LaneOpcodes {
    private LaneOpcodes() {}

    static <T extends @Nullable Opcode> T byWidth(
            int laneBits, T bytes, T words, T dwords, T qwords) {
        return switch (laneBits) {
            case 8 -> bytes;
            case 16 -> words;
            case 32 -> dwords;
            default -> qwords;
        };
    }

    /** Chooses among the packed and scalar, single and double forms of an instruction. */
    static Opcode byFloat(Type type, Opcode ps, Opcode pd, Opcode ss, Opcode sd) {
        boolean single = type.laneBits() == Float.SIZE;
        return type instanceof Wide ? (single ? ps : pd) : (single ? ss : sd);
    }

    private static @Nullable Opcode some(
            int laneBits,
            @Nullable Opcode bytes,
            @Nullable Opcode words,
            @Nullable Opcode dwords,
            @Nullable Opcode qwords) {
        return LaneOpcodes.<@Nullable Opcode>byWidth(laneBits, bytes, words, dwords, qwords);
    }

    static Opcode add(int laneBits) {
        return byWidth(laneBits, PADDB, PADDW, PADDD, PADDQ);
    }

    static Opcode subtract(int laneBits) {
        return byWidth(laneBits, PSUBB, PSUBW, PSUBD, PSUBQ);
    }

    static Opcode signedMax(int laneBits) {
        return byWidth(laneBits, PMAXSB, PMAXSW, PMAXSD, VPMAXSQ);
    }

    /** The move that an AVX-512 mask governs lane by lane. */
    static Opcode maskedMove(int laneBits) {
        return byWidth(laneBits, VMOVDQU8, VMOVDQU16, VMOVDQU32, VMOVDQU64);
    }

    /** Picks lanes from anywhere in a vector, by a vector of indexes. */
    static Opcode permute(int laneBits) {
        return byWidth(laneBits, VPERMB, VPERMW, VPERMD, VPERMQ);
    }

    /** Picks lanes from two vectors, and overwrites the first. */
    static Opcode permuteTwo(int laneBits) {
        return byWidth(laneBits, VPERMT2B, VPERMT2W, VPERMT2D, VPERMT2Q);
    }

    /** Interleaves the low or the high halves of each 128 bits of two vectors. */
    static Opcode unpack(int laneBits, boolean high) {
        return high
                ? byWidth(laneBits, PUNPCKHBW, PUNPCKHWD, PUNPCKHDQ, PUNPCKHQDQ)
                : byWidth(laneBits, PUNPCKLBW, PUNPCKLWD, PUNPCKLDQ, PUNPCKLQDQ);
    }

    /** Narrows the words or double words of each 128 bits of two vectors, with saturation. */
    static Opcode pack(int fromBits, boolean signed) {
        return fromBits == Short.SIZE
                ? (signed ? PACKSSWB : PACKUSWB)
                : (signed ? PACKSSDW : PACKUSDW);
    }

    /** With both operands in registers; a shift takes a count in each lane. */
    static @Nullable Opcode of(BinaryOp op, Type type) {
        int lane = type.laneBits();
        return switch (op) {
            case ADD -> add(lane);
            case SUB -> subtract(lane);
            case MUL -> some(lane, null, PMULLW, PMULLD, VPMULLQ);
            case SHL -> some(lane, null, VPSLLVW, VPSLLVD, VPSLLVQ);
            case LSHR -> some(lane, null, VPSRLVW, VPSRLVD, VPSRLVQ);
            case ASHR -> some(lane, null, VPSRAVW, VPSRAVD, VPSRAVQ);
            case ROTL -> some(lane, null, null, VPROLVD, VPROLVQ);
            case AND -> lane == Long.SIZE ? PANDQ : PANDD;
            case OR -> lane == Long.SIZE ? PORQ : PORD;
            case XOR -> lane == Long.SIZE ? PXORQ : PXORD;
            case SMIN -> some(lane, PMINSB, PMINSW, PMINSD, VPMINSQ);
            case SMAX -> signedMax(lane);
            case UMIN -> some(lane, PMINUB, PMINUW, PMINUD, VPMINUQ);
            case UMAX -> some(lane, PMAXUB, PMAXUW, PMAXUD, VPMAXUQ);
            case SADD_SAT -> some(lane, PADDSB, PADDSW, null, null);
            case UADD_SAT -> some(lane, PADDUSB, PADDUSW, null, null);
            case SSUB_SAT -> some(lane, PSUBSB, PSUBSW, null, null);
            case USUB_SAT -> some(lane, PSUBUSB, PSUBUSW, null, null);
            case SMULH -> some(lane, null, PMULHW, null, null);
            case UMULH -> some(lane, null, PMULHUW, null, null);
            case UAVG -> some(lane, PAVGB, PAVGW, null, null);
            case FADD -> byFloat(type, ADDPS, ADDPD, ADDSS, ADDSD);
            case FSUB -> byFloat(type, SUBPS, SUBPD, SUBSS, SUBSD);
            case FMUL -> byFloat(type, MULPS, MULPD, MULSS, MULSD);
            case FDIV -> byFloat(type, DIVPS, DIVPD, DIVSS, DIVSD);
            case SDIV, UDIV, SREM, UREM, UABD, FMINIMUM, FMAXIMUM, FMINNUM, FMAXNUM -> null;
        };
    }

    /** With one count for all lanes: an immediate, or for a shift the low 64 bits of a vector. */
    static @Nullable Opcode uniformShift(BinaryOp op, int lane) {
        return switch (op) {
            case SHL -> some(lane, null, PSLLW, PSLLD, PSLLQ);
            case LSHR -> some(lane, null, PSRLW, PSRLD, PSRLQ);
            case ASHR -> some(lane, null, PSRAW, PSRAD, VPSRAQ);
            case ROTL -> some(lane, null, null, VPROLD, VPROLQ);
            default -> null;
        };
    }

    static @Nullable Opcode of(UnaryOp op, Type type) {
        int lane = type.laneBits();
        return switch (op) {
            case ABS -> some(lane, PABSB, PABSW, PABSD, VPABSQ);
            case CTPOP -> some(lane, VPOPCNTB, VPOPCNTW, VPOPCNTD, VPOPCNTQ);
            case CTLZ -> some(lane, null, null, VPLZCNTD, VPLZCNTQ);
            case SQRT -> byFloat(type, SQRTPS, SQRTPD, SQRTSS, SQRTSD);
            case FLOOR, CEIL, ROUNDEVEN -> byFloat(type, ROUNDPS, ROUNDPD, ROUNDSS, ROUNDSD);
            case CTTZ, BSWAP, BITREVERSE, FNEG, FABS -> null;
        };
    }

    /** Gives the second operand if the two are equal or unordered. */
    static Opcode floatExtreme(Type type, boolean max) {
        return max
                ? byFloat(type, MAXPS, MAXPD, MAXSS, MAXSD)
                : byFloat(type, MINPS, MINPD, MINSS, MINSD);
    }

    /**
     * A cast between vectors that is not free. An unsigned saturation reads its source unsigned.
     */
    static @Nullable Opcode of(CastOp op, int from, int to) {
        return switch (op) {
            case SEXT ->
                    resize(from, to, PMOVSXBW, PMOVSXBD, PMOVSXBQ, PMOVSXWD, PMOVSXWQ, PMOVSXDQ);
            case ZEXT ->
                    resize(from, to, PMOVZXBW, PMOVZXBD, PMOVZXBQ, PMOVZXWD, PMOVZXWQ, PMOVZXDQ);
            case TRUNC -> resize(to, from, VPMOVWB, VPMOVDB, VPMOVQB, VPMOVDW, VPMOVQW, VPMOVQD);
            case TRUNC_SAT_SIGNED ->
                    resize(to, from, VPMOVSWB, VPMOVSDB, VPMOVSQB, VPMOVSDW, VPMOVSQW, VPMOVSQD);
            case TRUNC_SAT_UNSIGNED ->
                    resize(
                            to, from, VPMOVUSWB, VPMOVUSDB, VPMOVUSQB, VPMOVUSDW, VPMOVUSQW,
                            VPMOVUSQD);
            case FPEXT -> CVTPS2PD;
            case FPTRUNC -> CVTPD2PS;
            case SITOFP -> convert(from, to, CVTDQ2PS, CVTDQ2PD, VCVTQQ2PS, VCVTQQ2PD);
            case UITOFP -> convert(from, to, VCVTUDQ2PS, VCVTUDQ2PD, VCVTUQQ2PS, VCVTUQQ2PD);
            case FPTOSI, FPTOSI_SAT ->
                    convert(from, to, CVTTPS2DQ, VCVTTPS2QQ, CVTTPD2DQ, VCVTTPD2QQ);
            case FPTOUI -> convert(from, to, VCVTTPS2UDQ, VCVTTPS2UQQ, VCVTTPD2UDQ, VCVTTPD2UQQ);
            case BITCAST, PTRTOINT, INTTOPTR, RESIZE_MASK -> null;
        };
    }

    /** A conversion between a general register and a floating-point scalar. */
    static @Nullable Opcode ofScalar(CastOp op, Scalar from, Scalar to) {
        boolean single = from == Scalar.F32 || to == Scalar.F32;
        return switch (op) {
            case SITOFP -> single ? CVTSI2SS : CVTSI2SD;
            case UITOFP -> single ? VCVTUSI2SS : VCVTUSI2SD;
            case FPTOSI, FPTOSI_SAT -> single ? CVTTSS2SI : CVTTSD2SI;
            case FPTOUI -> single ? VCVTTSS2USI : VCVTTSD2USI;
            default -> null;
        };
    }

    /** The choices are for 8 and 16, 8 and 32, 8 and 64, 16 and 32, 16 and 64, 32 and 64 bits. */
    private static Opcode resize(int narrow, int wide, Opcode... choices) {
        int first = narrow == 8 ? 0 : narrow == 16 ? 3 : 5;
        return choices[first + Integer.numberOfTrailingZeros(wide / narrow) - 1];
    }

    /** The choices are for 32 to 32, 32 to 64, 64 to 32 and 64 to 64 bits. */
    static Opcode convert(int from, int to, Opcode... choices) {
        return choices[from / Long.SIZE * 2 + to / Long.SIZE];
    }
}
