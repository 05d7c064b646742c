package dev.lanewise.driver.site;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.LoopFinder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

class LoopScreenTest {
    @Test
    void overTheJdksCollectionsItMissesNoLoopAndPassesFewOthers() throws IOException {
        int wanted = 0;
        int passed = 0;
        try (Stream<Path> files = Files.walk(Path.of(URI.create("jrt:/java.base/java/util")))) {
            for (Path file : files.filter(f -> f.toString().endsWith(".class")).toList()) {
                ClassReader reader = new ClassReader(Files.readAllBytes(file));
                Map<Integer, Integer> screened = LoopScreen.codeSizes(reader);
                ClassNode owner = new ClassNode();
                reader.accept(owner, ClassReader.EXPAND_FRAMES);
                passed += screened.size();
                for (int i = 0; i < owner.methods.size(); i++) {
                    MethodNode method = owner.methods.get(i);
                    if (LoopFinder.find(owner, method).stream()
                            .anyMatch(BytecodeLoop::touchesPrimitiveMemory)) {
                        wanted++;
                        assertTrue(screened.containsKey(i), file + " " + method.name);
                    }
                }
            }
        }
        assertTrue(wanted > 100);
        assertEquals(wanted, passed, 0.1 * wanted);
    }
}
