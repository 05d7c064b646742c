package dev.lanewise.maven;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.testing.Command;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds a project for Java 8, with Maven on whatever JDK is on the {@code PATH}. */
class SampleProjectIT {
    private static final Path SAMPLE = Path.of("src/test/resources/sample");

    @TempDir Path project;

    private Command.Result maven(String... goals) {
        Path own = Path.of(System.getProperty("user.repository"));
        return Command.of(Path.of(System.getProperty("maven.home"), "bin", "mvn"))
                .in(project)
                .environment("JAVA_HOME", "")
                .environment("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .environment("USER_REPOSITORY", own.toUri().toString())
                .environment("LANEWISE_JDK", System.getProperty("java.home"))
                .with("-B", "-ntp", "-s", "settings.xml", "-gs", "settings.xml")
                .with("-Dmaven.repo.local=" + System.getProperty("scratch.repository"))
                .with("-Dlanewise.version=" + System.getProperty("lanewise.version"))
                .with(goals)
                .run();
    }

    private List<String> builtFiles() throws IOException {
        try (Stream<Path> files = Files.walk(project.resolve("target/classes"))) {
            return files.skip(1).map(file -> file.getFileName().toString()).toList();
        }
    }

    @Test
    void optimizesTwiceAndThenRejectsAnEditThatStaysScalar() throws IOException {
        try (Stream<Path> files = Files.walk(SAMPLE)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, project.resolve(SAMPLE.relativize(file)));
            }
        }
        String log = maven("process-classes", "lanewise:optimize").successfulOut();
        assertEquals(2, log.lines().filter(it -> it.contains("Vectorized 1 of 1")).count(), log);
        assertFalse(log.contains("major version"), log);
        assertEquals(1, builtFiles().stream().filter("Entry.class"::equals).count());
        byte[] rewritten = Files.readAllBytes(project.resolve("target/classes/demo/Sums.class"));
        assertEquals(52, ByteBuffer.wrap(rewritten).getChar(6));

        Command program =
                Command.java("--enable-native-access=ALL-UNNAMED", "-Dlanewise.link=eager")
                        .with("-Dlanewise.report=ran.txt", "-cp", "target/classes", "demo.Sums");
        assertEquals("30000.0", program.in(project).run().successfulOut());
        String ran = Files.readString(project.resolve("ran.txt"));
        assertTrue(ran.startsWith("demo.Sums.sum:12\t1\t"), ran);

        Path source = project.resolve("src/main/java/demo/Sums.java");
        Files.writeString(source, Files.readString(source).replace("@Reassociate", ""));
        Command.Result failed = maven("process-classes");
        assertEquals(1, failed.status(), failed.out());
        assertTrue(
                failed.out()
                        .matches("(?s).*demo.Sums.sum, line 12, stays scalar: .*@Reassociate.*"),
                failed.out());
        assertEquals(List.of("demo", "Sums.class"), builtFiles());
    }
}
