package dev.lanewise.driver.loops;

import static java.util.stream.Collectors.toMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.driver.aot.Jars;
import dev.lanewise.driver.aot.LoadedJars;
import dev.lanewise.driver.loops.LoopFile.Case;
import dev.lanewise.driver.loops.Scenario.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the files of {@code src/test/resources/loops} as rewritten jars. Unless files are named, it
 * takes those whose sites differ most from the agent's; the kernels are the same.
 */
class RewrittenJarTest {
    private static final Set<String> USUAL =
            Set.of("Calls.java", "FieldState.java", "Fields.java", "RarePaths.java", "Views.java");

    private static final int THINNING = 8;

    static List<Path> files() throws IOException {
        try (Stream<Path> paths = Files.list(Path.of("src/test/resources/loops"))) {
            return paths.filter(path -> isChosen(path.getFileName().toString())).sorted().toList();
        }
    }

    private static boolean isChosen(String name) {
        return Selection.FILES.isNarrowed() ? Selection.FILES.includes(name) : USUAL.contains(name);
    }

    @ParameterizedTest
    @MethodSource("files")
    void behavesAsWritten(Path source, @TempDir Path folder) throws Exception {
        LoopFile file = LoopFile.compile(Files.readString(source));
        Map<String, byte[]> contents =
                file.classes().entrySet().stream()
                        .collect(toMap(it -> it.getKey() + ".class", Map.Entry::getValue));
        try (LoadedJars jar = new LoadedJars("eager", new Jars(folder).optimize(contents).jar())) {
            for (Case subject : file.cases().values()) {
                for (Scenario scenario : Scenario.values()) {
                    if (subject.directives().runs(scenario)) {
                        for (Trial trial : scenario.trials(subject.name().hashCode(), THINNING)) {
                            assertSame(file, jar, subject, trial);
                        }
                    }
                }
            }
            List<LoadedJars.Line> sites = jar.report();
            sites.forEach(
                    site -> assertEquals(Jars.hostTarget().name(), site.outcome(), site.place()));
            long advanced = sites.stream().filter(site -> site.calls() > 0).count();
            assertTrue(2 * advanced > sites.size(), sites::toString);
        }
    }

    private static void assertSame(LoopFile file, ClassLoader jar, Case subject, Trial trial)
            throws ReflectiveOperationException {
        Directives directives = subject.directives();
        assertEquals(
                Optional.empty(),
                Observation.after(subject.in(file.plain()), directives, trial)
                        .differenceIn(Observation.after(subject.in(jar), directives, trial)),
                () -> subject + " " + trial);
    }
}
