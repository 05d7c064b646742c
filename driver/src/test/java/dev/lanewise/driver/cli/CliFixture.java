package dev.lanewise.driver.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.testing.Command.Result;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;

/** Makes inputs in a temporary folder, and runs the command line on them in this JVM. */
abstract class CliFixture {
    static final String BLUR =
            """
            package demo;

            public class Blur {
                static void brighten(byte[] pixels) {
                    for (int i = 0; i < pixels.length; i++) {
                        pixels[i] = (byte) Math.min((pixels[i] & 0xFF) + 40, 255);
                    }
                }

                static void brighten(short[] größe) {
                    for (int i = 0; i < größe.length; i++) {
                        größe[i] = (short) Math.min(größe[i] + 40, 30000);
                    }
                }

                static void show(int[] values) {
                    for (int value : values) {
                        System.out.printf("%d%n", value);
                    }
                }
            }
            """;

    static final String CLEAR =
            """
            define void @clear(ptr %a, i64 %n) {
            entry:
              br label %loop
            loop:
              %i = phi i64 [ 0, %entry ], [ %next, %loop ]
              %at = getelementptr i32, ptr %a, i64 %i
              store i32 7, ptr %at
              %next = add i64 %i, 1
              %over = icmp eq i64 %next, %n
              br i1 %over, label %done, label %loop
            done:
              ret void
            }
            """;

    @TempDir Path folder;

    static Result lanewise(Object... arguments) {
        return lanewiseOn(new Terminal(false, false, Map.of()), arguments);
    }

    static Result lanewiseOn(Terminal terminal, Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
        int status =
                Main.execute(new PrintWriter(out), new PrintWriter(err), () -> terminal, words);
        return new Result(status, out.toString(), err.toString());
    }

    static void assertContains(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), () -> "no `" + part + "` in:\n" + text);
        }
    }

    Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    /** Compiles a source into a new folder of classes. */
    Path javac(Path source, String... options) throws IOException {
        return javac(folder, source, options);
    }

    static Path javac(Path folder, Path source, String... options) throws IOException {
        Path classes = Files.createTempDirectory(folder, "classes");
        String[] arguments =
                Stream.concat(
                                Stream.of(options),
                                Stream.of("-d", classes.toString(), source.toString()))
                        .toArray(String[]::new);
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));
        return classes;
    }

    Path jar(String name, Map<String, Path> entries) throws IOException {
        try (var jar = new JarOutputStream(Files.newOutputStream(folder.resolve(name)))) {
            for (Map.Entry<String, Path> entry : entries.entrySet()) {
                jar.putNextEntry(new ZipEntry(entry.getKey()));
                Files.copy(entry.getValue(), jar);
            }
        }
        return folder.resolve(name);
    }
}
