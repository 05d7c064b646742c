package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Shape.*;

import java.util.EnumSet;
import java.util.Set;

/** The sets of shapes that instructions take, named for their elements. {@code V} means NEON. */
@SuppressWarnings("ImmutableEnumChecker") // The set never changes.
enum Shapes {
    ONLY_B(B),
    ONLY_H(H),
    ONLY_S(S),
    ONLY_D(D),
    SD(S, D),
    HSD(H, S, D),
    BHS(B, H, S),
    SDQ(S, D, Q),
    BHSD(B, H, S, D),
    BHSDQ(B, H, S, D, Q),
    V_B(B8, B16),
    V_S(S2, S4),
    V_2S(S2),
    V_4S(S4),
    V_2D(D2),
    V_BH(B8, B16, H4, H8),
    V_HS(H4, H8, S2, S4),
    V_SD(S2, S4, D2),
    V_BHS(B8, B16, H4, H8, S2, S4),
    V_LOWER(B8, H4, S2),
    V_UPPER(B16, H8, S4),
    V_ACROSS_LANES(B8, B16, H4, H8, S4),
    V_ALL(B8, B16, H4, H8, S2, S4, D2);

    private final Set<Shape> members;

    Shapes(Shape first, Shape... rest) {
        members = EnumSet.of(first, rest);
    }

    boolean contains(Shape shape) {
        return members.contains(shape);
    }
}
