package dev.lanewise.codegen.aarch64;

import java.util.Locale;

/** A test of the flags. Neighbours are each other's opposites. */
enum Condition {
    EQ(0),
    NE(1),
    HS(2),
    LO(3),
    MI(4),
    PL(5),
    VS(6),
    VC(7),
    HI(8),
    LS(9),
    GE(10),
    LT(11),
    GT(12),
    LE(13);

    private static final Condition[] BY_CODE = values();

    final int code;

    Condition(int code) {
        this.code = code;
    }

    static Condition withCode(long code) {
        return BY_CODE[(int) code];
    }

    Condition negated() {
        return withCode(code ^ 1);
    }

    String spelling() {
        return name().toLowerCase(Locale.ROOT);
    }
}
