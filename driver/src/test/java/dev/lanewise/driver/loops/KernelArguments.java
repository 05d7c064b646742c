package dev.lanewise.driver.loops;

import java.lang.foreign.MemorySegment;

/** Views of the boxed primitives and the arrays with which a call site calls a kernel. */
final class KernelArguments {
    private KernelArguments() {}

    static long bitsOf(Number number) {
        return switch (number) {
            case Float value -> Float.floatToRawIntBits(value);
            case Double value -> Double.doubleToRawLongBits(value);
            default -> number.longValue();
        };
    }

    /** Some address at which an array's elements may start, the same in every run. */
    static int misalignmentOf(MemorySegment elements) {
        return (int) (elements.byteSize() * 5 / 4 % 8) * Long.BYTES;
    }
}
