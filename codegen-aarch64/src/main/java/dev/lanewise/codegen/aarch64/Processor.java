package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Feature.DOTPROD;
import static dev.lanewise.codegen.aarch64.Feature.I8MM;
import static dev.lanewise.codegen.aarch64.Feature.NEON;
import static dev.lanewise.codegen.aarch64.Feature.SVE;
import static dev.lanewise.codegen.aarch64.Feature.SVE2;

import java.util.EnumSet;
import java.util.Set;

/** What a target's name can start with: an architecture level, or one of Arm's cores. */
@SuppressWarnings("ImmutableEnumChecker") // Only copies of the set leave.
enum Processor {
    ARMV8("armv8-a", "generic", 0, 1),
    ARMV8_2("armv8.2-a", "generic", 0, 1),
    ARMV8_2_SVE("armv8.2-a+sve", "generic-sve", 0, 2, SVE),
    ARMV9("armv9-a", "generic-sve2", 0, 1, DOTPROD, SVE, SVE2),
    CORTEX_A72("cortex-a72", "generic", 0xD08, 1),
    NEOVERSE_N1("neoverse-n1", "neoverse-n1", 0xD0C, 1, DOTPROD),
    NEOVERSE_V1("neoverse-v1", "neoverse-v1", 0xD40, 2, DOTPROD, I8MM, SVE),
    NEOVERSE_V2("neoverse-v2", "neoverse-v2", 0xD4F, 1, DOTPROD, I8MM, SVE, SVE2);

    final String spelling;

    /** The name of the file of timings. */
    final String timings;

    /** The part number in the core's {@code MIDR_EL1}, or 0 for a level. */
    final int part;

    /** The length of the SVE registers, in units of 128 bits; for a level, the commonest. */
    final int vscale;

    private final Set<Feature> features;

    Processor(String spelling, String timings, int part, int vscale, Feature... extensions) {
        this.spelling = spelling;
        this.timings = timings;
        this.part = part;
        this.vscale = vscale;
        this.features = EnumSet.of(NEON, extensions);
    }

    /** The highest level all of whose features are among the given ones. */
    static Processor levelOf(Set<Feature> features) {
        if (features.containsAll(ARMV9.features)) {
            return ARMV9;
        }
        return features.contains(SVE) ? ARMV8_2_SVE : ARMV8;
    }

    boolean isLevel() {
        return part == 0;
    }

    EnumSet<Feature> features() {
        return EnumSet.copyOf(features);
    }
}
