package dev.lanewise.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.runtime.Architecture;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.runtime.UnsupportedHostException;
import dev.lanewise.runtime.VectorCap;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TargetTest {
    private static Cpu cpuFor(String name) {
        Target target = Target.parse(name);
        return new Cpu(target.architecture(), "", 0, 0, Set.copyOf(target.requiredFeatures()), 0);
    }

    @ParameterizedTest
    @EnumSource
    void everyListedNameReadsBack(Architecture architecture) {
        for (String name : Target.names(architecture)) {
            assertEquals(name, Target.parse(name).name());
            assertEquals(architecture, Target.parse(name).architecture());
        }
    }

    @Test
    void theHostRunsItsOwnTarget() {
        assertTrue(Target.parse("native").runsOn(Cpu.host()));
    }

    @Test
    void aProcessorRunsOnlyWhatItHas() {
        assertTrue(Target.parse("x86-64-v2").runsOn(cpuFor("x86-64-v3")));
        assertFalse(Target.parse("x86-64-v4").runsOn(cpuFor("x86-64-v3")));
        assertFalse(Target.parse("armv8-a").runsOn(cpuFor("x86-64-v4")));
        assertFalse(Target.parse("armv8.2-a+sve").runsOn(cpuFor("armv8-a")));
    }

    @ParameterizedTest
    @CsvSource({
        "x86-64-v4, 2, avx2, avx512vl",
        "x86-64-v4, 1, avx, avx2",
        "x86-64-v4, 0, sse4.2, fma",
        "armv9-a, 1, sve, sve2",
        "armv9-a, 0, neon, sve"
    })
    void theJvmsFlagCapsTheTarget(String name, int level, String kept, String dropped) {
        Cpu cpu = cpuFor(name);
        Target capped = Target.of(VectorCap.of(cpu.architecture()).apply(cpu, level));
        assertTrue(capped.requiredFeatures().contains(kept));
        assertFalse(capped.requiredFeatures().contains(dropped));
    }

    @ParameterizedTest
    @CsvSource({"pentium, pentium", "x86-64-v3+sve, sve", "native+warp, warp"})
    void anUnknownPartIsNamed(String spelling, String part) {
        var e = assertThrows(IllegalArgumentException.class, () -> Target.parse(spelling));
        assertTrue(e.getMessage().contains("'" + part + "'"), e.getMessage());
    }

    @Test
    void aProcessorBelowEveryTargetIsUnsupported() {
        Cpu old = new Cpu(Architecture.X86_64, "", 0, 0, Set.of("sse2"), 0);
        assertThrows(UnsupportedHostException.class, () -> Target.of(old));
    }
}
