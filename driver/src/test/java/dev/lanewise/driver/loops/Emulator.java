package dev.lanewise.driver.loops;

import static dev.lanewise.driver.loops.KernelServer.REGISTERS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lanewise.driver.agent.Pointer;
import dev.lanewise.testing.Segments;
import dev.lanewise.testing.Tool;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs AArch64 kernels in a {@link KernelServer} under qemu. The server starts at the first call,
 * again after a kernel has crashed it, and ends with this JVM.
 */
final class Emulator {
    private static final Path JAVA =
            Path.of(
                    Objects.requireNonNullElse(
                            System.getenv("XDG_CACHE_HOME"),
                            System.getProperty("user.home") + "/.cache"),
                    "lanewise/aarch64/bin/java");

    /** The least room around each array, a multiple of any vector's size. It must not change. */
    private static final int MARGIN = 256;

    private static final byte FILLER = 0x5A;

    private final String cpu;
    private @Nullable Connection connection;

    Emulator(String cpu) {
        this.cpu = cpu;
    }

    static void assumeInstalled() {
        Tool.QEMU_AARCH64.path();
        assumeTrue(Files.isExecutable(JAVA), "needs the AArch64 JDK from scripts/setup-aarch64");
    }

    ToLongFunction<Object[]> load(byte[] code) {
        return arguments -> {
            try {
                if (connection == null) {
                    connection = new Connection(cpu);
                }
                return connection.call(code, arguments);
            } catch (IOException e) {
                connection = null;
                throw new AssertionError("the AArch64 JVM died on " + cpu, e);
            }
        };
    }

    private static final class Connection {
        private final DataInputStream in;
        private final DataOutputStream out;
        private final long base;
        private final IdentityHashMap<byte[], Integer> loaded = new IdentityHashMap<>();

        Connection(String cpu) throws IOException {
            ProcessBuilder builder =
                    new ProcessBuilder(
                            JAVA.toString(),
                            "--enable-native-access=ALL-UNNAMED",
                            "-XX:+UseSerialGC",
                            "-XX:TieredStopAtLevel=1",
                            "-XX:+SuppressFatalErrorMessage",
                            "-XX:-CreateCoredumpOnCrash",
                            "-XX:+DisplayVMOutputToStderr",
                            "-Xlog:disable",
                            "-cp",
                            System.getProperty("java.class.path"),
                            KernelServer.class.getName());
            builder.environment().put("QEMU_CPU", cpu);
            Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            in = new DataInputStream(process.getInputStream());
            out = new DataOutputStream(process.getOutputStream());
            base = in.readLong();
        }

        long call(byte[] code, Object[] arguments) throws IOException {
            if (loaded.putIfAbsent(code, loaded.size()) == null) {
                out.write(KernelServer.LOAD);
                out.writeInt(code.length);
                out.write(code);
            }
            IdentityHashMap<Object, Integer> offsets = new IdentityHashMap<>();
            byte[] contents = new byte[layOut(arguments, offsets)];
            MemorySegment image = MemorySegment.ofArray(contents).fill(FILLER);
            offsets.forEach((array, at) -> image.asSlice(at).copyFrom(Segments.of(array)));

            out.write(KernelServer.CALL);
            out.writeInt(loaded.get(code));
            for (long word : words(arguments, offsets)) {
                out.writeLong(word);
            }
            out.writeInt(contents.length);
            out.write(contents);
            out.flush();
            long result = in.readLong();
            in.readFully(contents);

            offsets.forEach(
                    (array, at) -> {
                        MemorySegment elements = Segments.of(array);
                        MemorySegment changed = image.asSlice(at, elements.byteSize());
                        elements.copyFrom(changed);
                        changed.fill(FILLER);
                    });
            byte[] untouched = new byte[contents.length];
            Arrays.fill(untouched, FILLER);
            assertEquals(-1, Arrays.mismatch(untouched, contents), "a store outside every array");
            return result;
        }

        /** Gives each array its place in the server's buffer, and returns the size of them all. */
        private static int layOut(Object[] arguments, IdentityHashMap<Object, Integer> offsets) {
            int end = MARGIN;
            for (Object argument : arguments) {
                if (argument instanceof Pointer(var array, _) && !offsets.containsKey(array)) {
                    MemorySegment elements = Segments.of(array);
                    int start = end + KernelArguments.misalignmentOf(elements);
                    offsets.put(array, start);
                    end = (Math.ceilDiv(start + (int) elements.byteSize(), MARGIN) + 1) * MARGIN;
                }
            }
            return end;
        }

        /** Assigns the arguments to registers and stack slots, as AAPCS64 does. */
        private long[] words(Object[] arguments, IdentityHashMap<Object, Integer> offsets) {
            long[] words = new long[KernelServer.WORDS];
            int real = 0;
            int general = REGISTERS;
            int stack = 2 * REGISTERS;
            for (Object argument : arguments) {
                int place;
                if (argument instanceof Float || argument instanceof Double) {
                    place = real < REGISTERS ? real++ : stack++;
                } else {
                    place = general < 2 * REGISTERS ? general++ : stack++;
                }
                words[place] =
                        argument instanceof Pointer(var array, long offset)
                                ? base + offsets.get(array) + offset
                                : KernelArguments.bitsOf((Number) argument);
            }
            return words;
        }
    }
}
