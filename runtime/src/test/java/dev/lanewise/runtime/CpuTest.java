package dev.lanewise.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.Set;
import org.junit.jupiter.api.Test;

class CpuTest {
    /** An AMD processor of family 1Ah, model 44h, that claims every feature. */
    private static X86Probe.Cpuid claimingAll(int lastLeaf, int leaf1Ecx) {
        return (leaf, _) ->
                switch (leaf) {
                    case 0 -> new int[] {lastLeaf, 0x68747541, 0x444D4163, 0x69746E65};
                    case 1 -> new int[] {0x00B40F40, 0, leaf1Ecx, -1};
                    default -> new int[] {-1, -1, -1, -1};
                };
    }

    @Test
    void theHostHasItsArchitecturesBaseline() {
        Cpu cpu = Cpu.host();
        assertTrue(cpu.has(cpu.architecture() == Architecture.X86_64 ? "sse2" : "neon"));
        assertEquals(cpu.has("sve"), cpu.sveBits() >= 128);
    }

    @Test
    void x86IdentityIncludesTheExtendedFields() {
        Cpu cpu = X86Probe.decode(claimingAll(7, -1), () -> 0xE7);
        assertEquals("AuthenticAMD", cpu.vendor());
        assertEquals(0x1A, cpu.family());
        assertEquals(0x44, cpu.model());
        assertTrue(cpu.has("avx512vl"));
    }

    @Test
    void registersThatTheSystemDoesNotSaveAreNotOffered() {
        Cpu noZmm = X86Probe.decode(claimingAll(7, -1), () -> 0x07);
        assertTrue(noZmm.has("avx2"));
        assertFalse(noZmm.has("avx512f"));
        Cpu noXsave = X86Probe.decode(claimingAll(7, ~(1 << 27)), () -> fail("xgetbv traps"));
        assertTrue(noXsave.has("sse4.2"));
        assertFalse(noXsave.has("avx"));
    }

    @Test
    void leavesPastTheLastAreIgnored() {
        assertFalse(X86Probe.decode(claimingAll(6, -1), () -> 0xE7).has("avx2"));
    }

    @Test
    void aarch64RunsOnlyInstructionsThatItHas() {
        Cpu plain = AArch64Probe.decode(0b11, 0, _ -> fail("the instruction traps"));
        assertEquals(Set.of("fp-armv8", "neon"), plain.features());
        Cpu v1 =
                AArch64Probe.decode(
                        0b11 | (1 << 11) | (1 << 22),
                        1 << 13,
                        instruction -> instruction == AArch64Probe.RDVL_X0_1 ? 32 : 0x411FD401);
        Set<String> features = Set.of("fp-armv8", "neon", "sve", "i8mm");
        assertEquals(new Cpu(Architecture.AARCH64, "ARM", 0, 0xD40, features, 256), v1);
    }

    @Test
    void otherSystemsAreRefusedByName() {
        var e =
                assertThrows(
                        UnsupportedHostException.class, () -> Architecture.of("Plan 9", "amd64"));
        assertTrue(e.getMessage().contains("Plan 9"));
    }
}
