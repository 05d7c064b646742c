package dev.lanewise.driver.agent;

/**
 * The classes whose loops Lanewise may touch. Rewriting could change the timing of cryptographic
 * code, so its packages are included only by a pattern that names them.
 */
public record ClassFilter(ClassPatterns include, ClassPatterns exclude) {
    public static final ClassFilter DEFAULT =
            new ClassFilter(ClassPatterns.ALL, ClassPatterns.NONE);

    /** The stars in front also catch copies that a build has relocated. */
    private static final ClassPatterns CRYPTOGRAPHY =
            ClassPatterns.parse(
                    "*.crypto.*:*.bouncycastle.*:*.spongycastle.*:*.conscrypt.*:*.jbcrypt.*"
                            + ":*.jasypt.*:*.jcraft.jsch.*:*.nimbusds.jose.*:*.jose4j.*"
                            + ":*.whispersystems.*:javax.crypto.*:sun.security.*");

    /** Whether a class's methods may become part of another's loops. It need not be included. */
    public boolean mayInline(String className) {
        return accepts(className)
                || !(exclude.matches(className) || CRYPTOGRAPHY.matches(className));
    }

    /** The name has dots. */
    public boolean accepts(String className) {
        if (exclude.matches(className)) {
            return false;
        }
        for (String pattern : include.patterns()) {
            if (ClassPatterns.matches(pattern, className)
                    && (CRYPTOGRAPHY.matches(pattern) || !CRYPTOGRAPHY.matches(className))) {
                return true;
            }
        }
        return false;
    }
}
