package dev.lanewise.driver.loops;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lanewise.driver.loops.GuardedCall.Side;
import dev.lanewise.runtime.Architecture;
import dev.lanewise.runtime.Cpu;
import dev.lanewise.testing.Tool;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs kernels between guard pages, in a forked {@link KernelServer}. The server starts at the
 * first call, again after a kernel has crashed it, and ends with this JVM.
 */
final class GuardedJvm {
    private static final Path AARCH64_JAVA =
            Path.of(
                    Objects.requireNonNullElse(
                            System.getenv("XDG_CACHE_HOME"),
                            System.getProperty("user.home") + "/.cache"),
                    "lanewise/aarch64/bin/java");

    /** Only a kernel that each trial calls many times gets so far. Its later calls are sampled. */
    private static final int ALWAYS_REHEARSED = 300;

    private static final int LATER_INTERVAL = 29;

    private final Path java;
    private final Map<String, String> environment;
    private final int generalRegisters;
    private @Nullable Connection connection;
    private long calls;

    private GuardedJvm(Path java, Map<String, String> environment, Architecture architecture) {
        this.java = java;
        this.environment = environment;
        generalRegisters = architecture == Architecture.X86_64 ? 6 : 8;
    }

    static GuardedJvm onHost() {
        return new GuardedJvm(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                Map.of(),
                Cpu.host().architecture());
    }

    /** An AArch64 JVM on one of qemu's CPUs. */
    static GuardedJvm emulating(String cpu) {
        return new GuardedJvm(AARCH64_JAVA, Map.of("QEMU_CPU", cpu), Architecture.AARCH64);
    }

    static void assumeEmulator() {
        Tool.QEMU_AARCH64.path();
        assumeTrue(
                Files.isExecutable(AARCH64_JAVA),
                "needs the AArch64 JDK from scripts/setup-aarch64");
    }

    /** Stands in for the code. The side whose results count changes from call to call. */
    ToLongFunction<Object[]> executor(byte[] code) {
        return new ToLongFunction<>() {
            private List<Side> sides = List.of(Side.values());

            @Override
            public long applyAsLong(Object[] arguments) {
                sides = sides.reversed();
                GuardedCall call = new GuardedCall(arguments);
                return call.accept(run(code, call, sides));
            }
        };
    }

    /** Runs the code on copies, which only shows that it stays inside them. */
    ToLongFunction<Object[]> rehearsal(byte[] code) {
        AtomicInteger seen = new AtomicInteger();
        return arguments -> {
            if (seen.incrementAndGet() < ALWAYS_REHEARSED || seen.get() % LATER_INTERVAL == 0) {
                run(code, new GuardedCall(arguments), List.of(Side.values()));
            }
            return 0;
        };
    }

    /** How many calls it has run, whether or not they advanced a loop. */
    long calls() {
        return calls;
    }

    private byte[] run(byte[] code, GuardedCall call, List<Side> sides) {
        calls++;
        try {
            if (connection == null) {
                connection = new Connection();
            }
            byte[] answer = connection.call(code, call, sides);
            call.checkMargins(answer);
            return answer;
        } catch (IOException e) {
            connection = null;
            throw new AssertionError("the kernel crashed its JVM, between guard pages", e);
        }
    }

    private final class Connection {
        private final DataInputStream in;
        private final DataOutputStream out;
        private final long base;

        /** The code that the server has under each number. New code replaces the oldest. */
        private final List<byte[]> loaded = Arrays.asList(new byte[KernelServer.KERNELS][]);

        private int loads;

        Connection() throws IOException {
            ProcessBuilder builder =
                    new ProcessBuilder(
                            java.toString(),
                            "--enable-native-access=ALL-UNNAMED",
                            "-XX:+UseSerialGC",
                            "-Xmn32m",
                            "-XX:TieredStopAtLevel=1",
                            "-XX:-UsePerfData",
                            "-XX:+SuppressFatalErrorMessage",
                            "-XX:-CreateCoredumpOnCrash",
                            "-XX:+DisplayVMOutputToStderr",
                            "-Xlog:disable",
                            "-cp",
                            System.getProperty("java.class.path"),
                            KernelServer.class.getName());
            builder.environment().putAll(environment);
            Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            in = new DataInputStream(process.getInputStream());
            out = new DataOutputStream(process.getOutputStream());
            base = in.readLong();
        }

        byte[] call(byte[] code, GuardedCall call, List<Side> sides) throws IOException {
            if (!loaded.contains(code)) {
                loaded.set(loads++ % loaded.size(), code);
                send(KernelServer.LOAD, code, code);
            }
            send(KernelServer.CALL, code, call.request(sides, base, generalRegisters));
            out.flush();
            byte[] answer = new byte[call.answerSize()];
            in.readFully(answer);
            return answer;
        }

        private void send(int kind, byte[] code, byte[] request) throws IOException {
            out.write(kind);
            out.write(loaded.indexOf(code));
            out.writeInt(request.length);
            out.write(request);
        }
    }
}
