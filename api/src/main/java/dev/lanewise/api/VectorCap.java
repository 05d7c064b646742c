package dev.lanewise.api;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.lanewise.runtime.Architecture;
import dev.lanewise.runtime.Cpu;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A JVM flag by which a user limits vector instructions. Kernels keep the same limit.
 *
 * @param steps the feature that each level of the flag adds to the one below. A back end does not
 *     use a feature that rests on a missing one
 */
record VectorCap(String flag, List<String> steps) {
    static VectorCap of(Architecture architecture) {
        return switch (architecture) {
            case X86_64 -> new VectorCap("UseAVX", List.of("avx", "avx2", "avx512f"));
            case AARCH64 -> new VectorCap("UseSVE", List.of("sve", "sve2"));
        };
    }

    /** A run-time image without {@code jdk.management} does not tell its flags. */
    static Cpu applyFromJvm(Cpu cpu) {
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
            return cpu;
        }
        VectorCap cap = of(cpu.architecture());
        HotSpotDiagnosticMXBean jvm =
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        return cap.apply(cpu, Integer.parseInt(jvm.getVMOption(cap.flag).getValue()));
    }

    Cpu apply(Cpu cpu, int level) {
        Set<String> features = new LinkedHashSet<>(cpu.features());
        steps.stream().skip(level).forEach(features::remove);
        return new Cpu(
                cpu.architecture(),
                cpu.vendor(),
                cpu.family(),
                cpu.model(),
                Collections.unmodifiableSet(features),
                features.contains("sve") ? cpu.sveBits() : 0);
    }
}
