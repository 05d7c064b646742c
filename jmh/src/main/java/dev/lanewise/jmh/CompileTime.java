package dev.lanewise.jmh;

import dev.lanewise.codegen.Backend;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.target.Estimate;
import dev.lanewise.transforms.Kernel;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Each stage, and all of them, on the loops of the {@link Libraries} that get a kernel. Each call
 * takes the next loop, so the percentiles are over loops. HotSpot needs most of the long warm-up,
 * since much of the compiler runs only once for each loop.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 20, time = 3)
@Measurement(iterations = 2, time = 3)
public class CompileTime {
    @Param({"x86-64-v3", "znver5", "armv8-a", "armv9-a"})
    String target = "";

    private LibraryLoops loops;

    @Setup
    public void findLoops() throws IOException, ClassFile.MalformedException {
        loops = new LibraryLoops(target);
    }

    @Benchmark
    public List<BytecodeLoop> find() {
        return loops.next().method().findLoops();
    }

    @Benchmark
    public JavaLoop read() {
        return loops.read(loops.next().loop(), "loop").orElseThrow();
    }

    /** The passes, the pricing of candidates, and lowering to vector IR. */
    @Benchmark
    public Kernel vectorize() {
        return loops.compiler.vectorize(loops.next().compiled().loop()).orElseThrow();
    }

    /** Legalization, selection and pricing of the kernel. */
    @Benchmark
    public Estimate select() {
        return backend().tti().estimate(loops.next().compiled().kernel().function());
    }

    /** Legalization, selection, register allocation and encoding. */
    @Benchmark
    public byte[] emit() {
        Kernel kernel = loops.next().compiled().kernel();
        return backend().compile(kernel.function(), false).orElseThrow().bytes();
    }

    @Benchmark
    public byte[] whole() {
        return loops.read(loops.next().loop(), "loop")
                .then(loops.compiler::compile)
                .orElseThrow()
                .code()
                .bytes();
    }

    private Backend backend() {
        return loops.compiler.target().backend();
    }
}
