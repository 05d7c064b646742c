package dev.lanewise.codegen.aarch64;

import java.util.Locale;

/**
 * The size that one use of an instruction works at: that of a scalar, of an SVE element, or with a
 * lane count that of a NEON arrangement.
 */
enum Shape {
    B(0, 0),
    H(1, 0),
    S(2, 0),
    D(3, 0),
    Q(4, 0),
    B8(0, 8),
    H4(1, 4),
    S2(2, 2),
    D1(3, 1),
    B16(0, 16),
    H8(1, 8),
    S4(2, 4),
    D2(3, 2);

    private static final Shape[] ELEMENTS = {B, H, S, D, Q};
    private static final Shape[] HALVES = {B8, H4, S2, D1};
    private static final Shape[] WHOLES = {B16, H8, S4, D2};

    /** The logarithm of an element's bytes, which is how encodings state it. */
    final int size;

    private final int lanes;

    Shape(int size, int lanes) {
        this.size = size;
        this.lanes = lanes;
    }

    static Shape ofBits(int bits) {
        return ELEMENTS[Integer.numberOfTrailingZeros(Math.max(bits, 8) / 8)];
    }

    int bits() {
        return 8 << size;
    }

    /** Whether this is an arrangement of all 128 bits. */
    boolean isWhole() {
        return lanes << size == 16;
    }

    Shape element() {
        return ELEMENTS[size];
    }

    /** The NEON arrangement of these elements in the low half of a register, or in all of it. */
    Shape arranged(boolean whole) {
        return (whole ? WHOLES : HALVES)[size];
    }

    /** The element of twice the width. */
    Shape wider() {
        return ELEMENTS[size + 1];
    }

    /** The element of half the width. */
    Shape narrower() {
        return ELEMENTS[size - 1];
    }

    /** As assembly writes it after a register: {@code s} or {@code 4s}. */
    String suffix() {
        String letter = name().substring(0, 1).toLowerCase(Locale.ROOT);
        return lanes == 0 ? letter : lanes + letter;
    }
}
