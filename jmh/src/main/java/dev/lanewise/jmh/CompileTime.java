package dev.lanewise.jmh;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.codegen.MachineCode;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.ClassPathLinkage;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.LoopReader;
import dev.lanewise.transforms.Kernel;
import dev.lanewise.transforms.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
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
 * takes the next loop, so the percentiles are over loops.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 3)
@Measurement(iterations = 2, time = 3)
public class CompileTime {
    /** One loop in so many is taken, which leaves several hundred. */
    private static final int STRIDE = 8;

    private record Sample(ClassFile.Method method, BytecodeLoop loop, CompiledLoop compiled) {}

    @Param({"x86-64-v3", "znver5", "armv8-a", "armv9-a"})
    String target = "";

    private final List<Sample> samples = new ArrayList<>();
    private LoopCompiler compiler;
    private Linkage linkage;
    private int next;

    @Setup
    public void findLoops() throws IOException, ClassFile.MalformedException {
        compiler = new LoopCompiler(Target.parse(target), Options.DEFAULT);
        Map<String, ClassFile> classes = new LinkedHashMap<>();
        for (byte[] bytes : Libraries.classes(Libraries.jars()).values()) {
            ClassFile file = new ClassFile(bytes);
            classes.put(file.internalName(), file);
        }
        linkage =
                new ClassPathLinkage(
                        name -> Optional.ofNullable(classes.get(name)), _ -> List.of());
        int seen = 0;
        for (ClassFile file : classes.values()) {
            for (ClassFile.Method method : file.readMethods()) {
                for (BytecodeLoop loop : method.findLoops()) {
                    if (seen++ % STRIDE == 0
                            && LoopReader.read(loop, "loop", linkage).then(compiler::compile)
                                    instanceof Outcome.Done<CompiledLoop>(var compiled)) {
                        samples.add(new Sample(method, loop, compiled));
                    }
                }
            }
        }
        Collections.shuffle(samples, new Random(1));
    }

    private Sample next() {
        next = (next + 1) % samples.size();
        return samples.get(next);
    }

    @Benchmark
    public List<BytecodeLoop> find() {
        return next().method.findLoops();
    }

    @Benchmark
    public JavaLoop read() {
        return LoopReader.read(next().loop, "loop", linkage).orElseThrow();
    }

    @Benchmark
    public Kernel vectorize() {
        return compiler.vectorize(next().compiled.loop()).orElseThrow();
    }

    /** Legalization, selection, register allocation and encoding. */
    @Benchmark
    public byte[] emit() {
        Kernel kernel = next().compiled.kernel();
        MachineCode code =
                compiler.target().backend().compile(kernel.function(), false).orElseThrow();
        return code.bytes();
    }

    @Benchmark
    public byte[] whole() {
        return LoopReader.read(next().loop, "loop", linkage)
                .then(compiler::compile)
                .orElseThrow()
                .code()
                .bytes();
    }
}
