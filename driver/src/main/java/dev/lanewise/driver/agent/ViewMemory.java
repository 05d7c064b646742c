package dev.lanewise.driver.agent;

import static java.lang.invoke.MethodType.methodType;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.Buffer;
import java.nio.MappedByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Where the memory of a buffer, a segment, a string or an array is, and whether native code may
 * touch it. Sites call these methods through handles that are bound to this record, whose fields
 * the JIT compiler therefore takes for constants.
 *
 * <p>Native code must not fault, and the memory must outlive the call. So it declines:
 *
 * <ul>
 *   <li>a mapped file, which someone may truncate, and a buffer from JNI, which may be one;
 *   <li>a segment that its arena is not known to have allocated, which may be one too;
 *   <li>a shared arena, which another thread may close during the call;
 *   <li>a confined arena that is closed or belongs to another thread.
 * </ul>
 */
record ViewMemory(Buffers buffers, Segments segments, MethodHandle stringBytes, long arrayOffset) {
    /** Each handle takes and gives {@code Object} for any reference. */
    record Buffers(
            MethodHandle base,
            MethodHandle address,
            MethodHandle segment,
            MethodHandle file,
            Class<?> direct,
            MethodHandle attachment,
            MethodHandle cleaner) {}

    /** A segment that was made of a buffer has a {@code heapScope}, whose referent owns it. */
    record Segments(
            MethodHandle base,
            MethodHandle offset,
            MethodHandle isCloseable,
            MethodHandle owner,
            Class<?> heapScope,
            MethodHandle referent,
            ArenaBlocks blocks) {}

    static ViewMemory of(JvmInternals jvm) throws ReflectiveOperationException {
        Class<?> direct = Class.forName("sun.nio.ch.DirectBuffer");
        Class<?> segment = Class.forName("jdk.internal.foreign.AbstractMemorySegmentImpl");
        Class<?> scope = Class.forName("jdk.internal.foreign.MemorySessionImpl");
        Class<?> heapScope = Class.forName("jdk.internal.foreign.GlobalSession$HeapSession");
        return new ViewMemory(
                new Buffers(
                        jvm.method(Buffer.class, "base"),
                        jvm.getter(Buffer.class, "address"),
                        jvm.getter(Buffer.class, "segment"),
                        jvm.getter(MappedByteBuffer.class, "fd"),
                        direct,
                        jvm.method(direct, "attachment"),
                        jvm.method(direct, "cleaner")),
                new Segments(
                        jvm.method(segment, "unsafeGetBase"),
                        jvm.method(segment, "unsafeGetOffset"),
                        jvm.method(scope, "isCloseable"),
                        jvm.getter(scope, "owner"),
                        heapScope,
                        jvm.getter(heapScope, "ref"),
                        ArenaBlocks.of(jvm)),
                jvm.getter(String.class, "value"),
                jvm.arrayBaseOffset(byte[].class));
    }

    /** The array that holds the memory, or null if it is outside the heap. */
    @Nullable Object base(Object view) throws Throwable {
        if (view instanceof Buffer) {
            return (Object) buffers.base.invokeExact(view);
        }
        if (view instanceof String) {
            return (Object) stringBytes.invokeExact(view);
        }
        return (Object) segments.base.invokeExact(view);
    }

    /** The distance of index 0 from the {@link #base}. */
    long offset(Object view) throws Throwable {
        if (view instanceof Buffer) {
            return (long) buffers.address.invokeExact(view);
        }
        return view instanceof String ? arrayOffset : (long) segments.offset.invokeExact(view);
    }

    boolean isSafe(Buffer buffer) throws Throwable {
        return buffer.isDirect() ? isSafeDirect(buffer) : base(buffer) != null;
    }

    boolean isSafe(MemorySegment segment) throws Throwable {
        if (!segment.isNative()) {
            return true;
        }
        Object scope = segment.scope();
        if (segment.isMapped()) {
            return false;
        }
        if (segments.heapScope.isInstance(scope)) {
            return isAllocated((Object) segments.referent.invokeExact(scope));
        }
        boolean outlivesCall =
                !(boolean) segments.isCloseable.invokeExact(scope)
                        || ((Object) segments.owner.invokeExact(scope) == Thread.currentThread()
                                && segment.scope().isAlive());
        return outlivesCall && segments.blocks.hold(segment);
    }

    private boolean isSafeDirect(Object buffer) throws Throwable {
        if ((Object) buffers.segment.invokeExact(buffer) instanceof MemorySegment segment) {
            return isSafe(segment);
        }
        if (!buffers.direct.isInstance(buffer)) {
            return false;
        }
        Object original = (Object) buffers.attachment.invokeExact(buffer);
        return isAllocated(original != null ? original : buffer);
    }

    /** Whether {@code allocateDirect} returned it. Slices and views refer to their original. */
    private boolean isAllocated(Object original) throws Throwable {
        return original instanceof MappedByteBuffer
                && (Object) buffers.cleaner.invokeExact(original) != null
                && (Object) buffers.file.invokeExact(original) == null;
    }

    /** A handle for {@link #base} or {@link #offset}. */
    MethodHandle bind(String method, Class<?> result) throws ReflectiveOperationException {
        return MethodHandles.lookup().bind(this, method, methodType(result, Object.class));
    }
}
