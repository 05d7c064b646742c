package dev.lanewise.runtime;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Map;

/**
 * Machine code in executable memory, which is freed once this object and all its handles are
 * unreachable.
 *
 * <p>The code gets pages of its own, which are written first and made executable afterwards. So no
 * page is ever both, and on AArch64 Linux itself brings the instruction cache up to date.
 */
public final class NativeCode {
    private static final Map<Class<?>, ValueLayout> SCALARS =
            Map.of(
                    boolean.class, ValueLayout.JAVA_BOOLEAN,
                    byte.class, ValueLayout.JAVA_BYTE,
                    short.class, ValueLayout.JAVA_SHORT,
                    char.class, ValueLayout.JAVA_CHAR,
                    int.class, ValueLayout.JAVA_INT,
                    long.class, ValueLayout.JAVA_LONG,
                    float.class, ValueLayout.JAVA_FLOAT,
                    double.class, ValueLayout.JAVA_DOUBLE);

    private final MemorySegment pages;

    private NativeCode(MemorySegment pages) {
        this.pages = pages;
    }

    /**
     * Installs position-independent code at the start of a page.
     *
     * @throws UnsupportedHostException if this JVM cannot run native code
     */
    public static NativeCode install(byte[] code) {
        return install(code, Arena.ofAuto());
    }

    /**
     * Installs code that only {@link #freeWith} frees. It is for a handle that this class's own
     * loader keeps: the ordinary cleaner would keep that loader alive, and so the handle, for good.
     */
    public static NativeCode installUnowned(byte[] code) {
        return install(code, Arena.global());
    }

    /** Frees {@linkplain #installUnowned unowned} code when an arena ends. */
    @SuppressWarnings("restricted")
    public void freeWith(Arena lifetime) {
        pages.reinterpret(lifetime, Libc.unmapper(pages));
    }

    static NativeCode install(byte[] code, Arena lifetime) {
        MemorySegment pages = Pages.map(code.length, lifetime);
        pages.copyFrom(MemorySegment.ofArray(code));
        Libc.makeExecutable(pages);
        return new NativeCode(pages);
    }

    /** Where the code starts. */
    public long address() {
        return pages.address();
    }

    /** Calls the function at the code's start with up to six integers, and makes no new handle. */
    long call(long... arguments) {
        return Libc.call(pages, arguments);
    }

    /** A {@linkplain #function(int, MethodType) handle} for the function at the code's start. */
    public MethodHandle function(MethodType type) {
        return function(0, type);
    }

    /**
     * A handle for a function with the C calling convention. The call is <em>critical</em>: the
     * thread reaches no safepoint during it, so it must be short and be followed by a {@link
     * Safepoint#POLL}.
     *
     * @param type has primitives, and for pointers {@link MemorySegment}s or arrays of numbers,
     *     which are passed as the address of element 0 and are not copied
     */
    @SuppressWarnings("restricted")
    public MethodHandle function(int offset, MethodType type) {
        MethodHandle[] wrappers = new MethodHandle[type.parameterCount()];
        for (int i = 0; i < wrappers.length; i++) {
            Class<?> parameter = type.parameterType(i);
            if (parameter.isArray()) {
                wrappers[i] = segmentOf(parameter);
            }
        }

        MethodHandle downcall =
                Linker.nativeLinker()
                        .downcallHandle(
                                pages.asSlice(offset),
                                descriptorOf(type),
                                Linker.Option.critical(true));
        return MethodHandles.filterArguments(downcall, 0, wrappers);
    }

    /** The C function type in which every reference is a pointer. */
    public static FunctionDescriptor descriptorOf(MethodType type) {
        MemoryLayout[] layouts = new MemoryLayout[type.parameterCount()];
        Arrays.setAll(layouts, i -> layoutOf(type.parameterType(i)));
        return type.returnType() == void.class
                ? FunctionDescriptor.ofVoid(layouts)
                : FunctionDescriptor.of(layoutOf(type.returnType()), layouts);
    }

    private static MemoryLayout layoutOf(Class<?> type) {
        return SCALARS.getOrDefault(type, ValueLayout.ADDRESS);
    }

    private static MethodHandle segmentOf(Class<?> array) {
        MethodType type = MethodType.methodType(MemorySegment.class, array);
        try {
            return MethodHandles.publicLookup().findStatic(MemorySegment.class, "ofArray", type);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(
                    "native code cannot take a " + array.getTypeName(), e);
        }
    }
}
