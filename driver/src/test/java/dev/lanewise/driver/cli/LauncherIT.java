package dev.lanewise.driver.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.testing.Command;
import dev.lanewise.testing.Command.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs {@code ./lanewise} in a mock checkout, where Maven only copies the jar under test. */
class LauncherIT extends CliFixture {
    private static final String ECHO =
            """
            public class Echo {
                public static void main(String[] arguments) throws Exception {
                    System.out.println(java.util.List.of(arguments));
                    System.in.transferTo(System.err);
                    System.exit(42);
                }
            }
            """;

    private static final String SLEEPER =
            """
            public class Sleeper {
                public static void main(String[] arguments) throws Exception {
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print("bye")));
                    new java.io.File("ready").createNewFile();
                    Thread.sleep(60_000);
                }
            }
            """;

    private Path checkout;
    private Path link;

    @BeforeEach
    void mockCheckout() throws IOException {
        checkout = write("my checkout/pom.xml", "").getParent();
        write("my checkout/driver/pom.xml", "");
        write("my checkout/driver/src/main/A.java", "");
        write("my checkout/scripts/jdk.sh", Files.readString(Path.of("../scripts/jdk.sh")));
        Files.copy(Path.of("../lanewise"), checkout.resolve("lanewise"), COPY_ATTRIBUTES);
        String maven =
                "#!/bin/sh\necho Maven ran\nmkdir -p driver/target\ncp \"$JAR\" driver/target\n";
        assertTrue(write("bin/mvn", maven).toFile().setExecutable(true));
        link =
                Files.createSymbolicLink(
                        folder.resolve("bin/lw"), Path.of("../my checkout/lanewise"));
    }

    private Command command(Path program, String... arguments) {
        return Command.of(program, arguments)
                .in(folder)
                .environment("JAR", Path.of("target/lanewise.jar").toAbsolutePath().toString())
                .environment("LANEWISE_JDK", System.getProperty("java.home"))
                .environment("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
    }

    private boolean builds() {
        Result result = command(link, "--version").run();
        assertTrue(result.successfulOut().matches("Lanewise \\d\\S+\n"), result.out());
        return result.err().contains("Maven ran");
    }

    @Test
    void buildsOnlyWhenTheJarIsMissingOrStale() throws IOException {
        List<Boolean> fresh = List.of(builds(), builds());
        Files.setLastModifiedTime(
                checkout.resolve("driver/target/lanewise.jar"), FileTime.fromMillis(0));
        assertEquals(List.of(true, false), fresh);
        assertTrue(builds());
    }

    @Test
    void anOldJdkGetsOneSentence() {
        Result result = command(link, "targets").environment("LANEWISE_JDK", "/").run();
        String sentence = "lanewise: LANEWISE_JDK is /, which is not a JDK 25 or newer.\n";
        assertEquals(new Result(1, "", sentence), result);
    }

    @Test
    void runPassesArgumentsStreamsAndStatusThrough() throws IOException {
        Path classes = javac(write("Echo.java", ECHO));
        assertTrue(builds());
        List<String> arguments = List.of("--help", "a b", "", "--", "--agent", "@x", "demo");
        Result result =
                command(link, "run", "--agent", "report=loops.json", "--exclude", "Other")
                        .with("-cp", classes.toString(), "Echo")
                        .with(arguments)
                        .input("typed")
                        .run();
        assertEquals(new Result(42, arguments + "\n", "typed"), result);
        assertContains(Files.readString(folder.resolve("loops.json")), "\"loops\"");
    }

    @Test
    void runPassesSignalsThrough() throws IOException {
        Path classes = javac(write("Sleeper.java", SLEEPER));
        String script =
                """
                lw run -cp "$0" Sleeper &
                while [ ! -e ready ] && kill -0 $!; do sleep 0.1; done
                kill -TERM $!
                wait $!
                """;
        Result result = shell(script).with(classes.toString()).run();
        assertEquals(128 + 15, result.status(), result.err());
        assertEquals("bye", result.out());
    }

    @Test
    void theDemoShowsEqualResults() {
        String table = command(link, "demo", "--millis", "1500").run().successfulOut();
        assertEquals(8, table.lines().filter(line -> line.endsWith("x  equal")).count(), table);
    }

    /** The shell makes the names, since this JVM's own locale may not be able to. */
    @Test
    void pathsNeedNotBeAsciiInAnyLocale() throws IOException {
        write("Blur.java", BLUR);
        String script =
                """
                name=$(printf 'Gr\\303\\266\\303\\237e 2')
                mkdir "$name" && cp Blur.java "$name/$name.java"
                lw explain "$name/$name.java" -o "$name/$name.txt" && cat "$name/$name.txt"
                """;
        assertContains(
                shell(script).environment("LC_ALL", "C").run().successfulOut(),
                "(Größe 2.java:5)",
                "for (int i");
    }

    @Test
    void aClosedPipeIsQuietAndAFullDiskIsNot() throws IOException {
        write("clear.ll", CLEAR);
        assertTrue(builds());
        String closed =
                "{ while [ ! -e closed ]; do sleep 0.05; done; lw explain clear.ll; echo $? >&2; } | { exec <&-; touch closed; }";
        assertEquals(new Result(0, "", "141\n"), shell(closed).run());
        Result full = shell("lw explain clear.ll >/dev/full").run();
        assertEquals(1, full.status());
        assertTrue(full.err().matches("lanewise: stdout: cannot write: .*\n"), full.err());
    }

    @Test
    void classesThatOverfillTheHeapAreRefused() throws IOException {
        byte[] bytes =
                Files.readAllBytes(javac(write("Blur.java", BLUR)).resolve("demo/Blur.class"));
        Path padded = Files.write(folder.resolve("padded"), Arrays.copyOf(bytes, 8 << 20));
        jar(
                "a.jar",
                Map.of("A.class", padded, "B.class", padded, "C.class", padded, "D.class", padded));
        Result result = shell("JDK_JAVA_OPTIONS=-Xmx80m lw explain a.jar").run();
        assertEquals(1, result.status(), result.err());
        assertContains(result.err(), "lanewise: a.jar: the classes unpack to more than");
    }

    private Command shell(String script) {
        return command(Path.of("/bin/sh"), "-c", script);
    }

    @Test
    void theJarCompilesSources() throws IOException {
        write("Blur.java", BLUR);
        assertContains(
                command(link, "explain", "Blur.java")
                        .environment("LC_ALL", "C")
                        .run()
                        .successfulOut(),
                "größe.length",
                "Vectorized 2 of 3");
    }
}
