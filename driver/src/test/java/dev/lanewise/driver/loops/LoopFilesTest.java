package dev.lanewise.driver.loops;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Runs every method of the files in {@code src/test/resources/loops} on every engine. */
class LoopFilesTest {
    @TestFactory
    Stream<DynamicNode> files() throws IOException {
        try (Stream<Path> listing = Files.list(Path.of("src/test/resources/loops"))) {
            List<Path> paths = listing.sorted().toList();
            return paths.stream()
                    .filter(path -> Selection.FILES.includes(path.getFileName().toString()))
                    .map(LoopFilesTest::file);
        }
    }

    private static DynamicNode file(Path path) {
        try {
            LoopFile file = LoopFile.compile(Files.readString(path));
            return dynamicContainer(
                    path.getFileName().toString(),
                    Engine.selected().map(engine -> tests(file, engine)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
