package dev.lanewise.driver.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A jar, with sources, whose names mean something to HTML, JSON, Graphviz, assemblers or terminals.
 */
final class OddNames {
    static final String NAME =
            "\"'</script><img src=x>&amp;\\N\n\0\u001b[31m\u009b\u202e\ud835\udd4f";

    /** What a reader sees of {@link #NAME}. */
    static final String SHOWN =
            "\"'</script><img src=x>&amp;\\N\\u000a\\u0000\\u001b[31m\\u009b\\u202e\ud835\udd4f";

    /** The slash makes the first part of the class's name a package. */
    static final String CLASS_SHOWN = "C" + SHOWN.replace('/', '.');

    static final String SOURCE_SHOWN = "// </script><img src=x> \\u001b[2J \"\\";

    private static final String SOURCE =
            """
            class Odd {
                static int sum(int[] a, int n, int stride) {
                    int total = 0;
                    for (int i = 0; i < n; i++) total += a[i * stride] ^= 1; // </script><img src=x> \u001b[2J "\\
                    return total;
                }

                static float strict(float[] a) {
                    float total = 0;
                    for (float each : a) total += each;
                    return total;
                }
            }
            """;

    private OddNames() {}

    /** Its class is C, its methods m, and their variables v, each followed by {@link #NAME}. */
    static Path jar(Path folder) throws IOException {
        Path classes =
                CliFixture.javac(
                        folder, Files.writeString(folder.resolve("Odd.java"), SOURCE), "-g");
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(classes.resolve("Odd.class"))).accept(type, 0);
        type.name = "C" + NAME;
        type.sourceFile = "\"<b>\n\u001b.java";
        for (MethodNode method : type.methods.subList(1, type.methods.size())) {
            method.name = "m" + NAME + method.name;
            method.localVariables.forEach(local -> local.name = "v" + NAME + local.name);
        }
        ClassWriter bytes = new ClassWriter(0);
        type.accept(bytes);
        Path path = folder.resolve("odd <b>.jar");
        try (var jar = new JarOutputStream(Files.newOutputStream(path))) {
            jar.putNextEntry(new ZipEntry("Odd.class"));
            jar.write(bytes.toByteArray());
            jar.putNextEntry(
                    new ZipEntry(
                            type.name.substring(0, type.name.lastIndexOf('/') + 1)
                                    + type.sourceFile));
            jar.write(SOURCE.getBytes(UTF_8));
        }
        return path;
    }
}
