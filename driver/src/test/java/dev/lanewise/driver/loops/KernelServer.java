package dev.lanewise.driver.loops;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.lanewise.runtime.NativeCode;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The program that an {@link Emulator} runs on an AArch64 JVM. It only calls machine code, since a
 * compiler takes minutes there. Linking is slow too, so one signature that fills every argument
 * register and some stack slots serves all kernels.
 *
 * <p>It first writes the address of its buffer. {@link #LOAD} is followed by code. {@link #CALL} is
 * followed by the number of a loaded kernel, the argument words and the buffer's contents, and is
 * answered with the result and the new contents.
 */
final class KernelServer {
    static final int LOAD = 1;
    static final int CALL = 2;

    /** The words are these many floating-point registers, as many general ones, then the stack. */
    static final int REGISTERS = 8;

    static final int WORDS = 64;
    static final int BUFFER_BYTES = 1 << 22;

    private KernelServer() {}

    @SuppressWarnings("restricted")
    private static MethodHandle linkCall() {
        MemoryLayout[] layouts = new MemoryLayout[WORDS];
        Arrays.setAll(layouts, index -> index < REGISTERS ? JAVA_DOUBLE : JAVA_LONG);
        return Linker.nativeLinker()
                .downcallHandle(
                        FunctionDescriptor.of(JAVA_LONG, layouts), Linker.Option.critical(false))
                .asSpreader(long[].class, WORDS - REGISTERS)
                .asSpreader(1, double[].class, REGISTERS);
    }

    public static void main(String[] args) throws Throwable {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out, 1 << 16));
        MethodHandle call = linkCall();
        MemorySegment buffer = Arena.global().allocate(BUFFER_BYTES, 4096);
        List<NativeCode> kernels = new ArrayList<>();
        out.writeLong(buffer.address());
        out.flush();
        for (int request = in.read(); request >= 0; request = in.read()) {
            if (request == LOAD) {
                kernels.add(NativeCode.install(in.readNBytes(in.readInt())));
                continue;
            }
            MemorySegment entry = MemorySegment.ofAddress(kernels.get(in.readInt()).address());
            double[] reals = new double[REGISTERS];
            long[] integers = new long[WORDS - REGISTERS];
            ByteBuffer words = ByteBuffer.wrap(in.readNBytes(WORDS * Long.BYTES));
            words.asDoubleBuffer().get(reals);
            words.asLongBuffer().get(REGISTERS, integers);
            byte[] contents = new byte[in.readInt()];
            in.readFully(contents);
            buffer.copyFrom(MemorySegment.ofArray(contents));
            out.writeLong((long) call.invokeExact(entry, reals, integers));
            MemorySegment.ofArray(contents).copyFrom(buffer.asSlice(0, contents.length));
            out.write(contents);
            out.flush();
        }
    }
}
