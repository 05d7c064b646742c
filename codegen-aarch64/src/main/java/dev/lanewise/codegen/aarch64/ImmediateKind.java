package dev.lanewise.codegen.aarch64;

import dev.lanewise.core.ir.Type.Scalar;

/** A kind of constant operand: the values that fit, the bits that they set, and their text. */
@SuppressWarnings("ImmutableEnumChecker") // A packing is a pure function.
enum ImmediateKind {
    // Base instructions.
    ADDEND((v, _) -> v >>> 12 == 0 ? v << 10 : flagged(unsigned(exact(v, 4096), 12, 10), 22)),
    BITMASK((v, s) -> at(BitPatterns.bitmask(v, s.bits()), 10), Text.HEX),
    HALFWORD((v, _) -> unsigned(v, 16, 5)),
    HALFWORD_SHIFT((v, s) -> unsigned(exact(v, 16), s.size - 1, 21), Text.LSL),
    /** A {@link Shift} and its amount, which apply to the last register. */
    SHIFTED((v, s) -> v >>> 6 > 2 || (v & 63) >= s.bits() ? -1 : shifted(v), Text.SHIFT),
    EXTEND_SHIFT((v, _) -> v > 4 ? -1 : unsigned(v, 3, 10)),
    LEFT((v, s) -> isAmount(v, s) ? (s.bits() - v) << 16 | (s.bits() - 1 - v) << 10 : -1),
    RIGHT((v, s) -> isAmount(v, s) ? v << 16 | (s.bits() - 1L) << 10 : -1),
    ROTATION((v, s) -> isAmount(v, s) ? v << 10 : -1),
    CONDITION((v, _) -> v > 13 ? -1 : unsigned(v, 4, 12), Text.CONDITION),
    BRANCH_CONDITION((v, _) -> v > 13 ? -1 : unsigned(v, 4, 0), Text.CONDITION),
    OPPOSITE_CONDITION((v, _) -> v > 13 ? -1 : unsigned(v ^ 1, 4, 0), Text.OPPOSITE),
    FLOAT((v, s) -> at(BitPatterns.smallFloat(v, s), 13), Text.FLOAT),

    // Distances in bytes from the instruction.
    FAR((v, _) -> signed(exact(v, 4), 26, 0)),
    PAGE((v, _) -> signed(exact(v, 4096) >> 2, 19, 5) | (v >> 12 & 3) << 29),
    IN_PAGE((v, _) -> unsigned(v, 12, 10)),
    WORD_IN_PAGE((v, _) -> unsigned(exact(v, 8), 12, 10)),
    NEAR((v, _) -> signed(exact(v, 4), 19, 5)),

    // Addresses.
    OFFSET((v, s) -> unsigned(exact(v, 1 << s.size), 12, 10), Text.OFFSET),
    UNSCALED((v, _) -> signed(v, 9, 12), Text.OFFSET),
    PAIR_OFFSET((v, s) -> signed(exact(v, 1 << s.size), 7, 15), Text.OFFSET),
    INDEX_SHIFT((v, s) -> v == 0 ? 0 : v == s.size ? 1 << 12 : -1, Text.LSL),
    VL((v, _) -> signed(v, 4, 16), Text.VL),
    VL_II((v, _) -> signed(exact(v, 2), 4, 16), Text.VL),
    VL_III((v, _) -> signed(exact(v, 3), 4, 16), Text.VL),
    VL_IV((v, _) -> signed(exact(v, 4), 4, 16), Text.VL),
    VL_SPILL((v, _) -> signed(v, 9, 0) < 0 ? -1 : ((v >> 3) & 63) << 16 | (v & 7) << 10, Text.VL),

    // NEON.
    V_LEFT((v, s) -> v >= 0 && v < s.bits() ? (s.bits() + v) << 16 : -1),
    V_RIGHT((v, s) -> v > 0 && v <= s.bits() ? (2L * s.bits() - v) << 16 : -1),
    LANE((v, s) -> unsigned(v, 4 - s.size, 0) < 0 ? -1 : (2 * v + 1) << s.size << 16, Text.LANE),
    SOURCE_LANE((v, s) -> unsigned(v, 4 - s.size, 11 + s.size), Text.LANE),
    BYTE_POSITION((v, s) -> unsigned(v, s.isWhole() ? 4 : 3, 11)),
    V_BYTE((v, _) -> scattered(unsigned(v, 8, 0))),
    /** An element that has one byte other than zero. */
    V_SHIFTED_BYTE(ImmediateKind::shiftedByte, Text.SHIFTED_BYTE),
    V_BYTE_MASK((v, _) -> scattered(BitPatterns.byteMask(v)), Text.HEX),
    V_FLOAT((v, s) -> scattered(BitPatterns.smallFloat(v, s)), Text.FLOAT),

