package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Feature.*;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A processor, or a level of the architecture, that a target can be named after.
 *
 * @param timings the name of the timing table that prices its code
 */
record Cpu(String name, Set<Feature> features, String timings) {
    private static final Set<Feature> ICE_LAKE =
            with(V4, AVX512VNNI, AVX512VBMI, AVX512VBMI2, AVX512VPOPCNTDQ, AVX512BITALG, GFNI);

    /** From the least capable to the most. */
    static final List<Cpu> LEVELS =
            List.of(
                    new Cpu("x86-64-v2", V2, "x86-64-v2"),
                    new Cpu("x86-64-v3", V3, "x86-64-v3"),
                    new Cpu("x86-64-v4", V4, "x86-64-v4"));

    private static final Cpu HASWELL = new Cpu("haswell", V3, "x86-64-v3");
    private static final Cpu SKYLAKE = new Cpu("skylake", V3, "skylake");
    private static final Cpu SKYLAKE_SERVER = new Cpu("skylake-avx512", V4, "x86-64-v4");
    private static final Cpu ICE_LAKE_SERVER = new Cpu("icelake-server", ICE_LAKE, "x86-64-v4");
    private static final Cpu SAPPHIRE_RAPIDS =
            new Cpu("sapphirerapids", with(ICE_LAKE, AVXVNNI), "sapphirerapids");
    private static final Cpu ZEN_3 = new Cpu("znver3", V3, "znver4");
    private static final Cpu ZEN_4 = new Cpu("znver4", ICE_LAKE, "znver4");
    private static final Cpu ZEN_5 = new Cpu("znver5", with(ICE_LAKE, AVXVNNI), "znver5");

    static final List<Cpu> MODELS =
            List.of(
                    HASWELL,
                    SKYLAKE,
                    SKYLAKE_SERVER,
                    ICE_LAKE_SERVER,
                    SAPPHIRE_RAPIDS,
                    ZEN_3,
                    ZEN_4,
                    ZEN_5);

    private static Set<Feature> with(Set<Feature> base, Feature... more) {
        Set<Feature> all = EnumSet.copyOf(base);
        all.addAll(List.of(more));
        return all;
    }

    /** The processor with this CPUID signature; the family and model include their extensions. */
    static Optional<Cpu> identify(String vendor, int family, int model) {
        if (vendor.equals("AuthenticAMD") && family >= 0x19) {
            boolean zen4 = (model >= 0x10 && model < 0x20) || model >= 0x60;
            return Optional.of(family > 0x19 ? ZEN_5 : zen4 ? ZEN_4 : ZEN_3);
        }
        if (!vendor.equals("GenuineIntel") || family != 6) {
            return Optional.empty();
        }
        return switch (model) {
            case 0x3C, 0x3F, 0x45, 0x46, 0x3D, 0x47, 0x4F, 0x56 -> Optional.of(HASWELL);
            case 0x4E, 0x5E, 0x8E, 0x9E, 0xA5, 0xA6 -> Optional.of(SKYLAKE);
            case 0x55 -> Optional.of(SKYLAKE_SERVER);
            case 0x6A, 0x6C -> Optional.of(ICE_LAKE_SERVER);
            case 0x8F, 0xCF, 0xAD, 0xAE -> Optional.of(SAPPHIRE_RAPIDS);
            default -> Optional.empty();
        };
    }
}
