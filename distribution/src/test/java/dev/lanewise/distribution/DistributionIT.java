package dev.lanewise.distribution;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Uses the archive as someone without the checkout would, and looks into the library's jars. */
class DistributionIT {
    private static final String VERSION = System.getProperty("lanewise.version");
    private static final Path BUILD = Path.of(System.getProperty("build.directory"));

    @TempDir static Path folder;
    private static Path home;

    @BeforeAll
    static void unpack() throws IOException {
        Path tools = Files.createDirectory(folder.resolve("my tools"));
        Command.of(
                        Path.of("tar"),
                        "xzf",
                        BUILD.resolve("lanewise-" + VERSION + ".tar.gz").toString())
                .in(tools)
                .run()
                .successfulOut();
        home = tools.resolve("lanewise-" + VERSION);
    }

    private static List<String> entries(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }

    @Test
    void launcherVectorizesAProgramThroughALink() throws IOException {
        Path link =
                Files.createSymbolicLink(
                        folder.resolve("lw"), folder.relativize(home.resolve("lanewise")));
        Files.writeString(
                folder.resolve("Sum.java"),
                """
                public class Sum {
                  static long sum(byte[] a) {
                    long sum = 0;
                    for (byte x : a) sum += x;
                    return sum;
                  }

                  public static void main(String[] arguments) {
                    byte[] a = new byte[5000];
                    java.util.Arrays.fill(a, (byte) 3);
                    System.out.print(sum(a));
                  }
                }
                """);
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, folder.resolve("Sum.java").toString()));
        Command.Result result =
                Command.of(
                                link,
                                "run",
                                "--agent",
                                "compile=eager,report=loops.json",
                                "-cp",
                                ".",
                                "Sum")
                        .environment("JAVA_HOME", System.getProperty("java.home"))
                        .in(folder)
                        .run();
        assertEquals(new Command.Result(0, "15000", ""), result);
        String report = Files.readString(folder.resolve("loops.json"));
        assertTrue(report.contains("\"vectorized\""), report);
    }

    @ParameterizedTest
    @CsvSource({
        "ex, explain",
        "compile --hea, --header",
        "compile --emit ob, obj",
        "optimize --target znver5, znver5"
    })
    void bashCompletes(String typed, String expected) {
        String script =
                """
                source completion/lanewise.bash
                COMP_LINE="lanewise $1"
                COMP_WORDS=($COMP_LINE)
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_lanewise
                printf %s "${COMPREPLY[*]}"
                """;
        assertEquals(
                expected,
                Command.of(Path.of("bash"), "-c", script, "bash", typed).in(home).run().out());
    }

    @Test
    void everyBundledLibraryHasItsLicenceAndTheJarIsNoModule() throws IOException {
        List<String> classes =
                entries(home.resolve("lib/lanewise.jar")).stream()
                        .filter(it -> it.endsWith(".class"))
                        .toList();
        assertEquals(
                List.of(),
                classes.stream().filter(it -> !it.matches("(dev/lanewise|example)/.*")).toList());
        List<String> bundled =
                classes.stream()
                        .filter(it -> it.startsWith("dev/lanewise/shaded/"))
                        .map(it -> it.split("/", -1)[3])
                        .distinct()
                        .toList();
        assertTrue(bundled.contains("asm"));
        for (String library : bundled) {
            assertTrue(
                    Files.readString(home.resolve("licenses/" + library + ".txt"))
                            .contains("Copyright"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "api, api/Lanewise",
        "core, core/ir/Function",
        "vplan, vplan/Plan",
        "transforms, transforms/Remark",
        "codegen, codegen/MachineCode",
        "runtime, runtime/Reassociate"
    })
    void libraryJarsHaveSourcesAndJavadoc(String module, String type) throws IOException {
        String target = Path.of("").toAbsolutePath().relativize(BUILD).toString();
        String stem =
                Path.of("..", module, target, "lanewise-" + module + "-" + VERSION).toString();
        assertTrue(entries(Path.of(stem + ".jar")).contains("module-info.class"));
        assertTrue(
                entries(Path.of(stem + "-sources.jar")).contains("dev/lanewise/" + type + ".java"));
        assertTrue(
                entries(Path.of(stem + "-javadoc.jar"))
                        .contains("dev.lanewise." + module + "/dev/lanewise/" + type + ".html"));
    }
}
