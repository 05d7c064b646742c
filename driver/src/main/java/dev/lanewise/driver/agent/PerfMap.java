package dev.lanewise.driver.agent;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file in which Linux's {@code perf} looks up code that belongs to no library. */
final class PerfMap {
    private final Path file = Path.of("/tmp", "perf-" + ProcessHandle.current().pid() + ".map");
    private boolean isBroken;

    /** Appends, since other tools describe the JIT compiler's code in the same file. */
    synchronized void add(long address, int size, String name) {
        if (isBroken) {
            return;
        }
        String line = "%x %x %s [lanewise]\n".formatted(address, size, name);
        try {
            // Anyone may have put a link in /tmp.
            Files.writeString(file, line, CREATE, APPEND, NOFOLLOW_LINKS);
        } catch (IOException e) {
            isBroken = true;
            Agent.warn("cannot write " + file + ": " + e);
        }
    }
}
