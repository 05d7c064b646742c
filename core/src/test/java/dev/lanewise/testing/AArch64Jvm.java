package dev.lanewise.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** The JVM for AArch64 that runs under qemu. */
public final class AArch64Jvm {
    private AArch64Jvm() {}

    /** A run on one of qemu's processors. If the JVM is missing, the calling test is skipped. */
    public static Command on(String cpu) {
        Path home = Path.of(System.getProperty("user.home"), ".cache");
        Path cache = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", home.toString()));
        Path java = cache.resolve("lanewise/aarch64/bin/java");
        assumeTrue(Files.isExecutable(java), "needs the JDK that scripts/setup-aarch64 fetches");
        return Command.of(java).environment("QEMU_CPU", cpu);
    }
}
