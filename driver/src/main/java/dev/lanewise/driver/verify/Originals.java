package dev.lanewise.driver.verify;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The program's own memory, which a check reads and never writes. */
public interface Originals {
    /** An offset from the start of an array object, or with no array an address. */
    record Location(@Nullable Object array, long offset) {}

    /** Where an array, a buffer, a segment or a string has its first element. */
    Location locate(Object pointer);

    /** Fills a native segment. */
    void copy(Location from, MemorySegment to);
}