    // SVE.
    Z_ADDEND((v, s) -> v >>> 8 == 0 ? v << 5 : upperByte(unsigned(exact(v, 256), 8, 5), s)),
    Z_ELEMENT(
            (v, s) -> v == (byte) v ? signed(v, 8, 5) : upperByte(signed(exact(v, 256), 8, 5), s)),
    Z_BITMASK((v, s) -> at(BitPatterns.bitmask(v, s.bits()), 5), Text.HEX),
    Z_FLOAT((v, s) -> at(BitPatterns.smallFloat(v, s), 5), Text.FLOAT),
    Z_LEFT((v, s) -> v >= 0 && v < s.bits() ? sizeAndAmount(s.bits() + v) : -1),
    Z_RIGHT((v, s) -> v > 0 && v <= s.bits() ? sizeAndAmount(2L * s.bits() - v) : -1),
    Z_COMPARAND((v, _) -> signed(v, 5, 16)),
    Z_UNSIGNED_COMPARAND((v, _) -> unsigned(v, 7, 14)),
    Z_START((v, _) -> signed(v, 5, 5)),
    Z_STEP((v, _) -> signed(v, 5, 16)),
    Z_MULTIPLIER((v, _) -> unsigned(v - 1, 4, 16)),
    Z_LENGTHS((v, _) -> signed(v, 6, 5));

    /** The shifts that arithmetic can apply to its last register. */
    enum Shift {
        LSL(0),
        LSR(1),
        ASR(2);

        private final long code;

        Shift(int code) {
            this.code = code;
        }

        /** The value of a {@link #SHIFTED} operand. No shift at all is 0. */
        long by(long amount) {
            return code << 6 | amount;
        }
    }

    private enum Text {
        DECIMAL,
        HEX,
        FLOAT,
        LANE,
        CONDITION,
        OPPOSITE,
        OFFSET,
        VL,
        LSL,
        SHIFT,
        SHIFTED_BYTE
    }

    /** Gives the bits that a value sets, or -1 if it does not fit. */
    private interface Packing {
        long pack(long value, Shape shape);
    }

    static final long FITS_NOTHING = Long.MIN_VALUE;

    private final Packing packing;
    private final Text text;

    ImmediateKind(Packing packing) {
        this(packing, Text.DECIMAL);
    }

    ImmediateKind(Packing packing, Text text) {
        this.packing = packing;
        this.text = text;
    }

    boolean isDistance() {
        return this == FAR
                || this == NEAR
                || this == PAGE
                || this == IN_PAGE
                || this == WORD_IN_PAGE;
    }

    boolean fits(long value, Shape shape) {
        return packing.pack(value, shape) >= 0;
    }

    int encode(long value, Shape shape) {
        long bits = packing.pack(value, shape);
        if (bits < 0) {
            throw new IllegalArgumentException(value + " is no " + this + " for " + shape);
        }
        return (int) bits;
    }

    /** The operand's text. One that assembly leaves out when it is zero brings its own comma. */
    String spell(long value, Shape shape) {
        return switch (text) {
            case DECIMAL -> "#" + value;
            case HEX -> "#0x" + Long.toHexString(Scalar.integer(shape.bits()).unsigned(value));
            case FLOAT -> "#" + (shape.size == 2 ? Scalar.F32 : Scalar.F64).decode(value);
            case LANE -> "[" + value + "]";
            case CONDITION -> Condition.withCode(value).spelling();
            case OPPOSITE -> Condition.withCode(value).negated().spelling();
            case OFFSET -> value == 0 ? "" : ", #" + value;
            case VL -> value == 0 ? "" : ", #" + value + ", mul vl";
            case LSL -> value == 0 ? "" : ", lsl #" + value;
            case SHIFT ->
                    value < 64
                            ? INDEX_SHIFT.spell(value, shape)
                            : (value < 128 ? ", lsr #" : ", asr #") + (value & 63);
            case SHIFTED_BYTE -> {
                int shift = 8 * BitPatterns.onlyPiece(value, 8);
                yield "#" + (value >>> shift) + INDEX_SHIFT.spell(shift, shape);
            }
        };
    }

    private static long unsigned(long value, int width, int position) {
        return value >>> width == 0 ? value << position : -1;
    }

    private static long signed(long value, int width, int position) {
        return value << -width >> -width == value ? (value & ((1L << width) - 1)) << position : -1;
    }

    /** A value in some unit, if it is a multiple of that. */
    static long exact(long value, int unit) {
        return value % unit == 0 ? value / unit : FITS_NOTHING;
    }

    private static long at(long field, int position) {
        return field < 0 ? -1 : field << position;
    }

    private static long flagged(long bits, int flag) {
        return bits | 1L << flag;
    }

    private static long upperByte(long bits, Shape shape) {
        return shape.size == 0 ? -1 : flagged(bits, 13);
    }

    private static boolean isAmount(long value, Shape shape) {
        return value > 0 && value < shape.bits();
    }

    private static long shifted(long value) {
        return (value >> 6) << 22 | (value & 63) << 10;
    }

    /** NEON keeps the top three bits of a byte apart from the other five. */
    private static long scattered(long bits) {
        return bits < 0 ? -1 : (bits >> 5) << 16 | (bits & 31) << 5;
    }

    private static long shiftedByte(long value, Shape shape) {
        int index = BitPatterns.onlyPiece(value, 8);
        if (index < 0 || index >= 1 << shape.size) {
            return -1;
        }
        return scattered(value >>> (8 * index)) | (long) index << 13 | (shape.size & 1) << 15;
    }

    /** SVE splits the seven bits whose leading one gives the element's size. */
    private static long sizeAndAmount(long bits) {
        return (bits >> 5) << 22 | (bits & 31) << 16;
    }
}
