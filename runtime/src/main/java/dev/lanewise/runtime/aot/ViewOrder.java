package dev.lanewise.runtime.aot;

import static java.lang.invoke.MethodType.methodType;
import static java.nio.ByteOrder.BIG_ENDIAN;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * Tells a site the byte order of a {@code VarHandle} that views bytes as wider numbers. No method
 * does, so this compares what it reads with a handle that is known to be big-endian.
 */
final class ViewOrder {
    private record Answer(Object handle, int order) {}

    private final VarHandle bigEndian;
    private final Object sample;
    private final Object sampleInBigEndian;

    /** A loop nearly always has the same handle. Threads race, and each sees a whole answer. */
    private Answer last;

    private ViewOrder(Class<?> arrayType, boolean overBuffer) {
        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8};
        bigEndian =
                overBuffer
                        ? MethodHandles.byteBufferViewVarHandle(arrayType, BIG_ENDIAN)
                        : MethodHandles.byteArrayViewVarHandle(arrayType, BIG_ENDIAN);
        sample = overBuffer ? ByteBuffer.wrap(bytes) : bytes;
        sampleInBigEndian = read(bigEndian);
        last = new Answer(bigEndian, 1);
    }

    /** Gives 1 for big-endian, 0 for little-endian, and -1 for a handle of another kind. */
    static MethodHandle query(Class<?> arrayType, boolean overBuffer)
            throws ReflectiveOperationException {
        return MethodHandles.lookup()
                .bind(
                        new ViewOrder(arrayType, overBuffer),
                        "of",
                        methodType(int.class, Object.class));
    }

    int of(Object handle) {
        if (handle.getClass() != bigEndian.getClass()) {
            return -1;
        }
        Answer answer = last;
        if (!answer.handle.equals(handle)) {
            answer = new Answer(handle, read((VarHandle) handle).equals(sampleInBigEndian) ? 1 : 0);
            last = answer;
        }
        return answer.order;
    }

    private Object read(VarHandle handle) {
        return handle.withInvokeBehavior().get(sample, 0);
    }
}
