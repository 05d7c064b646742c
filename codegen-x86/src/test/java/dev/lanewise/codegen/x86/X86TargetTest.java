package dev.lanewise.codegen.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class X86TargetTest {
    @ParameterizedTest
    @CsvSource({
        "GenuineIntel, 6, 0x4F, haswell",
        "GenuineIntel, 6, 0xCF, sapphirerapids",
        "GenuineIntel, 15, 0x55, ''",
        "AuthenticAMD, 0x17, 0x31, ''",
        "AuthenticAMD, 0x19, 0x21, znver3",
        "AuthenticAMD, 0x19, 0x11, znver4",
        "AuthenticAMD, 0x19, 0x61, znver4",
        "AuthenticAMD, 0x1A, 0x11, znver5"
    })
    void knowsProcessorsByTheirSignatures(String vendor, int family, int model, String name) {
        assertEquals(name, Cpu.identify(vendor, family, model).map(Cpu::name).orElse(""));
    }

    private static Set<String> featuresOf(String target) {
        return new HashSet<>(X86Target.parse(target).requiredFeatures());
    }

    private static Optional<String> zen5With(Set<String> features) {
        return X86Target.forHost(features, "AuthenticAMD", 0x1A, 2).map(X86Target::name);
    }

    @Test
    void everyNameReadsBack() {
        X86Target.names().forEach(name -> assertEquals(name, X86Target.parse(name).name()));
    }

    @Test
    void aFeatureBringsWhatItNeeds() {
        assertEquals("x86-64-v2+avx+avx2", X86Target.parse("x86-64-v2+avx2").name());
        assertEquals(featuresOf("x86-64-v4+avx512vnni"), featuresOf("haswell+avx512vnni"));
    }

    @Test
    void unknownNamesAreNamed() {
        var cpu = assertThrows(IllegalArgumentException.class, () -> X86Target.parse("zen9"));
        assertTrue(cpu.getMessage().startsWith("unknown x86 target 'zen9'; expected one of x86"));
        var feature =
                assertThrows(IllegalArgumentException.class, () -> X86Target.parse("znver5+sve"));
        assertTrue(feature.getMessage().startsWith("unknown x86 feature 'sve'"));
    }

    @Test
    void aHostIsNamedByItsModelOrElseByItsLevel() {
        assertEquals(Optional.of("znver5"), zen5With(featuresOf("znver5")));
        assertEquals(Optional.of("x86-64-v3+gfni"), zen5With(featuresOf("x86-64-v3+gfni")));
        assertEquals(Optional.empty(), zen5With(Set.of("sse3", "ssse3")));
    }

    @Test
    void aHostNeverGetsAFeatureThatItLacks() {
        for (String missing : featuresOf("znver5")) {
            Set<String> host = featuresOf("znver5");
            host.remove(missing);
            zen5With(host).ifPresent(name -> assertTrue(host.containsAll(featuresOf(name)), name));
        }
    }
}
