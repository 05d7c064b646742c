package dev.lanewise.driver.loops;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.lanewise.runtime.NativeCode;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The program of a {@link GuardedJvm}. It only calls machine code, since a compiler takes minutes
 * under an emulator. Linking is slow there too, so one signature that fills every argument register
 * and some stack slots serves all functions.
 *
 * <p>It first writes the address of its memory, in which rooms alternate with guards that fault on
 * any access. Each request then starts with its kind, a kernel's number and a length:
 *
 * <ul>
 *   <li>{@link #LOAD} brings the kernel's code.
 *   <li>{@link #CALL} brings the size of an image, the image, and one or more runs. A run is a
 *       count of pieces, for each where it lies in the image and in memory and its length, and the
 *       argument words. The answer is the image as the last run leaves it, and that run's result.
 * </ul>
 */
final class KernelServer {
    static final int LOAD = 1;
    static final int CALL = 2;
    static final int KERNELS = 16;

    /** The words are these many floating-point registers, the general ones, then the stack. */
    static final int REAL_REGISTERS = 8;

    static final int WORDS = 64;

    /** The size of a room, and of a guard. */
    static final int ROOM = 1 << 23;

    private static final int ROOMS = WORDS - REAL_REGISTERS;
    private static final int PROT_NONE = 0;
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    private static final MethodHandle FUNCTION = link();

    private KernelServer() {}

    /** Where a room starts in the memory. */
    static int startOf(int room) {
        return (2 * room + 1) * ROOM;
    }

    public static void main(String[] args) throws Throwable {
        DataInputStream in =
                new DataInputStream(
                        new BufferedInputStream(new FileInputStream(FileDescriptor.in), 1 << 16));
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        MemorySegment reserved = reserve();
        ByteBuffer memory = reserved.asByteBuffer();
        NativeCode[] kernels = new NativeCode[KERNELS];
        out.write(ByteBuffer.allocate(Long.BYTES).putLong(reserved.address()).array());
        for (int kind = in.read(); kind >= 0; kind = in.read()) {
            int kernel = in.read();
            byte[] request = new byte[in.readInt()];
            in.readFully(request);
            if (kind == LOAD) {
                kernels[kernel] = NativeCode.install(request);
            } else {
                int length = serve(kernels[kernel], request, memory);
                out.write(request, Integer.BYTES, length);
            }
        }
    }

    /** Leaves the answer in the place of the image, and returns its length. */
    private static int serve(NativeCode kernel, byte[] bytes, ByteBuffer memory) throws Throwable {
        ByteBuffer request = ByteBuffer.wrap(bytes);
        int size = request.getInt();
        request.position(Integer.BYTES + size);
        long result = 0;
        while (request.hasRemaining()) {
            int[] pieces = new int[3 * request.getInt()];
            for (int i = 0; i < pieces.length; i++) {
                pieces[i] = request.getInt();
            }
            long[] words = new long[WORDS];
            for (int i = 0; i < WORDS; i++) {
                words[i] = request.getLong();
            }
            for (int i = 0; i < pieces.length; i += 3) {
                memory.put(pieces[i + 1], bytes, Integer.BYTES + pieces[i], pieces[i + 2]);
            }
            result = call(MemorySegment.ofAddress(kernel.address()), words);
            for (int i = 0; i < pieces.length && !request.hasRemaining(); i += 3) {
                memory.get(pieces[i + 1], bytes, Integer.BYTES + pieces[i], pieces[i + 2]);
            }
        }
        request.putLong(Integer.BYTES + size, result);
        return size + Long.BYTES;
    }

    @SuppressWarnings("restricted")
    private static MemorySegment reserve() throws Throwable {
        int size = startOf(ROOMS);
        long base = libc("mmap", 0, size, PROT_NONE, MAP_PRIVATE_ANONYMOUS, -1, 0);
        for (int room = 0; room < ROOMS; room++) {
            if ((int) libc("mprotect", base + startOf(room), ROOM, PROT_READ_WRITE) != 0) {
                throw new IllegalStateException("cannot map memory");
            }
        }
        return MemorySegment.ofAddress(base).reinterpret(size);
    }

    private static long libc(String function, long... arguments) throws Throwable {
        long[] words = new long[WORDS];
        System.arraycopy(arguments, 0, words, REAL_REGISTERS, arguments.length);
        return call(Linker.nativeLinker().defaultLookup().findOrThrow(function), words);
    }

    private static long call(MemorySegment function, long[] words) throws Throwable {
        double[] reals = new double[REAL_REGISTERS];
        for (int i = 0; i < reals.length; i++) {
            reals[i] = Double.longBitsToDouble(words[i]);
        }
        return (long)
                FUNCTION.invokeExact(
                        function, reals, Arrays.copyOfRange(words, REAL_REGISTERS, WORDS));
    }

    @SuppressWarnings("restricted")
    private static MethodHandle link() {
        MemoryLayout[] layouts = new MemoryLayout[WORDS];
        Arrays.setAll(layouts, index -> index < REAL_REGISTERS ? JAVA_DOUBLE : JAVA_LONG);
        return Linker.nativeLinker()
                .downcallHandle(
                        FunctionDescriptor.of(JAVA_LONG, layouts), Linker.Option.critical(false))
                .asSpreader(long[].class, WORDS - REAL_REGISTERS)
                .asSpreader(1, double[].class, REAL_REGISTERS);
    }
}
