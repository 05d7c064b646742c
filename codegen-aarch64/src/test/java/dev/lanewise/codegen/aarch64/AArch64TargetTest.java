package dev.lanewise.codegen.aarch64;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.codegen.machine.Instruction;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AArch64TargetTest {
    @ParameterizedTest
    @CsvSource({
        "armv8-a,               armv8-a,                neon",
        "armv8.2-a+dotprod,     armv8.2-a+dotprod,      neon dotprod",
        "armv8.2-a+i8mm+sve,    armv8.2-a+sve+i8mm,     neon i8mm sve",
        "armv8-a+sve2,          armv8.2-a+sve+sve2,     neon sve sve2",
        "armv9-a+sve,           armv9-a,                neon dotprod sve sve2",
        "neoverse-n1+sve,       neoverse-n1+sve,        neon dotprod sve",
        "neoverse-v2,           neoverse-v2,            neon dotprod i8mm sve sve2"
    })
    void parsesNames(String typed, String name, String features) {
        AArch64Target target = AArch64Target.parse(typed);
        assertEquals(name, target.name());
        assertEquals(features, String.join(" ", target.requiredFeatures()));
        assertEquals(target.requiredFeatures(), AArch64Target.parse(name).requiredFeatures());
    }

    @ParameterizedTest
    @CsvSource({
        "armv7-a, target 'armv7-a'",
        "armv8-a+avx2, feature 'avx2'",
        "armv9-a+, feature ''"
    })
    void namesWhatItDoesNotKnow(String typed, String complaint) {
        var error = assertThrows(IllegalArgumentException.class, () -> AArch64Target.parse(typed));
        assertTrue(error.getMessage().contains(complaint), error.getMessage());
    }

    @Test
    void recognizesItsOwnNamesOnly() {
        assertTrue(AArch64Target.recognizes("neoverse-n1+nonsense"));
        assertFalse(AArch64Target.recognizes("x86-64-v3"));
    }

    @ParameterizedTest
    @CsvSource({
        "neon lse,                   0,     0,   armv8-a,         1",
        "neon dotprod,               0xD0C, 0,   neoverse-n1,     1",
        "neon dotprod i8mm sve,      0xD40, 256, neoverse-v1,     2",
        "neon dotprod sve2,          0xD4F, 0,   armv8-a+dotprod, 1",
        "neon dotprod i8mm sve sve2, 0,     512, armv9-a+i8mm,    4"
    })
    void givesAHostOnlyWhatItHas(String features, int part, int bits, String name, int vscale) {
        AArch64Target target = AArch64Target.forHost(Set.of(features.split(" ")), part, bits);
        assertEquals(name, target.name());
        assertEquals(vscale, target.expectedVScale());
    }

    @Test
    void timesEveryInstructionThatATargetHas() {
        for (String name : AArch64Target.names()) {
            for (String added : List.of("", "+dotprod+i8mm", "+sve", "+sve2")) {
                AArch64Target target = AArch64Target.parse(name + added);
                Samples.operations()
                        .filter(row -> target.has(row.opcode(), row.shape()))
                        .forEach(
                                row ->
                                        assertTrue(
                                                target.timingOf(Instruction.of(row)).microOps()
                                                        > 0));
            }
        }
    }
}
