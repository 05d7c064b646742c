package dev.lanewise.driver.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
        "*, org.apache.commons.codec.digest.XXHash32, true",
        "*, com.example.peripheral.Script, true",
        "a.*:a.XorCipher, a.XorCipher, true",
        "org.*, org.bouncycastle.math.Nat, false",
        "*, shaded.com.google.crypto.tink.Aes, false",
        "org.bouncycastle.*, org.bouncycastle.math.Nat, true"
    })
    void includes(String patterns, String name, boolean expected) {
        ClassFilter filter = new ClassFilter(ClassPatterns.parse(patterns), ClassPatterns.NONE);
        assertEquals(expected, filter.accepts(name));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "org.bouncycastle.util.Arrays",
                "org.conscrypt.ArrayUtils",
                "org.mindrot.jbcrypt.BCrypt",
                "org.apache.commons.codec.digest.Sha2Crypt",
                "org.apache.sshd.common.mac.Poly1305Mac",
                "com.jcraft.jsch.Session",
                "com.nimbusds.jose.util.Base64Codec",
                "io.jsonwebtoken.impl.lang.Bytes",
                "com.iwebpp.crypto.TweetNaclFast",
                "org.signal.libsignal.protocol.util.ByteUtil",
                "sun.security.provider.SHA2",
                "javax.crypto.Mac",
                "com.example.XorCipher",
                "com.example.Encryptor"
            })
    void cryptographyIsNeitherRewrittenNorInlined(String name) {
        assertFalse(ClassFilter.DEFAULT.accepts(name));
        assertFalse(ClassFilter.DEFAULT.mayInline(name));
    }

    @Test
    void exclusionWins() {
        ClassFilter filter = new ClassFilter(ClassPatterns.ALL, ClassPatterns.parse("a.B*"));
        assertFalse(filter.accepts("a.Blur"));
        assertTrue(filter.accepts("a.Sharpen"));
    }
}
