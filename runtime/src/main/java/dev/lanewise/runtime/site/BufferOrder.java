package dev.lanewise.runtime.site;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Every kind of buffer has a byte order, but {@link Buffer} has no method for it. */
public final class BufferOrder {
    private BufferOrder() {}

    public static ByteOrder of(Buffer buffer) {
        return switch (buffer) {
            case ByteBuffer bytes -> bytes.order();
            case IntBuffer ints -> ints.order();
            case FloatBuffer floats -> floats.order();
            case LongBuffer longs -> longs.order();
            case DoubleBuffer doubles -> doubles.order();
            case ShortBuffer shorts -> shorts.order();
            case CharBuffer chars -> chars.order();
        };
    }
}
