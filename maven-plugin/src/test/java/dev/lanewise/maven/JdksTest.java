package dev.lanewise.maven;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JdksTest {
    @TempDir Path folder;

    private Path jdk(String name, String version) throws IOException {
        Path home = Files.createDirectories(folder.resolve(name));
        Files.writeString(home.resolve("release"), "OS=\"\"\nJAVA_VERSION=\"" + version + "\"\n");
        return home;
    }

    @Test
    void prefersMavensOwnThenAToolchainThenANeighbour() throws Exception {
        Path old = jdk("jvm/17", "17.0.2");
        Path neighbour = jdk("jvm/26", "26");
        Path toolchain = jdk("tools/25", "25.0.3");
        assertEquals(neighbour, Jdks.find(neighbour, List.of(toolchain)));
        assertEquals(toolchain, Jdks.find(old, List.of(old, toolchain)));
        assertEquals(neighbour, Jdks.find(old, List.of()));
    }

    @Test
    void saysWhatToDoIfThereIsNone() throws IOException {
        Path old = jdk("jvm/8", "1.8.0_402");
        Exception none = assertThrows(MojoFailureException.class, () -> Jdks.find(old, List.of()));
        assertTrue(none.getMessage().contains("-Dlanewise.jdk="));
        Exception named = assertThrows(MojoFailureException.class, () -> Jdks.require(old));
        assertEquals(old + " is not a JDK 25 or newer.", named.getMessage());
    }
}
