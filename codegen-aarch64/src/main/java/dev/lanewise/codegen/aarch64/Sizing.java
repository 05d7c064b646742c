package dev.lanewise.codegen.aarch64;

/** Where an instruction word states its {@link Shape}. */
enum Sizing {
    NONE,
    /** Bit 31 picks 64 bits; a bit-field instruction repeats it in bit 22. */
    SF,
    SF_AND_N,
    /** Bit 22 picks doublewords. */
    SZ,
    SIZE,
    /** Bit 30 picks the whole NEON register. */
    Q,
    Q_SIZE,
    Q_SZ,
    /** Bit 29 picks double precision. */
    Q_OP,
    ACCESS,
    PAIR,
    STRUCTURE,
    CONTAINER,
    DOUBLEWORD_LANE,
    LANE_SIZE,
    Q_LANE_SIZE,
    NARROW_ELEMENT,
    ELEMENTS_IN_MEMORY,
    CONVERSION;

    /** The bits to flip in a row's word. */
    int bits(Shape shape) {
        int size = shape.size;
        int doubled = size & 1;
        int whole = shape.isWhole() ? 1 << 30 : 0;
        return switch (this) {
            case NONE -> 0;
            case SF -> doubled << 31;
            case SF_AND_N -> doubled << 31 | doubled << 22;
            case SZ -> doubled << 22;
            case SIZE -> size << 22;
            case Q -> whole;
            case Q_SIZE -> whole | size << 22;
            case Q_SZ -> whole | doubled << 22;
            case Q_OP -> whole | doubled << 29;
            case ACCESS -> (size & 3) << 30 | (size >> 2) << 23;
            case PAIR -> (size - 2) << 30;
            case STRUCTURE -> whole | size << 10;
            case CONTAINER -> size << 21;
            case DOUBLEWORD_LANE -> size == 3 ? 1 << 30 : 0;
            case LANE_SIZE -> 1 << size << 16;
            case Q_LANE_SIZE -> whole | 1 << size << 16;
            case NARROW_ELEMENT -> size == 3 ? 1 << 22 : 1 << size << 18;
            case ELEMENTS_IN_MEMORY -> size << 23;
            case CONVERSION -> doubled << 22 | doubled << 17;
        };
    }
}
