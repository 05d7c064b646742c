package dev.lanewise.runtime;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Memory straight from the system. */
public final class Pages {
    private static final int AT_PAGESZ = 6;

    private Pages() {}

    /**
     * Maps zeros for as long as an arena lives. A page takes memory only once it is written.
     *
     * @throws UnsupportedHostException if this JVM cannot run native code
     */
    @SuppressWarnings("restricted")
    public static MemorySegment map(long bytes, Arena arena) {
        return MemorySegment.ofAddress(Libc.map(bytes)).reinterpret(bytes, arena, Libc::unmap);
    }

    /** The bytes in one page. */
    static long size() {
        return Libc.auxiliaryValue(AT_PAGESZ);
    }
}
