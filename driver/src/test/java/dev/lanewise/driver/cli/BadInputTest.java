package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.lanewise.testing.Command.Result;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.Opcodes;

class BadInputTest extends CliFixture {
    private static void assertFails(int status, Result result, String... parts) {
        assertEquals(status, result.status(), result.err());
        assertEquals("", result.out());
        assertContains(result.err(), parts);
        assertFalse(result.err().contains("Exception"), result.err());
    }

    private static void assertRejected(Path input, String cause) {
        Result result = lanewise("explain", input);
        assertFails(1, result, "lanewise: " + input, cause);
        assertEquals(1, result.err().lines().count(), result.err());
    }

    @ParameterizedTest
    @CsvSource({
        "a.jar, '', the file is empty",
        "A.class, '', the file is empty",
        "A.java, '', the file is empty",
        "a.ll, '', the file is empty",
        "a.ll, define void @f() {, a.ll:1:",
        "a.ll, class A {}, a.ll:1:1:",
        "A.java, class A { void f() {, reached end of file",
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
    void invalidCodeIsNotBlamedOnLanewise() throws IOException {
        String source =
                "class A { void f(int[] a) { for (int i = 0; i < a.length; i++) a[i] *= 77; } }";
        Path file = javac(write("A.java", source)).resolve("A.class");
        String pushAndMultiply = new String(new char[] {Opcodes.BIPUSH, 77, Opcodes.IMUL});
        String withNull = new String(new char[] {Opcodes.ACONST_NULL, Opcodes.NOP, Opcodes.IMUL});
        Files.writeString(
                file,
                Files.readString(file, ISO_8859_1).replace(pushAndMultiply, withNull),
                ISO_8859_1);
        assertRejected(file, "does not pass verification");
    }

    @Test
    void aChangedByteInAJarIsNoticed() throws IOException {
        Path good = javac(write("Blur.java", BLUR)).resolve("demo/Blur.class");
        Path jar = jar("a.jar", Map.of("demo/Blur.class", good));
        byte[] bytes = Files.readAllBytes(jar);
        for (int at = 60; at < 500; at += 40) {
            byte[] damaged = bytes.clone();
            damaged[at] ^= 0x10;
            assertRejected(
                    Files.write(jar, damaged), "a.jar!/demo/Blur.class: the entry is damaged");
        }
    }

    @Test
    void aSmallJarThatUnpacksWithoutEnd() throws IOException {
        Path huge = folder.resolve("Huge.class");
        try (var file = new RandomAccessFile(huge.toFile(), "rw")) {
            file.setLength(33 << 20);
        }
        assertRejected(huge, "larger than the limit of 32 MB");
        assertRejected(
                jar("a.jar", Map.of("Huge.class", huge)), "Huge.class: larger than the limit");
    }

    @Test
    void unreadableFiles() throws IOException {
        Path source = write("Blur.java", BLUR);
        Files.setPosixFilePermissions(source, Set.of());
        assumeFalse(Files.isReadable(source), "root reads every file");
        assertRejected(source, "cannot read: permission denied");
    }

    @Test
    void linksThatLeadNowhere() throws IOException {
        assertRejected(
                Files.createSymbolicLink(folder.resolve("a.jar"), Path.of("absent")),
                "no such file");
        Files.createSymbolicLink(folder.resolve("again"), folder);
        assertRejected(folder, "again links to a folder above it");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--class-path", "--source-path"})
    void aDamagedJarOnAPath(String option) throws IOException {
        Path jar = write("library.jar", "text");
        assertFails(
                1, lanewise("explain", write("clear.ll", CLEAR), option, jar), jar + ": not a jar");
    }

    @Test
    void aFailureHarmsNoFile() throws IOException {
        Path input = write("clear.ll", CLEAR);
        Path output = write("report", "old");
        for (String command : List.of("explain", "compile")) {
            assertFails(1, lanewise(command, input, "--method=other", "-o", output), "no method");
            assertFails(1, lanewise(command, input, "-o", input), "would replace an input");
            assertFails(1, lanewise(command, input, "-o", folder), folder + ": cannot write");
        }
        assertEquals("old", Files.readString(output));
        assertEquals(CLEAR, Files.readString(input));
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
