package dev.lanewise.driver.agent;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.core.bytecode.Fact;
import dev.lanewise.core.bytecode.ViewCall;
import dev.lanewise.runtime.site.BufferOrder;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.Buffer;
import java.nio.ByteOrder;

/** Answers each {@link Fact}. Sites call these methods, through the handles of {@link #getter}. */
record ViewFacts(ViewMemory memory, MethodHandle isLatin1) {
    private static final int DECLINED = -1;

    static ViewFacts of(JvmInternals jvm) throws ReflectiveOperationException {
        return new ViewFacts(ViewMemory.of(jvm), jvm.method(String.class, "isLatin1"));
    }

    /** A handle from the object, which is not null, to the number. */
    MethodHandle getter(Fact fact, JvmInternals jvm) throws ReflectiveOperationException {
        return switch (fact) {
            case Fact.Of plain ->
                    MethodHandles.lookup()
                            .bind(
                                    this,
                                    methodFor(plain),
                                    methodType(
                                            fact.descriptor().equals("J") ? long.class : int.class,
                                            Object.class));
            case Fact.ViewOrder(char element, boolean overBuffer) -> {
                Class<?> view =
                        Class.forName(
                                "java.lang.invoke.VarHandleByteArrayAs%ss$%sHandle"
                                        .formatted(
                                                ViewCall.nameOf(element),
                                                overBuffer ? "ByteBuffer" : "Array"));
                yield MethodHandles.lookup()
                        .bind(
                                new ViewHandles(view, jvm.getter(view.getSuperclass(), "be")),
                                "order",
                                methodType(int.class, Object.class));
            }
        };
    }

    private static String methodFor(Fact.Of fact) {
        return switch (fact) {
            case BUFFER_LIMIT -> "bufferLimit";
            case BUFFER_CAPACITY -> "bufferCapacity";

            case BUFFER_ORDER -> "bufferOrder";
            case SEGMENT_SIZE -> "segmentSize";
            case SEGMENT_ALIGNMENT -> "segmentAlignment";
            case WRITABILITY -> "writability";
            case LAYOUT_ORDER -> "layoutOrder";
            case LAYOUT_ALIGNMENT -> "layoutAlignment";
            case LATIN1_LENGTH -> "latin1Length";
            case UTF16_LENGTH -> "utf16Length";
        };
    }

    /** One class of {@code VarHandle}s. */
    record ViewHandles(Class<?> type, MethodHandle isBigEndian) {
        int order(Object handle) throws Throwable {
            if (handle.getClass() != type) {
                return DECLINED;
            }
            return (boolean) isBigEndian.invokeExact(handle) ? 1 : 0;
        }
    }

    int bufferLimit(Object view) throws Throwable {
        return view instanceof Buffer buffer && memory.isSafe(buffer) ? buffer.limit() : DECLINED;
    }

    int bufferCapacity(Object buffer) {
        return ((Buffer) buffer).capacity();
    }

    int bufferOrder(Object buffer) {
        return numberOf(BufferOrder.of((Buffer) buffer));
    }

    long segmentSize(Object view) throws Throwable {
        return view instanceof MemorySegment segment && memory.isSafe(segment)
                ? segment.byteSize()
                : DECLINED;
    }

    int segmentAlignment(Object segment) {
        return (int) Math.min(((MemorySegment) segment).maxByteAlignment(), Long.BYTES);
    }

    int writability(Object view) {
        boolean isReadOnly =
                view instanceof Buffer buffer
                        ? buffer.isReadOnly()
                        : ((MemorySegment) view).isReadOnly();
        return isReadOnly ? DECLINED : 0;
    }

    int layoutOrder(Object layout) {
        return numberOf(((ValueLayout) layout).order());
    }

    int layoutAlignment(Object view) {
        return view instanceof ValueLayout layout && layout.byteAlignment() <= layout.byteSize()
                ? (int) layout.byteAlignment()
                : DECLINED;
    }

    int latin1Length(Object text) throws Throwable {
        return text instanceof String string && (boolean) isLatin1.invokeExact(text)
                ? string.length()
                : DECLINED;
    }

    int utf16Length(Object text) throws Throwable {
        return text instanceof String string && !(boolean) isLatin1.invokeExact(text)
                ? string.length()
                : DECLINED;
    }

    private static int numberOf(ByteOrder order) {
        return order.equals(ByteOrder.BIG_ENDIAN) ? 1 : 0;
    }
}
