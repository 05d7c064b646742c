package dev.lanewise.core.bytecode;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LoopScreenTest {
    @Test
    void overTheJdksCollectionsItMissesNoLoopAndPassesFewOthers() throws IOException {
        int wanted = 0;
        int passed = 0;
        try (Stream<Path> files = Files.walk(Path.of(URI.create("jrt:/java.base/java/util")))) {
            for (Path file : files.filter(f -> f.toString().endsWith(".class")).toList()) {
                for (RawMethod method : new RawClass(Files.readAllBytes(file)).methods()) {
                    passed += LoopScreen.passes(method) ? 1 : 0;
                    if (LoopFinder.find(method).stream().anyMatch(BytecodeLoop::isCandidate)) {
                        wanted++;
                        assertTrue(LoopScreen.passes(method), file + " " + method.name());
                    }
                }
            }
        }
        assertTrue(wanted > 100);
        assertEquals(wanted, passed, 0.1 * wanted);
    }
}
