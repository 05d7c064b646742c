package dev.lanewise.runtime;

import com.sun.management.HotSpotDiagnosticMXBean;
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
public record VectorCap(String flag, List<String> steps) {
    public static VectorCap of(Architecture architecture) {
        return switch (architecture) {
            case X86_64 -> new VectorCap("UseAVX", List.of("avx", "avx2", "avx512f"));
            case AARCH64 -> new VectorCap("UseSVE", List.of("sve", "sve2"));
        };
    }

    public static Cpu applyFromJvm(Cpu cpu) {
        VectorCap cap = of(cpu.architecture());
        return cap.apply(cpu, cap.levelInJvm());
    }

    /** A run-time image without {@code jdk.management} does not tell its flags. */
    public int levelInJvm() {
        Module management = ModuleLayer.boot().findModule("jdk.management").orElse(null);
        if (management == null) {
            return steps.size();
        }
        // In a rewritten jar this class belongs to a module that need not require either.
        VectorCap.class
                .getModule()
                .addReads(management)
                .addReads(ModuleLayer.boot().findModule("java.management").orElseThrow());
        HotSpotDiagnosticMXBean jvm =
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        return Integer.parseInt(jvm.getVMOption(flag).getValue());
    }

    public Cpu apply(Cpu cpu, int level) {
        Set<String> features = new LinkedHashSet<>(cpu.features());
        features.removeAll(steps.subList(Math.min(level, steps.size()), steps.size()));
        return new Cpu(
                cpu.architecture(),
                cpu.vendor(),
                cpu.family(),
                cpu.model(),
                Collections.unmodifiableSet(features),
                features.contains("sve") ? cpu.sveBits() : 0);
    }
}
