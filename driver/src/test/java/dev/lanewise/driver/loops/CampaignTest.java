package dev.lanewise.driver.loops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CampaignTest {
    /** Reports each program as vectorized, but dies in number 3. */
    private static final List<String> WORKER =
            List.of(
                    "sh",
                    "-c",
                    """
                    for program in $(seq "$3" $(($4 - 1))); do
                      [ "$program" != 3 ] || { echo last words >&2; kill -KILL $$; }
                      echo VECTOR
                    done
                    """,
                    "worker");

    @Test
    void survivesACrashAndResumes(@TempDir Path folder) throws IOException, InterruptedException {
        new Campaign(folder, 7, WORKER).runUpTo(2);
        Campaign resumed = new Campaign(folder, 7, WORKER);
        resumed.runUpTo(6);

        assertEquals(
                List.of("VECTOR", "VECTOR", "VECTOR", "CRASHED", "VECTOR", "VECTOR"),
                Files.readAllLines(folder.resolve("journal")));
        assertTrue(
                resumed.summary().matches("(?s).*NEON +0 +0 +0 +0 +1\n.*all +5 +0 +0 +0 +1\n"),
                resumed.summary());
        assertEquals("last words\n", Files.readString(folder.resolve("loop3.log")));
        String test = Files.readString(folder.resolve("loop3.java"));
        assertTrue(test.endsWith(RandomLoop.generate(7, 3).source()), test);
    }
}
