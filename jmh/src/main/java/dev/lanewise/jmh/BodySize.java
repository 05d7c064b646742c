package dev.lanewise.jmh;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.ClassPathLinkage;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.LoopReader;
import dev.lanewise.transforms.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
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

/** The whole pipeline on one loop, whose time should grow in step with the size of its body. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 2)
@Measurement(iterations = 2, time = 1)
public class BodySize {
    private static final Linkage ALONE =
            new ClassPathLinkage(_ -> Optional.empty(), _ -> List.of());

    /** What the body repeats; {@code #} is the statement's number. */
    public enum Statement {
        ARITHMETIC("x = x * 3 + (x >> #);"),
        LOADS("x += a[i + #] * 5;"),
        BRANCHES("if (x > #) x ^= x >> 3;");

        private final String text;

        Statement(String text) {
            this.text = text;
        }
    }

    @Param({"8", "80"})
    int statements;

    @Param Statement statement = Statement.ARITHMETIC;

    private final LoopCompiler compiler =
            new LoopCompiler(Target.parse("x86-64-v4"), Options.DEFAULT);
    private BytecodeLoop loop;

    @Setup
    public void writeLoop() throws IOException, ClassFile.MalformedException {
        String body = Sources.repeat(statements, n -> statement.text.replace("#", "" + (n + 1)));
        String text =
                """
                interface Main {
                    static void run(int[] a, int[] b, int n) {
                        for (int i = 0; i < n; i++) { int x = a[i]; %s b[i] = x; }
                    }
                }
                """
                        .formatted(body);
        try (Sources sources = Sources.compile(text)) {
            byte[] bytes = Files.readAllBytes(sources.folder().resolve("Main.class"));
            loop = new ClassFile(bytes).readMethods().getFirst().findLoops().getFirst();
        }
    }

    @Benchmark
    public CompiledLoop whole() {
        return LoopReader.read(loop, "loop", ALONE).then(compiler::compile).orElseThrow();
    }
}
