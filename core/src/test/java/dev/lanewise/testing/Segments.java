package dev.lanewise.testing;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;

/** Memory segments over the whole of arrays and buffers whose type is known only at run time. */
public final class Segments {
    private Segments() {}

    public static MemorySegment of(Object array) {
        return switch (array) {
            case Buffer buffer -> MemorySegment.ofBuffer(buffer.duplicate().clear());
            case byte[] elements -> MemorySegment.ofArray(elements);
            case short[] elements -> MemorySegment.ofArray(elements);
            case char[] elements -> MemorySegment.ofArray(elements);
            case int[] elements -> MemorySegment.ofArray(elements);
            case long[] elements -> MemorySegment.ofArray(elements);
            case float[] elements -> MemorySegment.ofArray(elements);
            default -> MemorySegment.ofArray((double[]) array);
        };
    }
}
