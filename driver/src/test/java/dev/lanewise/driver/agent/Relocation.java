package dev.lanewise.driver.agent;

import dev.lanewise.testing.Segments;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Turns the arrays and views of one call into {@link Pointer}s. Native memory and {@code boolean[]}
 * are copied to arrays of bytes and back.
 */
final class Relocation {
    private record Native(int argument, MemorySegment memory) {
        long end() {
            return memory.address() + memory.byteSize();
        }
    }

    private final IdentityHashMap<boolean[], byte[]> booleans = new IdentityHashMap<>();
    private final List<Native> natives = new ArrayList<>();
    private final List<Runnable> writeBacks = new ArrayList<>();
    private final Object[] relocated;

    private Relocation(ViewMemory views, Object[] arguments) throws Throwable {
        relocated = arguments.clone();
        for (int i = 0; i < arguments.length; i++) {
            switch (arguments[i]) {
                case Number _ -> {}
                case boolean[] flags ->
                        relocated[i] = new Pointer(booleans.computeIfAbsent(flags, this::copy), 0);
                case Object array when array.getClass().isArray() ->
                        relocated[i] = new Pointer(array, 0);
                case Object view when views.base(view) instanceof Object array ->
                        relocated[i] = new Pointer(array, views.offset(view) - views.arrayOffset());
                case Buffer direct -> natives.add(new Native(i, Segments.of(direct)));
                default -> natives.add(new Native(i, (MemorySegment) arguments[i]));
            }
        }
        natives.sort(Comparator.comparingLong(each -> each.memory.address()));
        for (int first = 0; first < natives.size(); ) {
            first = copyOverlapping(first);
        }
    }

    static long call(ViewMemory views, ToLongFunction<Object[]> executor, Object[] arguments) {
        try {
            Relocation relocation = new Relocation(views, arguments);
            long result = executor.applyAsLong(relocation.relocated);
            relocation.writeBacks.forEach(Runnable::run);
            return result;
        } catch (Throwable e) {
            throw JvmInternals.unchecked(e);
        }
    }

    private byte[] copy(boolean[] flags) {
        byte[] bytes = new byte[flags.length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (flags[i] ? 1 : 0);
        }
        writeBacks.add(
                () -> {
                    for (int i = 0; i < bytes.length; i++) {
                        assert bytes[i] == 0 || bytes[i] == 1 : "a boolean of " + bytes[i];
                        flags[i] = bytes[i] != 0;
                    }
                });
        return bytes;
    }

    /** Gives one array to a run of views that overlap, and returns the index after it. */
    @SuppressWarnings("restricted")
    private int copyOverlapping(int first) {
        long start = natives.get(first).memory.address();
        long end = start;
        int next = first;
        while (next < natives.size() && natives.get(next).memory.address() <= end) {
            end = Math.max(end, natives.get(next++).end());
        }
        MemorySegment memory = MemorySegment.ofAddress(start).reinterpret(end - start);
        byte[] bytes = new byte[(int) memory.byteSize()];
        MemorySegment.ofArray(bytes).copyFrom(memory);
        writeBacks.add(() -> memory.copyFrom(MemorySegment.ofArray(bytes)));
        for (Native view : natives.subList(first, next)) {
            relocated[view.argument] = new Pointer(bytes, view.memory.address() - start);
        }
        return next;
    }
}
