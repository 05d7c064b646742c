package dev.lanewise.maven;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.maven.plugin.MojoFailureException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassFolderTest {
    private static final FileTime COMPILED = FileTime.fromMillis(1_000_000_000_000L);
    private static final Map<String, String> OPTIMIZED =
            Map.of(
                    "A.class", "A calls A$$Lanewise1",
                    "B.class", "B calls B$$Lanewise1",
                    "A$$Lanewise1.class", "holder",
                    "dev/lanewise/jar1/runtime.bin", "runtime");

    @TempDir Path classes;
    @TempDir Path work;
    private ClassFolder folder;

    @BeforeEach
    void optimize() throws IOException {
        Files.setLastModifiedTime(Files.writeString(classes.resolve("A.class"), "A"), COMPILED);
        Files.writeString(classes.resolve("B.class"), "B");
        folder = new ClassFolder(classes, work);
        folder.pack();
        try (var jar = new ZipOutputStream(Files.newOutputStream(folder.after()))) {
            for (Map.Entry<String, String> entry : OPTIMIZED.entrySet()) {
                jar.putNextEntry(new ZipEntry(entry.getKey()));
                jar.write(entry.getValue().getBytes(UTF_8));
            }
        }
        folder.apply();
    }

    private String text(String name) throws IOException {
        return Files.readString(classes.resolve(name));
    }

    @Test
    void rewrittenClassesKeepTheirTimes() throws IOException {
        for (String name : OPTIMIZED.keySet()) {
            assertEquals(OPTIMIZED.get(name), text(name));
        }
        assertEquals(COMPILED, Files.getLastModifiedTime(classes.resolve("A.class")));
    }

    @Test
    void undoesAllButWhatWasCompiledAgain() throws Exception {
        Files.writeString(classes.resolve("B.class"), "new B");
        folder.restore();
        folder.restore();
        assertEquals("A", text("A.class"));
        assertEquals("new B", text("B.class"));
        assertEquals(2, classes.toFile().list().length);
    }

    @Test
    void aDeletedClassStaysDeleted() throws Exception {
        Files.delete(classes.resolve("A.class"));
        folder.restore();
        assertFalse(Files.exists(classes.resolve("A.class")));
    }

    @Test
    void keepsTheHoldersOfAClassThatAnotherToolHasChanged() throws IOException {
        Files.writeString(classes.resolve("A.class"), "woven A calls A$$Lanewise1");
        Exception failure = assertThrows(MojoFailureException.class, folder::restore);
        assertTrue(failure.getMessage().contains("mvn clean"));
        assertEquals("holder", text("A$$Lanewise1.class"));
    }
}
