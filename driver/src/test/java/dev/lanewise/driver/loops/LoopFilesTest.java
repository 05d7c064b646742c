package dev.lanewise.driver.loops;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Runs every method of the files in {@code src/test/resources/loops} on every engine. */
class LoopFilesTest {
    @TestFactory
    List<DynamicNode> files() throws IOException {
        List<DynamicNode> nodes = new ArrayList<>();
        try (Stream<Path> paths = Files.list(Path.of("src/test/resources/loops"))) {
            for (Path path : paths.sorted().toList()) {
                String name = path.getFileName().toString();
                if (Selection.FILES.includes(name)) {
                    LoopFile file = LoopFile.compile(Files.readString(path));
                    nodes.add(
                            dynamicContainer(
                                    name, Engine.selected().map(engine -> tests(file, engine))));
                }
            }
        }
        return nodes;
    }

    private static DynamicNode tests(LoopFile file, Engine engine) {
        Harness harness = new Harness(file, engine);
        return dynamicContainer(
                engine.name(),
                file.cases().values().stream()
                        .filter(subject -> Selection.METHODS.includes(subject.name()))
                        .filter(subject -> subject.directives().appliesTo(engine))
                        .map(subject -> dynamicTest(subject.name(), () -> harness.check(subject))));
    }
}
