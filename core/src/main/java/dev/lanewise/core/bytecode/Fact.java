package dev.lanewise.core.bytecode;

/**
 * A number that a call site learns about one of the JDK's objects. It is negative where a kernel
 * cannot do with the object what the loop does, and then there is no call.
 */
public sealed interface Fact {
    /** The JVM's descriptor of the number's type. */
    default String descriptor() {
        return this == Of.SEGMENT_SIZE ? "J" : "I";
    }

    /** A byte order is 1 if it is big-endian, and else 0. */
    enum Of implements Fact {
        /** Negative unless native code may read the buffer. */
        BUFFER_LIMIT,
        BUFFER_CAPACITY,

        BUFFER_ORDER,
        /** In bytes; negative unless native code may read the segment. */
        SEGMENT_SIZE,
        /** The alignment of the segment's start, up to 8. */
        SEGMENT_ALIGNMENT,
        /** Negative if the buffer or segment is read-only. */
        WRITABILITY,
        LAYOUT_ORDER,
        /** Negative if it exceeds the layout's size. */
        LAYOUT_ALIGNMENT,
        /** Negative unless the object is a string of one byte a character. */
        LATIN1_LENGTH,
        /** Negative unless the object is a string of two bytes a character. */
        UTF16_LENGTH
    }

    /**
     * The byte order of a {@code VarHandle}; negative unless it is a view of the given kind.
     *
     * @param element the JVM's letter for the type that it reads and writes
     * @param overBuffer whether it views a {@code ByteBuffer} rather than a {@code byte[]}
     */
    record ViewOrder(char element, boolean overBuffer) implements Fact {}
}
