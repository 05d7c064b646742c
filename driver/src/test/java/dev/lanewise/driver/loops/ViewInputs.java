package dev.lanewise.driver.loops;

import dev.lanewise.testing.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * Makes buffers, segments and strings of every build: heap and direct, sliced, in either byte
 * order, and now and then read-only.
 *
 * @param exact whether a view spans the whole of its array
 */
record ViewInputs(RandomGenerator random, boolean exact) {
    /** The array from which each type of view is made. */
    static final Map<Class<?>, Class<?>> ARRAYS =
            Map.of(
                    ByteBuffer.class, byte[].class,
                    ShortBuffer.class, short[].class,
                    CharBuffer.class, char[].class,
                    IntBuffer.class, int[].class,
                    LongBuffer.class, long[].class,
                    FloatBuffer.class, float[].class,
                    DoubleBuffer.class, double[].class,
                    MemorySegment.class, byte[].class,
                    String.class, byte[].class,
                    CharSequence.class, byte[].class);

    /** A view of the array itself, or of a copy. */
    Object over(Object array, Class<?> type) {
        if (CharSequence.class.isAssignableFrom(type) && type != CharBuffer.class) {
            String text = text((byte[]) array);
            return type == CharSequence.class && rarely()
                    ? CharBuffer.wrap(text.toCharArray())
                    : text;
        }
        return type == MemorySegment.class ? segment((byte[]) array) : buffer(array);
    }

    /** Another view of the same memory. */
    Object overlapping(Object view) {
        return switch (view) {
            case Buffer buffer -> {
                int skipped = skip(buffer.limit());
                yield buffer.slice(skipped, buffer.limit() - skipped);
            }
            case MemorySegment segment -> segment.asSlice(skip((int) segment.byteSize()));
            default -> view;
        };
    }

    private String text(byte[] bytes) {
        boolean wide = random.nextBoolean();
        char[] chars = new char[bytes.length];
        for (int i = 0; i < chars.length; i++) {
            chars[i] =
                    (char) (wide && random.nextInt(60) == 0 ? random.nextInt() : bytes[i] & 0xFF);
        }
        return new String(chars);
    }

    private MemorySegment segment(byte[] bytes) {
        MemorySegment whole =
                switch (random.nextInt(3)) {
                    case 0 -> MemorySegment.ofArray(bytes);
                    case 1 -> MemorySegment.ofArray(new long[Math.ceilDiv(bytes.length, 8)]);
                    default -> MemorySegment.ofBuffer(ByteBuffer.allocateDirect(bytes.length));
                };
        whole.copyFrom(MemorySegment.ofArray(bytes));
        int skipped = rarely() ? skip(bytes.length) : 0;
        MemorySegment slice = whole.asSlice(skipped, bytes.length - skipped);
        return rarely() ? slice.asReadOnly() : slice;
    }

    private Buffer buffer(Object array) {
        Buffer buffer = random.nextBoolean() ? wrap(array) : overBytes(array);
        int length = Array.getLength(array);
        int skipped = skip(length);
        buffer = buffer.slice(skipped, length - skipped);
        buffer.limit(buffer.limit() - skip(buffer.limit())).position(skip(buffer.limit()));
        if (buffer instanceof ByteBuffer bytes) {
            return (rarely() ? bytes.asReadOnlyBuffer() : bytes).order(order());
        }
        return buffer;
    }

    private static Buffer wrap(Object array) {
        return switch (array) {
            case byte[] elements -> ByteBuffer.wrap(elements);
            case short[] elements -> ShortBuffer.wrap(elements);
            case char[] elements -> CharBuffer.wrap(elements);
            case int[] elements -> IntBuffer.wrap(elements);
            case long[] elements -> LongBuffer.wrap(elements);
            case float[] elements -> FloatBuffer.wrap(elements);
            default -> DoubleBuffer.wrap((double[]) array);
        };
    }

    /** The array's elements in a byte buffer, seen in their own type. */
    private Buffer overBytes(Object array) {
        int size = (int) Segments.of(array).byteSize();
        int skipped = random.nextInt(3);
        ByteBuffer bytes =
                random.nextBoolean()
                        ? ByteBuffer.allocateDirect(skipped + size)
                        : ByteBuffer.allocate(skipped + size);
        ByteOrder order = order();
        bytes.position(skipped).order(order);
        switch (array) {
            case byte[] elements -> bytes.put(skipped, elements);
            case short[] elements -> bytes.asShortBuffer().put(elements);
            case char[] elements -> bytes.asCharBuffer().put(elements);
            case int[] elements -> bytes.asIntBuffer().put(elements);
            case long[] elements -> bytes.asLongBuffer().put(elements);
            case float[] elements -> bytes.asFloatBuffer().put(elements);
            default -> bytes.asDoubleBuffer().put((double[]) array);
        }
        ByteBuffer seen = (rarely() ? bytes.asReadOnlyBuffer() : bytes).order(order);
        return switch (array) {
            case byte[] _ -> seen.slice();
            case short[] _ -> seen.asShortBuffer();
            case char[] _ -> seen.asCharBuffer();
            case int[] _ -> seen.asIntBuffer();
            case long[] _ -> seen.asLongBuffer();
            case float[] _ -> seen.asFloatBuffer();
            default -> seen.asDoubleBuffer();
        };
    }

    private ByteOrder order() {
        return random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }

    private int skip(int length) {
        return exact ? 0 : random.nextInt(Math.min(length, 9) + 1);
    }

    private boolean rarely() {
        return random.nextInt(10) == 0;
    }
}
