package dev.lanewise.codegen.x86;

import com.github.icedland.iced.x86.CpuidFeature;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** An extension of the instruction set. A feature is declared after those that it needs. */
enum Feature {
    SSE3(CpuidFeature.SSE3),
    SSSE3(CpuidFeature.SSSE3),
    SSE4_1(CpuidFeature.SSE4_1),
    SSE4_2(CpuidFeature.SSE4_2),
    POPCNT(CpuidFeature.POPCNT),
    AVX(CpuidFeature.AVX),
    AVX2(CpuidFeature.AVX2),
    FMA(CpuidFeature.FMA),
    BMI(CpuidFeature.BMI1),
    BMI2(CpuidFeature.BMI2),
    LZCNT(CpuidFeature.LZCNT),
    AVX512F(CpuidFeature.AVX512F),
    AVX512BW(CpuidFeature.AVX512BW),
    AVX512CD(CpuidFeature.AVX512CD),
    AVX512DQ(CpuidFeature.AVX512DQ),
    AVX512VL(CpuidFeature.AVX512VL),
    AVX512VNNI(CpuidFeature.AVX512_VNNI),
    AVX512VBMI(CpuidFeature.AVX512_VBMI),
    AVX512VBMI2(CpuidFeature.AVX512_VBMI2),
    AVX512VPOPCNTDQ(CpuidFeature.AVX512_VPOPCNTDQ),
    AVX512BITALG(CpuidFeature.AVX512_BITALG),
    AVXVNNI(CpuidFeature.AVX_VNNI),
    GFNI(CpuidFeature.GFNI);

    static final Set<Feature> V2 = upTo(POPCNT);
    static final Set<Feature> V3 = upTo(LZCNT);
    static final Set<Feature> V4 = upTo(AVX512VL);

    private final int cpuid;

    Feature(int cpuid) {
        this.cpuid = cpuid;
    }

    /** The number by which iced-x86 knows the feature. */
    int cpuid() {
        return cpuid;
    }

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
