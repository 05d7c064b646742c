package dev.lanewise.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.text.IrPrinter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * {@code clang -O3} on the scalar IR of the loops of {@link CompileTime}. One process takes many
 * loops, and {@link #startUp} is its time for none, so the difference is what a loop costs.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(ClangTime.LOOPS)
@Fork(1)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 3, time = 1)
public class ClangTime {
    static final int LOOPS = 500;

    @Param({"x86-64-v3", "znver5", "armv8-a", "armv9-a"})
    String target = "";

    private final String program = Preparations.clang().orElseThrow().toString();
    private String triple;
    private String module;

    @Setup
    public void printLoops() throws IOException, ClassFile.MalformedException {
        LibraryLoops loops = new LibraryLoops(target);
        triple =
                switch (loops.compiler.target().architecture()) {
                    case X86_64 -> "x86_64-linux-gnu";
                    case AARCH64 -> "aarch64-linux-gnu";
                };
        List<Function> functions =
                Stream.generate(() -> loops.next().compiled().loop().function())
                        .limit(LOOPS)
                        .toList();
        module = IrPrinter.print(functions);
    }

    @Benchmark
    public byte[] whole() throws IOException, InterruptedException {
        return compile(module);
    }

    @Benchmark
    public byte[] startUp() throws IOException, InterruptedException {
        return compile("");
    }

    private byte[] compile(String text) throws IOException, InterruptedException {
        Process clang =
                new ProcessBuilder(
                                program,
                                "-O3",
                                "--target=" + triple,
                                "-march=" + target,
                                "-w",
                                "-c",
                                "-x",
                                "ir",
                                "-",
                                "-o",
                                "-")
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
        try (OutputStream in = clang.getOutputStream()) {
            in.write(text.getBytes(UTF_8));
        }
        byte[] object = clang.getInputStream().readAllBytes();
        if (clang.waitFor() != 0) {
            throw new IOException(program + " ended with status " + clang.exitValue());
        }
        return object;
    }
}
