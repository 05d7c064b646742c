package dev.lanewise.driver.costs;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.lanewise.runtime.NativeCode;
import dev.lanewise.testing.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.random.RandomGenerator;

/**
 * Times machine code on one placement of its arrays. Both calling conventions assign integers and
 * floating-point numbers apart and ignore arguments to spare, so one handle calls every kernel and
 * warms up only once.
 */
final class Stopwatch {
    private static final int INTEGERS = 20;
    private static final int REALS = 8;
    private static final int PAGE = 4096;
    private static final MethodHandle CALL = universalCall();

    /** A function and its arguments. */
    static final class Call {
        private final NativeCode code;
        private final long[] integers = new long[INTEGERS];
        private final double[] reals = new double[REALS];

        private Call(NativeCode code) {
            this.code = code;
        }

        private void run() {
            try {
                CALL.invokeExact(MemorySegment.ofAddress(code.address()), integers, reals);
            } catch (Throwable e) {
                throw new IllegalStateException("a kernel threw", e);
            }
        }
    }

    private final Arena arena;
    private final RandomGenerator random;
    private final IdentityHashMap<Object, Long> addresses = new IdentityHashMap<>();

    Stopwatch(Arena arena, RandomGenerator random) {
        this.arena = arena;
        this.random = random;
    }

    Call bind(NativeCode code, Object[] arguments) {
        Call call = new Call(code);
        int integer = 0;
        int real = 0;
        for (Object argument : arguments) {
            switch (argument) {
                case Float it ->
                        call.reals[real++] =
                                Double.longBitsToDouble(
                                        Integer.toUnsignedLong(Float.floatToRawIntBits(it)));
                case Double it -> call.reals[real++] = it;
                case Number it -> call.integers[integer++] = it.longValue();
                default ->
                        call.integers[integer++] = addresses.computeIfAbsent(argument, this::place);
            }
        }
        return call;
    }

    /** The mean time of a kernel and of the scalar loop that finishes it, in nanoseconds. */
    static double time(Call kernel, Call remainder, int repeats) {
        long start = System.nanoTime();
        for (int i = 0; i < repeats; i++) {
            kernel.run();
            remainder.run();
        }
        return (double) (System.nanoTime() - start) / repeats;
    }

    /** Copies an array to some multiple of eight bytes, as the JVM might have placed it. */
    private long place(Object array) {
        MemorySegment elements = Segments.of(array);
        return arena.allocate(elements.byteSize() + PAGE, PAGE)
                .asSlice(random.nextLong(PAGE / Long.BYTES) * Long.BYTES)
                .copyFrom(elements)
                .address();
    }

    @SuppressWarnings("restricted")
    private static MethodHandle universalCall() {
        MemoryLayout[] layouts = new MemoryLayout[INTEGERS + REALS];
        Arrays.setAll(layouts, i -> i < INTEGERS ? JAVA_LONG : JAVA_DOUBLE);
        return Linker.nativeLinker()
                .downcallHandle(FunctionDescriptor.ofVoid(layouts), Linker.Option.critical(false))
                .asSpreader(double[].class, REALS)
                .asSpreader(1, long[].class, INTEGERS);
    }
}
