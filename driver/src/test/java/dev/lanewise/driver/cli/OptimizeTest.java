package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.driver.agent.ClassFilter;
import dev.lanewise.driver.agent.ClassPatterns;
import dev.lanewise.driver.aot.JarOptimizer;
import dev.lanewise.driver.aot.Jars;
import dev.lanewise.driver.aot.Settings;
import dev.lanewise.driver.input.Progress;
import dev.lanewise.testing.Command.Result;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** The jar that {@code optimize} writes, and the inputs that it refuses. */
class OptimizeTest extends CliFixture {
    private static final String MARKED =
            """
            package demo;
            import dev.lanewise.runtime.MustVectorize;
            class Marked {
                @MustVectorize static int count(byte[] a) { int n = 0; for (byte x : a) if (x > 9) n++; return n; }
                @MustVectorize static float sum(float[] a) { float s = 0; for (float x : a) s += x; return s; }
                @MustVectorize static void none() {}
            }
            """;

    private Jars jars;
    private Path output;

    @BeforeEach
    void prepare() throws IOException {
        jars = new Jars(Files.createDirectory(folder.resolve("scratch")));
        output = Files.createDirectory(folder.resolve("out")).resolve("fast.jar");
    }

    private Result optimize(Path input, Object... options) {
        return lanewise(
                Stream.concat(Stream.of("optimize", input, "-o", output), Stream.of(options))
                        .toArray());
    }

    private Map<String, byte[]> blur() throws IOException {
        return jars.compile(17, BLUR);
    }

