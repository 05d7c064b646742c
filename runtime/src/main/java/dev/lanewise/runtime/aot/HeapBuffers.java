package dev.lanewise.runtime.aot;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.runtime.NativeCode;
import dev.lanewise.runtime.site.BufferOrder;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import java.nio.ByteOrder;

/**
 * What a jar's sites ask of a buffer. They take only one that shows its array, and so is writable.
 * No public method tells whether a direct buffer's memory may vanish during a call.
 */
final class HeapBuffers {
    private static final int DECLINED = -1;

    private HeapBuffers() {}

    /** A handle for one of the methods below that give a number. */
    static MethodHandle query(String method) throws ReflectiveOperationException {
        return find(method, int.class);
    }

    private static MethodHandle find(String method, Class<?> result)
            throws ReflectiveOperationException {
        return MethodHandles.lookup()
                .findStatic(HeapBuffers.class, method, methodType(result, Object.class));
    }

    /** A handle for a kernel that takes any buffer as an {@code Object}. */
    static MethodHandle link(NativeCode kernel, MethodType type)
            throws ReflectiveOperationException {
        MethodType withSegments = type;
        MethodHandle[] wrappers = new MethodHandle[type.parameterCount()];
        for (int i = 0; i < wrappers.length; i++) {
            if (type.parameterType(i) == Object.class) {
                withSegments = withSegments.changeParameterType(i, MemorySegment.class);
                wrappers[i] = find("elements", MemorySegment.class);
            }
        }
        return MethodHandles.filterArguments(kernel.function(withSegments), 0, wrappers);
    }

    static int limit(Object buffer) {
        return writability(buffer) == DECLINED ? DECLINED : ((Buffer) buffer).limit();
    }

    static int writability(Object buffer) {
        return ((Buffer) buffer).hasArray() ? 0 : DECLINED;
    }

    static int capacity(Object buffer) {
        return ((Buffer) buffer).capacity();
    }

    static int position(Object buffer) {
        return ((Buffer) buffer).position();
    }

    static int order(Object buffer) {
        return BufferOrder.of((Buffer) buffer).equals(ByteOrder.BIG_ENDIAN) ? 1 : 0;
    }

    /** From index 0 on, where {@link MemorySegment#ofBuffer} would start at the position. */
    static MemorySegment elements(Object view) {
        Buffer buffer = (Buffer) view;
        long start = buffer.arrayOffset();
        return switch (buffer.array()) {
            case byte[] array -> MemorySegment.ofArray(array).asSlice(start);
            case char[] array -> MemorySegment.ofArray(array).asSlice(start * Character.BYTES);
            case short[] array -> MemorySegment.ofArray(array).asSlice(start * Short.BYTES);
            case int[] array -> MemorySegment.ofArray(array).asSlice(start * Integer.BYTES);
            case float[] array -> MemorySegment.ofArray(array).asSlice(start * Float.BYTES);
            case long[] array -> MemorySegment.ofArray(array).asSlice(start * Long.BYTES);
            case Object array ->
                    MemorySegment.ofArray((double[]) array).asSlice(start * Double.BYTES);
        };
    }
}
