package dev.lanewise.driver.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassFilterTest {
    @ParameterizedTest
    @CsvSource({
        "demo.*, demo.deep.Blur$1, true",
        "demo.*, demos.Blur, false",
        "demo.Blur, demo.Blur, true",
        "demo.Blur, demo.Blurry, false",
        "demo.Blur, demoxBlur, false",
        "*Ops*Ops, a.OpsOpOps, true",
        "*Ops*Ops, a.Ops, false",
        "a.B*Blur, a.Blur, false",
        "*Op*Ops, a.Ops, false",
        "a**b, ab, true",
        "a.B:c.*, c.D, true",
        "*, org.bouncycastle.math.Nat, false",
        "org.*, org.bouncycastle.math.Nat, false",
        "*, shaded.com.google.crypto.tink.Aes, false",
        "org.bouncycastle.*, org.bouncycastle.math.Nat, true"
    })
    void includes(String patterns, String name, boolean expected) {
        ClassFilter filter = new ClassFilter(ClassPatterns.parse(patterns), ClassPatterns.NONE);
        assertEquals(expected, filter.accepts(name));
    }

    @Test
    void exclusionWins() {
        ClassFilter filter = new ClassFilter(ClassPatterns.ALL, ClassPatterns.parse("a.B*"));
        assertFalse(filter.accepts("a.Blur"));
        assertTrue(filter.accepts("a.Sharpen"));
    }
}
