package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Feature.*;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A processor, or a level of the architecture, that a target can be named after.
 *
 * @param timings the name of the timing table that prices its code
 * @param signature null for a level
 */
record Cpu(String name, Set<Feature> features, String timings, @Nullable Signature signature) {
    /** What CPUID says of a processor. The family and the model include their extensions. */
    interface Signature {
        boolean matches(String vendor, int family, int model);
    }

    private static final Set<Feature> ICE_LAKE =
            with(V4, AVX512VNNI, AVX512VBMI, AVX512VBMI2, AVX512VPOPCNTDQ, AVX512BITALG, GFNI);

    /** From the least capable to the most. */
    static final List<Cpu> LEVELS =
            List.of(
                    new Cpu("x86-64-v2", V2, "x86-64-v2", null),
                    new Cpu("x86-64-v3", V3, "x86-64-v3", null),
                    new Cpu("x86-64-v4", V4, "x86-64-v4", null));

    /** A host is the last of these whose signature it has. */
    static final List<Cpu> MODELS =
            List.of(
                    new Cpu(
                            "haswell",
                            V3,
                            "x86-64-v3",
                            intel(0x3C, 0x3F, 0x45, 0x46, 0x3D, 0x47, 0x4F, 0x56)),
                    new Cpu("skylake", V3, "skylake", intel(0x4E, 0x5E, 0x8E, 0x9E, 0xA5, 0xA6)),
                    new Cpu("skylake-avx512", V4, "x86-64-v4", intel(0x55)),
                    new Cpu("icelake-server", ICE_LAKE, "x86-64-v4", intel(0x6A, 0x6C)),
                    new Cpu(
                            "sapphirerapids",
                            with(ICE_LAKE, AVXVNNI),
                            "sapphirerapids",
                            intel(0x8F, 0xCF, 0xAD, 0xAE)),
                    new Cpu("znver3", V3, "znver3", amd(0x19, _ -> true)),
                    new Cpu(
                            "znver4",
                            ICE_LAKE,
                            "znver4",
                            amd(0x19, model -> model >> 4 == 1 || model >= 0x60)),
                    new Cpu("znver5", with(ICE_LAKE, AVXVNNI), "znver5", amd(0x1A, _ -> true)));

    private static Set<Feature> with(Set<Feature> base, Feature... more) {
        Set<Feature> all = EnumSet.copyOf(base);
        all.addAll(List.of(more));
        return all;
    }

    private static Signature intel(int... models) {
        return (vendor, family, model) ->
                vendor.equals("GenuineIntel")
                        && family == 6
                        && IntStream.of(models).anyMatch(known -> known == model);
    }

    /** It takes in later families too, for want of a better match. */
    private static Signature amd(int firstFamily, IntPredicate models) {
        return (vendor, family, model) ->
                vendor.equals("AuthenticAMD") && family >= firstFamily && models.test(model);
    }

    static Optional<Cpu> identify(String vendor, int family, int model) {
        return MODELS.reversed().stream()
                .filter(
                        cpu ->
                                cpu.signature != null
                                        && cpu.signature.matches(vendor, family, model))
                .findFirst();
    }
}
