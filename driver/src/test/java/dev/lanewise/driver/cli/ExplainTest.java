package dev.lanewise.driver.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.lanewise.driver.input.Program;
import dev.lanewise.driver.input.SourceFinder;
import dev.lanewise.driver.report.Finding;
import dev.lanewise.driver.report.TextFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainTest extends CliFixture {
    private static String explain(Object... arguments) {
        Stream<Object> command = Stream.of("explain", "--target", "x86-64-v3");
        return lanewise(Stream.concat(command, Stream.of(arguments)).toArray()).successfulOut();
    }

    @Test
    void saysWhatWasDoneOrWhyNot() throws IOException {
        assertContains(
                explain(write("Blur.java", BLUR)),
                """
                demo.Blur.brighten(Blur.java:11)
                    11 | for (int i = 0; i < größe.length; i++) {
                  vectorized: \
                """,
                "x the speed of",
                """
                    18 | System.out.printf("%d%n", value);
                  scalar: the loop calls `PrintStream.printf` (line 18)
                """,
                """
                3 loops, compiled for x86-64-v3.
                Vectorized 2 of 3 innermost loops over primitive memory (66.7%).
                The rest stay scalar because of:
                     1  calls
                """);
    }

    @Test
    void honoursTheAnnotationOfAMethodOrAClass() throws IOException {
        String sum = "float %s(float[] a) { float s = 0; for (float x : a) s += x; return s; }";
        String source =
                "import dev.lanewise.runtime.Reassociate;"
                        + " class Sums { @Reassociate %s %s } @Reassociate class All { %s }"
                                .formatted(
                                        sum.formatted("loose"),
                                        sum.formatted("strict"),
                                        sum.formatted("any"));
        assertContains(
                explain(write("Sums.java", source), "--format=json"),
                "\"loose\", \"line\": 1, \"status\": \"vectorized\"",
                "\"strict\", \"line\": 1, \"status\": \"scalar\"",
                "\"any\", \"line\": 1, \"status\": \"vectorized\"");
    }

    @Test
    void countsLoopsOverViews() throws IOException {
        String source =
                """
            class Texts {
                void copy(String s, java.nio.ByteBuffer b) {
                    for (int i = 0; i < s.length(); i++) b.put((byte) s.charAt(i));
                }
            }
            """;
        assertContains(explain(write("Texts.java", source)), "Vectorized 1 of 1 innermost");
    }

    @Test
    void followsAForcedChoice() throws IOException {
        Path blur = write("Blur.java", BLUR);
        assertContains(
                explain(
                        blur,
                        "--format=json",
                        "--force",
                        "--lanes=8",
                        "--unroll=2",
                        "--tail=scalar"),
                "{\"class\": \"demo.Blur\", \"method\": \"brighten\", \"line\": 5,"
                        + " \"status\": \"vectorized\", \"vf\": \"8\", \"uf\": 2, \"tail\": \"scalar\"",
                "\"method\": \"show\", \"line\": 17, \"status\": \"scalar\", \"reason\": ");
        assertContains(
                lanewise("explain", blur, "--target=armv9-a", "--force", "--lanes", "vscale x 8")
                        .successfulOut(),
                "vectorized: vscale x 8 lanes");
    }

    @Test
    void everyKindOfInputGivesTheSameText() throws IOException {
        Path source = write("src/demo/Blur.java", BLUR);
        Path classes = javac(source, "-g");
        Path file = classes.resolve("demo/Blur.class");
        Path jar = jar("with space.jar", Map.of("demo/Blur.class", file));
        Path sources = folder.resolve("src");
        String expected = explain(source);
        for (Path input : List.of(classes, file, jar)) {
            assertEquals(expected, explain(input, "--class-path", sources));
            assertEquals(expected.replaceAll(" *\\d+ \\| .*\n", ""), explain(input));
        }
        assertEquals(
                expected,
                explain(write("Copy (2).JAVA", BLUR)).replace("Copy (2).JAVA", "Blur.java"));
    }

    @Test
    void quotesASourcesJarThatIsGivenOrLiesBeside() throws IOException {
        Path source = write("src/demo/Blur.java", BLUR);
        Path jar =
                jar(
                        "blur-1.0.jar",
                        Map.of("demo/Blur.class", javac(source, "-g").resolve("demo/Blur.class")));
        Path sources = jar("src.zip", Map.of("demo/Blur.java", source));
        String expected = explain(source);
        assertEquals(expected, explain(jar, "--source-path", sources));
        Files.move(sources, folder.resolve("blur-1.0-sources.jar"));
        assertEquals(expected, explain(jar));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\r\n", "\r"})
    void lineEndsAndPathsMakeNoDifference(String end) throws IOException {
        assertEquals(
                explain(write("Blur.java", BLUR)),
                explain(write("my files/Blur.java", BLUR.replace("\n", end))));
        assertEquals(
                explain(write("clear.ll", CLEAR)),
                explain(write("my files/clear.ll", CLEAR.replace("\n", end))));
    }

    @ParameterizedTest
    @CsvSource({
        "true, xterm, '', auto, true",
        "false, xterm, '', auto, false",
        "true, xterm, 1, auto, false",
        "true, dumb, '', auto, false",
        "true, xterm, '', never, false",
        "false, dumb, 1, always, true"
    })
    void coloursOnlyATerminalThatWantsIt(
            boolean isTerminal, String term, String noColor, String option, boolean isColoured)
            throws IOException {
        Path input = write("clear.ll", CLEAR);
        Terminal terminal =
                new Terminal(isTerminal, isTerminal, Map.of("TERM", term, "NO_COLOR", noColor));
        String text =
                lanewiseOn(terminal, "explain", input, "--target=x86-64-v3", "--color", option)
                        .successfulOut();
        assertEquals(isColoured, text.contains("\u001b[1;32mvectorized:"), text);
        assertEquals(explain(input), text.replaceAll("\u001b\\[[\\d;]*m", ""));
    }

    @Test
    void classesNeedNoDebugInformation() throws IOException {
        String text = explain(javac(write("Blur.java", BLUR), "-g:none"));
        assertContains(text, "demo.Blur.brighten(Unknown Source)\n  vectorized");
    }

    @Test
    void takesTheNewestReleaseThatThisJvmWouldLoad() throws IOException {
        Path base = versionOf("base");
        Map<String, Path> entries =
                Map.of(
                        "META-INF/MANIFEST.MF", write("manifest", "Multi-Release: true\n"),
                        "A.class", base,
                        "META-INF/versions/17/A.class", versionOf("recent"),
                        "META-INF/versions/999/A.class", versionOf("future"));
        assertContains(explain(jar("a.jar", entries)), "A.recent(", "1 loop,");
    }

    private Path versionOf(String method) throws IOException {
        String source = "class A { void " + method + "(int n) { while (n > 0) n--; } }";
        return javac(write("A.java", source)).resolve("A.class");
    }

    @Test
    void ordersClassesByNameAndFiltersThem() throws IOException {
        StringBuilder source = new StringBuilder();
        for (char name = 'Z'; name >= 'A'; name--) {
            source.append("class " + name + " { void f(int n) { while (n > 0) n--; } }\n");
        }
        String text = explain(write("All.java", source.toString()), "--exclude", "B:Y");
        assertEquals("ACDEFGHIJKLMNOPQRSTUVWXZ", text.replaceAll("(?m)^(?:(\\w)\\.f)?.*\n", "$1"));
    }

    @Test
    void findsAVolatileFieldOnTheClassPath() throws IOException {
        Path library =
                javac(
                        write(
                                "Settings.java",
                                "class Base { volatile int gain; } class Settings extends Base {}"));
        Path amplifier =
                write(
                        "Amplifier.java",
                        """
                        class Amplifier {
                            void amplify(int[] a, Settings settings) {
                                for (int i = 0; i < a.length; i++) a[i] *= settings.gain;
                            }
                        }
                        """);
        Path classes = javac(amplifier, "-cp", library.toString());
        jar(
                "settings.jar",
                Map.of(
                        "Base.class", library.resolve("Base.class"),
                        "Settings.class", library.resolve("Settings.class")));
        assertContains(explain(classes, "--force"), "  vectorized: ");
        assertContains(explain(classes, library), "volatile field `gain`", "  help: ");
        assertContains(explain(amplifier, "-cp", folder + "/*"), "volatile field `gain`");
    }

    @Test
    void reassociateTakesPatternsOnlyAfterAnEqualsSign() throws IOException {
        Path sum =
                write(
                        "Sum.java",
                        """
                        class Sum {
                            float of(float[] a) {
                                float total = 0;
                                for (float x : a) total += x;
                                return total;
                            }
                        }
                        """);
        assertContains(explain("--reassociate", sum), "Vectorized 1 of 1");
        assertContains(explain("--reassociate=Sum", sum), "Vectorized 1 of 1");
        assertContains(
                explain("--reassociate=Other", sum), "help: allow reordering with reassociate=Sum");
    }

    @Test
    void statesAssumptions() throws IOException {
        Path source =
                write(
                        "Column.java",
                        """
                        class Column {
                            void invert(byte[] a, int n, int stride) {
                                for (int i = 0; i < n; i++) a[i * stride] ^= -1;
                            }
                        }
                        """);
        assertContains(explain(source, "--force"), "  when: `stride` is 1\n");
        assertContains(
                explain(source, "--force", "--format=json"),
                "\"assumptions\": [\"`stride` is 1\"]");
    }

    @Test
    void aBugSpoilsOnlyItsLoop() throws IOException {
        Examiner.Pipeline broken =
                (_, _) -> {
                    throw new IllegalStateException("boom");
                };
        try (Program program = Program.read(List.of(write("Blur.java", BLUR)), List.of());
                SourceFinder sources = new SourceFinder(List.of())) {
            List<Finding> findings = new ArrayList<>();
            new Examiner(program.linkage(), program.classes().getFirst(), sources, broken, Set.of())
                    .examine(_ -> true, findings::add);
            assertEquals(
                    List.of("error", "error", "scalar"),
                    findings.stream().map(finding -> finding.report().verdict().status()).toList());
            StringBuilder out = new StringBuilder();
            TextFormat format = new TextFormat("any", false, out::append);
            findings.forEach(finding -> format.write(format.render(finding)));
            format.finish();
            String text = out.toString();
            assertContains(text, "IllegalStateException: boom at ", "2 internal errors");
            assertFalse(text.contains("\tat "), text);
        }
    }

    @Test
    void listsTargets() {
        assertContains(
                lanewise("targets").successfulOut(),
                "native: ",
                "  x86-64-v2",
                "  neoverse-v2",
                "runs here");
    }
}
