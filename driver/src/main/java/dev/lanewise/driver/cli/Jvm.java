package dev.lanewise.driver.cli;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.lanewise.driver.input.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Command lines for other JVMs of this one's JDK. */
final class Jvm {
    private Jvm() {}

    static List<String> plain(List<String> arguments) {
        List<String> command = new ArrayList<>(arguments);
        command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        return command;
    }

    static List<String> withAgent(List<String> agentOptions, List<String> arguments) {
        String options = agentOptions.isEmpty() ? "" : "=" + String.join(",", agentOptions);
        List<String> command =
                plain(
                        List.of(
                                "--enable-native-access=ALL-UNNAMED",
                                "-javaagent:" + jar() + options));
        command.addAll(arguments);
        return command;
    }

    /** The jar that holds this class, which is also the agent. */
    static Path jar() {
        String location = Jvm.class.getProtectionDomain().getCodeSource().getLocation().toString();
        Path jar = Path.of(URI.create(location));
        if (!Files.isRegularFile(jar)) {
            throw Failure.of(jar, "this command needs Lanewise to run from lanewise.jar");
        }
        if (jar.toString().contains("=")) {
            throw Failure.of(jar, "the JVM cannot load an agent from a path with = in it");
        }
        return jar;
    }

    /**
     * Replaces this process with a command, and so returns only by throwing. With no parent left in
     * between, streams, signals and the exit status are the command's own.
     */
    @SuppressWarnings("restricted")
    static void become(List<String> command) {
        Linker linker = Linker.nativeLinker();
        MethodHandle execv =
                linker.downcallHandle(
                        linker.defaultLookup()
                                .find("execv")
                                .orElseThrow(() -> new Failure("`run` needs a POSIX system")),
                        FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));
        Charset charset = Charset.forName(System.getProperty("native.encoding"));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment argv = arena.allocate(ADDRESS, command.size() + 1L);
            for (int i = 0; i < command.size(); i++) {
                byte[] text = command.get(i).getBytes(charset);
                byte[] terminated = Arrays.copyOf(text, text.length + 1);
                argv.setAtIndex(ADDRESS, i, arena.allocateFrom(JAVA_BYTE, terminated));
            }
            int _ = (int) execv.invokeExact(argv.get(ADDRESS, 0), argv);
        } catch (Throwable e) {
            throw new IllegalStateException("the call of execv failed", e);
        }
        throw Failure.of(command.getFirst(), "cannot be started");
    }
}
