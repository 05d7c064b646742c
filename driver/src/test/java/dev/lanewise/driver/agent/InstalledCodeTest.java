package dev.lanewise.driver.agent;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What becomes of a class file's copy once many other classes have loaded. */
class InstalledCodeTest {
    private static final Class<?> TYPE = InstalledCodeTest.class;
    private static final String NAME = TYPE.getName().replace('.', '/');

    private static byte[] onDisk() throws IOException {
        try (InputStream stream = TYPE.getResourceAsStream("/" + NAME + ".class")) {
            return stream.readAllBytes();
        }
    }

    private static Optional<byte[]> afterManyOthers(byte[] bytes, boolean isOnlyAgent) {
        InstalledCode code = new InstalledCode(ClassFilter.DEFAULT, isOnlyAgent);
        InstalledCode.Seen file =
                code.loading(TYPE.getModule(), NAME, TYPE.getProtectionDomain(), bytes);
        file.rewrittenAs(bytes);
        for (int i = 0; i < 1000; i++) {
            code.loading(TYPE.getModule(), "Other" + i, TYPE.getProtectionDomain(), new byte[1]);
        }
        return file.read(TYPE, new LateAgents(RewritingLoader.JVM));
    }

    @Test
    void aFileOnDiskIsReadAgain() throws IOException {
        byte[] loaded = onDisk();
        byte[] read = afterManyOthers(loaded, true).orElseThrow();
        assertNotSame(loaded, read);
        assertArrayEquals(loaded, read);
    }

    @Test
    void aResourceThatDiffersIsNotTaken() throws IOException {
        byte[] loaded = onDisk();
        loaded[loaded.length - 1]++;
        assertTrue(afterManyOthers(loaded, true).isEmpty());
    }

    @Test
    void whatAnotherAgentMayHaveChangedIsKept() throws IOException {
        byte[] loaded = onDisk();
        assertSame(loaded, afterManyOthers(loaded, false).orElseThrow());
    }
}
