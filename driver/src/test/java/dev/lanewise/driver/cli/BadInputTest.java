package dev.lanewise.driver.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.lanewise.testing.Command.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest extends CliFixture {
    private static void assertFails(int status, Result result, String... parts) {
        assertEquals(status, result.status(), result.err());
        assertEquals("", result.out());
        assertContains(result.err(), parts);
        assertFalse(result.err().contains("Exception"), result.err());
    }

    private static void assertRejected(Path input, String cause) {
        assertFails(1, lanewise("explain", input), "lanewise: " + input, cause);
    }

    @ParameterizedTest
    @CsvSource({
        "a.jar, '', the file is empty",
        "A.class, '', the file is empty",
        "A.java, '', the file is empty",
        "a.jar, text, not a jar",
        "A.class, text, not a class file",
        "notes.txt, text, 'not a jar, a folder of classes'",
        "A.java, // nothing, declares no class",
        "A.java, class A { int x = y; }, A.java:1: does not compile: cannot find symbol"
    })
    void wrongContents(String name, String contents, String cause) throws IOException {
        assertRejected(write(name, contents), cause);
    }

    @Test
    void nothingToRead() throws IOException {
        assertRejected(folder.resolve("absent.jar"), "no such file");
        assertRejected(folder, "holds no class file");
        assertRejected(
                jar("text.jar", Map.of("a.txt", write("a.txt", "a"))), "holds no class file");
    }

    @Test
    void sourceThatIsNotUtf8() throws IOException {
        Path source =
                Files.write(folder.resolve("A.java"), new byte[] {'/', '/', (byte) 0xE4, '\n'});
        assertRejected(source, "for encoding UTF-8");
    }

    @Test
    void damagedClasses() throws IOException {
        Path good = javac(write("Blur.java", BLUR)).resolve("demo/Blur.class");
        byte[] bytes = Files.readAllBytes(good);
        Path cut = folder.resolve("Cut.class");
        for (int length = 4; length < bytes.length; length += 97) {
            assertRejected(Files.write(cut, Arrays.copyOf(bytes, length)), "truncated");
        }
        assertRejected(jar("a.jar", Map.of("p/Cut.class", cut)), "a.jar!/p/Cut.class: ");

        Path jar = jar("b.jar", Map.of("demo/Blur.class", good));
        assertRejected(Files.write(jar, Arrays.copyOf(Files.readAllBytes(jar), 300)), "damaged");

        bytes[6] = 1;
        assertRejected(Files.write(cut, bytes), "newer than Lanewise can read");
    }

    @Test
    void optionsThatFindNothing() throws IOException {
        Path blur = write("Blur.java", BLUR);
        assertFails(1, lanewise("explain", blur, "--method", "darken"), "no method named darken");
        assertFails(
                1, lanewise("explain", blur, "--include", "other.*"), "every class is left out");
        assertFails(1, lanewise("explain", blur, "-cp", "absent.jar"), "absent.jar: cannot read");
    }

    @Test
    void unwritableOutput() throws IOException {
        Path output = folder.resolve("absent/blur.s");
        Result result = lanewise("compile", write("Blur.java", BLUR), "-o", output);
        assertFails(1, result, output + ": cannot write: no such file or folder");
    }

    @ParameterizedTest
    @CsvSource({
        "explian, explain",
        "explain, INPUT",
        "run, JAVA_ARGUMENT",
        "explain a.jar --target pentium, unknown target 'pentium'",
        "explain a.jar --target x86-64-v3+warp, warp",
        "explain a.jar --format xml, xml",
        "explain a.jar --include a/b, not a class pattern",
        "compile a.jar --emit exe, exe",
        "compile a.jar --lanes 6, power of two",
        "compile a.jar --unroll 0, power of two"
    })
    void badUsage(String command, String message) {
        assertFails(2, lanewise((Object[]) command.split(" ")), message);
    }

    @Test
    void noCommand() {
        assertFails(2, lanewise(), "Usage: lanewise", "demo", "targets");
    }
}
