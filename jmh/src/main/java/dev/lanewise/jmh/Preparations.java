package dev.lanewise.jmh;

import dev.lanewise.runtime.Architecture;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import workload.Way;

/**
 * Builds what each way of running a workload needs, in a scratch folder.
 *
 * @param rewritesLibraries whether the libraries' jars are rewritten, and not only the benchmarks'
 */
record Preparations(Path folder, boolean rewritesLibraries) {
    static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    /** The agent's jar, and after an equals sign its options. */
    private static final String AGENT = System.getProperty("lanewise.agent");

    static void execute(Path program, List<String> arguments)
            throws IOException, InterruptedException {
        List<String> command =
                Stream.concat(Stream.of(program.toString()), arguments.stream()).toList();
        int status = new ProcessBuilder(command).inheritIO().start().waitFor();
        if (status != 0) {
            throw new IOException(program + " ended with status " + status);
        }
    }

    static Optional<Path> clang() {
        return Stream.of("clang-22", "clang")
                .flatMap(
                        name ->
                                Stream.of(System.getenv("PATH").split(File.pathSeparator))
                                        .map(it -> Path.of(it, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** The options of the JVM that runs workloads in a way. */
    List<String> jvmOptions(Way way) throws IOException, InterruptedException {
        return switch (way) {
            case C2 -> List.of("-cp", CLASS_PATH);
            case AGENT -> List.of("-cp", CLASS_PATH, NATIVE_ACCESS, "-javaagent:" + AGENT);
            case JAR -> List.of("-cp", rewrittenClassPath(), NATIVE_ACCESS);
            case HANDLE -> List.of("-cp", CLASS_PATH, NATIVE_ACCESS);
            case CLANG ->
                    List.of("-cp", CLASS_PATH, NATIVE_ACCESS, "-D" + Way.TWINS + "=" + twins());
            case VECTOR -> List.of("-cp", CLASS_PATH, "--add-modules=jdk.incubator.vector");
        };
    }

    /**
     * The class path starts with the benchmarks' jar and ends with Lanewise's, which is left out.
     */
    private String rewrittenClassPath() throws IOException, InterruptedException {
        List<String> jars = new ArrayList<>(List.of(CLASS_PATH.split(File.pathSeparator)));
        String lanewise = jars.removeLast();
        for (int i = 0; i < (rewritesLibraries ? jars.size() : 1); i++) {
            Path jar = Path.of(jars.get(i));
            if (!jar.getFileName().toString().matches("(jmh|lanewise)-.*")) {
                String rewritten = folder.resolve(jar.getFileName()).toString();
                execute(
                        JAVA,
                        List.of(
                                "-jar",
                                lanewise,
                                "optimize",
                                jar.toString(),
                                "-o",
                                rewritten,
                                "-cp",
                                CLASS_PATH,
                                "--target",
                                System.getProperty("lanewise.targets"),
                                "--exclude",
                                "dev.lanewise.*:*.jmh_generated.*:workload.VectorKernels"));
                jars.set(i, rewritten);
            }
        }
        return String.join(File.pathSeparator, jars);
    }

    /** Fused multiply-adds would change the results. */
    private Path twins() throws IOException, InterruptedException {
        Path source = folder.resolve("kernels.c");
        Path library = folder.resolve("kernels.so");
        try (InputStream in = Way.class.getResourceAsStream("kernels.c")) {
            Files.copy(in, source);
        }
        String host = Architecture.host() == Architecture.X86_64 ? "-march=native" : "-mcpu=native";
        execute(
                clang().orElseThrow(),
                List.of(
                        "-O3",
                        host,
                        "-ffp-contract=off",
                        "-shared",
                        "-fPIC",
                        source.toString(),
                        "-o",
                        library.toString()));
        return library;
    }
}
