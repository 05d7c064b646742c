package dev.lanewise.codegen.x86;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** An extension of the instruction set. A feature is declared after those that it needs. */
enum Feature {
    SSE3,
    SSSE3,
    SSE4_1,
    SSE4_2,
    POPCNT,
    AVX,
    AVX2,
    FMA,
    BMI,
    BMI2,
    LZCNT,
    AVX512F,
    AVX512BW,
    AVX512CD,
    AVX512DQ,
    AVX512VL,
    AVX512VNNI,
    AVX512VBMI,
    AVX512VBMI2,
    AVX512VPOPCNTDQ,
    AVX512BITALG,
    AVXVNNI,
    GFNI;

    static final Set<Feature> V2 = upTo(POPCNT);
    static final Set<Feature> V3 = upTo(LZCNT);
    static final Set<Feature> V4 = upTo(AVX512VL);

    private static Set<Feature> upTo(Feature last) {
        return Collections.unmodifiableSet(EnumSet.range(SSE3, last));
    }

    /** LLVM's name. */
    String spelling() {
        return name().toLowerCase(Locale.ROOT).replace('_', '.');
    }

    static Optional<Feature> spelled(String spelling) {
        return Arrays.stream(values()).filter(f -> f.spelling().equals(spelling)).findFirst();
    }

    /** What must come with this feature. AVX-512 is used as a whole level or not at all. */
    Set<Feature> prerequisites() {
        return switch (this) {
            case SSE3, SSSE3, SSE4_1, SSE4_2, POPCNT, AVX, BMI, BMI2, LZCNT, GFNI -> V2;
            case AVX2, FMA -> upTo(AVX);
            case AVXVNNI -> upTo(AVX2);
            case AVX512F, AVX512BW, AVX512CD, AVX512DQ, AVX512VL -> V4;
            case AVX512VNNI, AVX512VBMI, AVX512VBMI2, AVX512VPOPCNTDQ, AVX512BITALG -> V4;
        };
    }
}
