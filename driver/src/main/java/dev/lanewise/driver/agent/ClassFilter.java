package dev.lanewise.driver.agent;

import java.util.List;

/**
 * The classes whose loops Lanewise may touch. Rewriting could change the timing of cryptographic
 * code, so that is included only by a pattern that names it.
 */
public record ClassFilter(ClassPatterns include, ClassPatterns exclude) {
    public static final ClassFilter DEFAULT =
            new ClassFilter(ClassPatterns.ALL, ClassPatterns.NONE);

    /**
     * Parts of names, which survive when a build relocates a library. A false match costs speed.
     */
    private static final List<String> CRYPTOGRAPHY =
            List.of(
                    "crypt",
                    "Crypt",
                    "cipher",
                    "Cipher",
                    "argon2",
                    "Argon2",
                    "25519",
                    ".bouncycastle.",
                    ".spongycastle.",
                    ".jasypt.",
                    ".password4j.",
                    ".jsch.",
                    ".sshd.",
                    ".sshj.",
                    ".jose.",
                    ".jose4j.",
                    ".jwt.",
                    ".jsonwebtoken.",
                    ".whispersystems.",
                    ".libsignal.",
                    "nacl.",
                    "sun.security.");

    /** Whether a class's methods may become part of another's loops. It need not be included. */
    public boolean mayInline(String className) {
        return accepts(className) || !(exclude.matches(className) || isCryptographic(className));
    }

    /** The name has dots. */
    public boolean accepts(String className) {
        if (exclude.matches(className)) {
            return false;
        }
        for (String pattern : include.patterns()) {
            if (ClassPatterns.matches(pattern, className)
                    && (isCryptographic(pattern) || !isCryptographic(className))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isCryptographic(String name) {
        for (String part : CRYPTOGRAPHY) {
            if (name.contains(part)) {
                return true;
            }
        }
        return false;
    }
}
