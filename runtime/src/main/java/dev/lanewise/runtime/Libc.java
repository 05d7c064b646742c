package dev.lanewise.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The few functions of Linux's C library that Lanewise calls. Each takes up to six integers in
 * registers and ignores the rest, so one handle, which is slow to make, serves them all.
 */
final class Libc {
    private static final int ARGUMENT_REGISTERS = 6;
    private static final int PROT_READ = 1;
    private static final int PROT_WRITE = 2;
    private static final int PROT_EXEC = 4;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;

    private Libc() {}

    /** Maps fresh pages that can be read and written. */
    static long map(long size) {
        long address = call("mmap", 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
        if (address == -1) {
            throw new OutOfMemoryError("the system cannot map " + size + " bytes");
        }
        return address;
    }

    /** Trades the right to write for the right to execute. */
    static void makeExecutable(MemorySegment pages) {
        if ((int) call("mprotect", pages.address(), pages.byteSize(), PROT_READ | PROT_EXEC) != 0) {
            throw new UnsupportedHostException("the system does not allow executable memory");
        }
    }

    static void unmap(MemorySegment pages) {
        call("munmap", pages.address(), pages.byteSize());
    }

    /** An action that unmaps some pages, and keeps no class of this loader alive. Slow to make. */
    @SuppressWarnings("unchecked")
    static Consumer<MemorySegment> unmapper(MemorySegment pages) {
        MethodHandle unmap =
                MethodHandles.insertArguments(
                        handle(),
                        0,
                        find("munmap"),
                        pages.address(),
                        pages.byteSize(),
                        0L,
                        0L,
                        0L,
                        0L);
        return MethodHandleProxies.asInterfaceInstance(
                Consumer.class, MethodHandles.dropArguments(unmap, 0, Object.class));
    }

    static long auxiliaryValue(int type) {
        return call("getauxval", type);
    }

    private static long call(String function, long... arguments) {
        Architecture.host();
        return call(find(function), arguments);
    }

    private static MemorySegment find(String function) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(function);
    }

    /** Calls any function of this kind. */
    static long call(MemorySegment address, long... arguments) {
        long[] a = Arrays.copyOf(arguments, ARGUMENT_REGISTERS);
        MethodHandle handle = handle();
        try {
            return (long) handle.invokeExact(address, a[0], a[1], a[2], a[3], a[4], a[5]);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException("the call of " + address + " failed", e);
        }
    }

    /** The linker caches handles by signature. This is the first restricted call on every path. */
    @SuppressWarnings("restricted")
    private static MethodHandle handle() {
        MemoryLayout[] registers = new MemoryLayout[ARGUMENT_REGISTERS];
        Arrays.fill(registers, JAVA_LONG);
        try {
            return Linker.nativeLinker()
                    .downcallHandle(FunctionDescriptor.of(JAVA_LONG, registers));
        } catch (IllegalCallerException e) {
            String module =
                    Objects.requireNonNullElse(Libc.class.getModule().getName(), "ALL-UNNAMED");
            throw new UnsupportedHostException(
                    "native access is denied; allow it with --enable-native-access=" + module, e);
        }
    }
}
