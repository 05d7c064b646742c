package dev.lanewise.runtime;

import java.util.Set;

/**
 * A processor as it describes itself.
 *
 * @param vendor CPUID's vendor string, such as {@code AuthenticAMD}; on AArch64 {@code ARM}, or
 *     another implementer's code in hexadecimal
 * @param family the x86 family; 0 on AArch64
 * @param model the x86 model, or the AArch64 part number
 * @param features by their LLVM names, those that the operating system has enabled too
 * @param sveBits the length of an SVE vector, or 0 without SVE
 */
public record Cpu(
        Architecture architecture,
        String vendor,
        int family,
        int model,
        Set<String> features,
        int sveBits) {
    /**
     * Asks the processor that this JVM runs on.
     *
     * @throws UnsupportedHostException if this JVM cannot run native code
     */
    public static Cpu host() {
        return switch (Architecture.host()) {
            case X86_64 -> X86Probe.host();
            case AARCH64 -> AArch64Probe.host();
        };
    }

    public boolean has(String feature) {
        return features.contains(feature);
    }
}