    private String runtimePackage() throws IOException {
        return Jars.read(output).keySet().stream()
                .filter(name -> name.endsWith("/Entry.class"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void carriesFiveTargetsAndRepeatsItself() throws IOException {
        Path input = jars.write(blur());
        byte[] original = Files.readAllBytes(input);
        assertEquals(
                """
                Vectorized 2 of 3 loops over primitive memory.
                Kernels: 2 for x86-64-v4, 2 for x86-64-v3, 2 for x86-64-v2, 2 for armv8.2-a+sve, 2 for armv8-a.
                """,
                optimize(input).successfulOut());
        assertArrayEquals(original, Files.readAllBytes(input));
        Path first = Files.move(output, folder.resolve("first.jar"));
        optimize(input).successfulOut();
        assertEquals(-1, Files.mismatch(first, output));
        Files.delete(output);
        assertContains(optimize(first, "--force").successfulOut(), "optimized before");
        assertEquals(-1, Files.mismatch(first, output));
    }

    @Test
    void eachJarHasARuntimePackageOfItsOwn() throws IOException {
        assertContains(
                optimize(jars.write(blur()), "--target", "armv8-a").successfulOut(),
                "Kernels: 2 for armv8-a.");
        String first = runtimePackage();
        optimize(jars.write(jars.compile(17, BLUR.replace("40", "41"))), "--target", "armv8-a");
        assertNotEquals(first, runtimePackage());
    }

    @Test
    void aRewrittenClassKeepsItsVersionAndMembers() throws IOException {
        Map<String, byte[]> before = blur();
        optimize(jars.write(before), "--target", "armv8-a").successfulOut();
        byte[] after = Jars.read(output).get("demo/Blur.class");
        assertFalse(Arrays.equals(before.get("demo/Blur.class"), after));
        assertEquals(outline(before.get("demo/Blur.class")), outline(after));
    }

    private static List<Object> outline(byte[] classFile) {
        ClassNode node = new ClassNode();
        new ClassReader(classFile).accept(node, ClassReader.SKIP_CODE);
        return List.of(
                node.version,
                node.fields.size(),
                node.methods.stream().map(it -> it.access + it.name + it.desc).toList());
    }

    @Test
    void keepsEveryOtherEntryAsItWas() throws IOException {
        byte[] blur = blur().get("demo/Blur.class");
        List<String> kept =
                List.of("z/größe.bin", "META-INF/versions/21/demo/Other.class", "BOOT-INF/A.class");
        LocalDateTime time = LocalDateTime.of(2011, 2, 3, 4, 5, 6);
        CRC32 checksum = new CRC32();
        checksum.update(blur);
        Path input = folder.resolve("in.jar");
        try (var zip = new ZipOutputStream(Files.newOutputStream(input))) {
            zip.setComment("about the jar");
            for (String name :
                    Stream.concat(kept.stream(), Stream.of("demo/Blur.class")).toList()) {
                ZipEntry entry = new ZipEntry(name);
                entry.setMethod(ZipEntry.STORED);
                entry.setSize(blur.length);
                entry.setCrc(checksum.getValue());
                entry.setTimeLocal(time);
                zip.putNextEntry(entry);
                zip.write(blur);
            }
        }
        assertContains(optimize(input, "--target", "armv8-a").successfulOut(), "2 of 3");
        assertEquals(kept, Jars.read(output).keySet().stream().limit(kept.size()).toList());
        try (ZipFile zip = new ZipFile(output.toFile())) {
            assertEquals("about the jar", zip.getComment());
            for (String name : kept) {
                ZipEntry entry = zip.getEntry(name);
                assertArrayEquals(blur, zip.getInputStream(entry).readAllBytes());
                assertEquals(ZipEntry.STORED, entry.getMethod());
                assertEquals(time, entry.getTimeLocal());
            }
        }
    }

    @Test
    void leavesOutCryptographyAndWhatIsExcluded() throws IOException {
        Path secret = jars.write(jars.compile(17, BLUR.replace("demo", "org.bouncycastle.x")));
        assertContains(optimize(secret).successfulOut(), "0 of 0");
        assertEquals(-1, Files.mismatch(secret, output));
        assertContains(
                optimize(secret, "--include=org.bouncycastle.*", "--target=armv8-a")
                        .successfulOut(),
                "2 of 3");
        assertContains(optimize(jars.write(blur()), "--exclude=*Blur").successfulOut(), "0 of 0");
    }

    @Test
    void failsWithTheReasonIfAMarkedMethodStaysScalar() throws IOException {
        Path input = jars.write(jars.compile(25, MARKED));
        Path report = folder.resolve("report.json");
        String targets = "--target=x86-64-v3,armv8.2-a+sve";
        Result result = optimize(input, targets, "--report", report);
        assertEquals(1, result.status());
        assertContains(
                result.err(),
                "demo.Marked.sum, line 5, stays scalar: on x86-64-v3, ",
                "@Reassociate",
                "demo.Marked.none stays scalar: it has no loop");
        assertFalse(result.err().contains("Marked.count") || Files.exists(output));
        assertContains(Files.readString(report), "\"method\": \"count\"");

        result = optimize(input, targets, "--force", "--reassociate", "--allow-scalar");
        assertContains(result.successfulOut(), "2 for x86-64-v3");
        assertEquals(1, result.err().lines().count(), result.err());
    }

    private void assertRefused(Path input, String reason) throws IOException {
        Files.writeString(output, "older");
        Result result = optimize(input, "--target=armv8-a");
        assertEquals(1, result.status());
        assertContains(result.err(), reason);
        assertEquals("older", Files.readString(output));
        assertEquals(1, output.getParent().toFile().list().length);
    }

    @Test
    void refusesWhatItWouldSpoilAndKeepsAnOlderOutput() throws IOException {
        Map<String, byte[]> contents = blur();
        byte[] plain = Files.readAllBytes(jars.write(contents));
        Path script = write("run.jar", "#!/bin/sh\n");
        Files.write(script, plain, APPEND);
        assertRefused(script, "something precedes");
        assertRefused(Files.write(folder.resolve("cut.jar"), Arrays.copyOf(plain, 99)), "damaged");
        assertRefused(folder, "not a jar");

        contents.put("META-INF/KEY.SF", new byte[0]);
        assertRefused(jars.write(contents), "the jar is signed (META-INF/KEY.SF)");
    }

    /** The damage shows only once the new jar is half written. */
    @Test
    void refusesADamagedResource() throws IOException {
        Map<String, byte[]> contents = blur();
        contents.put("notes.txt", "a resource".getBytes(UTF_8));
        Path input = jars.write(contents);
        byte[] bytes = Files.readAllBytes(input);
        String text = new String(bytes, ISO_8859_1);
        bytes[text.indexOf("notes.txt") + "notes.txt".length() + 3] ^= 1;
        assertRefused(Files.write(input, bytes), "notes.txt: the entry is damaged");
    }

    @Test
    void neverReplacesItsInput() throws IOException {
        Path input = jars.write(blur());
        Files.createSymbolicLink(output, input);
        Result result = optimize(input);
        assertEquals(1, result.status());
        assertContains(result.err(), "would replace an input");
        assertEquals(List.of("demo/Blur.class"), List.copyOf(Jars.read(input).keySet()));
    }

    @Test
    void aLongRunShowsItsProgress() throws IOException {
        Iterator<Instant> clock = Stream.iterate(Instant.EPOCH, it -> it.plusSeconds(9)).iterator();
        StringWriter terminal = new StringWriter();
        Settings settings =
                new Settings(
                        List.of(Jars.hostTarget()), ClassFilter.DEFAULT, ClassPatterns.NONE, false);
        try (JarOptimizer optimizer = new JarOptimizer(jars.write(blur()), settings)) {
            optimizer.compile(List.of(), new Progress(new PrintWriter(terminal), clock::next));
        }
        assertTrue(terminal.toString().contains("1 of 1 classes"), terminal::toString);
    }
}
