package dev.lanewise.runtime;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/** Reads the capability bits that Linux gives each process, and the processor's identity. */
final class AArch64Probe {
    private static final int AT_HWCAP = 16;
    private static final int AT_HWCAP2 = 26;

    /** Linux emulates reads of the identity registers. */
    private static final long HWCAP_CPUID = 1 << 11;

    private static final int ARM_LIMITED = 0x41;

    static final int MRS_X0_MIDR_EL1 = 0xD538_0000;
    static final int RDVL_X0_1 = 0x04BF_5020;
    private static final int RET = 0xD65F_03C0;

    private record Feature(String name, int word, int bit) {}

    private static final List<Feature> FEATURES =
            List.of(
                    new Feature("fp-armv8", AT_HWCAP, 0),
                    new Feature("neon", AT_HWCAP, 1),
                    new Feature("crc", AT_HWCAP, 7),
                    new Feature("lse", AT_HWCAP, 8),
                    new Feature("fullfp16", AT_HWCAP, 10),
                    new Feature("rdm", AT_HWCAP, 12),
                    new Feature("dotprod", AT_HWCAP, 20),
                    new Feature("sve", AT_HWCAP, 22),
                    new Feature("sve2", AT_HWCAP2, 1),
                    new Feature("sve2-bitperm", AT_HWCAP2, 4),
                    new Feature("i8mm", AT_HWCAP2, 13),
                    new Feature("bf16", AT_HWCAP2, 14));

    private AArch64Probe() {}

    static Cpu host() {
        return decode(
                Libc.auxiliaryValue(AT_HWCAP), Libc.auxiliaryValue(AT_HWCAP2), AArch64Probe::run);
    }

    /** Gives {@code execute} only instructions that do not trap, and takes their {@code w0}. */
    static Cpu decode(long hwcap, long hwcap2, IntUnaryOperator execute) {
        Set<String> features = new LinkedHashSet<>();
        for (Feature feature : FEATURES) {
            if (((feature.word == AT_HWCAP ? hwcap : hwcap2) & (1L << feature.bit)) != 0) {
                features.add(feature.name);
            }
        }
        int identity = (hwcap & HWCAP_CPUID) != 0 ? execute.applyAsInt(MRS_X0_MIDR_EL1) : 0;
        int implementer = identity >>> 24;
        return new Cpu(
                Architecture.AARCH64,
                implementer == ARM_LIMITED ? "ARM" : "0x" + Integer.toHexString(implementer),
                0,
                (identity >> 4) & 0xFFF,
                Collections.unmodifiableSet(features),
                features.contains("sve") ? Byte.SIZE * execute.applyAsInt(RDVL_X0_1) : 0);
    }

    private static int run(int instruction) {
        ByteBuffer code = ByteBuffer.allocate(2 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        return (int) NativeCode.install(code.putInt(instruction).putInt(RET).array()).call();
    }
}
