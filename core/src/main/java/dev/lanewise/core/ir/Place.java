package dev.lanewise.core.ir;

/** An object in memory whose address is fixed while a function runs. No two overlap. */
public sealed interface Place permits Symbol, Place.OnStack, Place.Sink {
    /** How many bytes from its start may be read at any time; 0 if that is not known. */
    long bytes();

    /**
     * Room for one scalar, which takes the stores that are to have no effect. It keeps no value.
     */
    record Sink() implements Place {
        @Override
        public long bytes() {
            return Long.BYTES;
        }
    }

    /** Part of the running function's frame, at a multiple of {@link #ALIGNMENT}. */
    record OnStack(long offset, long bytes) implements Place {
        public static final int ALIGNMENT = 16;

        /** The offset at which the next object can start. */
        public long end() {
            return offset + Math.ceilDiv(Math.max(bytes, 1), ALIGNMENT) * ALIGNMENT;
        }
    }
}
