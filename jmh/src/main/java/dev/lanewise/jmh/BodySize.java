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

    /**
     * What the body repeats, and how often to come near a limit of the compiler; {@code #} counts.
     */
    public enum Statement {
        ARITHMETIC(230, "", "x = x * 3 + (x >> #);", ""),
        LOADS(180, "", "x += in[i + #] * 5;", ""),
        STORES(180, "", "out[i + # * 256] = x + #;", ""),
        BRANCHES(200, "", "if (x > #) x ^= x >> 3;", ""),
        EXITS(370, "", "if (x * # == n) break;", ""),

        ARRAYS(50, ", char[] a#", "x += a#[i];", ""),
        REDUCTIONS(50, ", int s#", "s# += x >> #;", "b[#] = s#;");

        private final int most;
        private final String parameter;
        private final String text;
        private final String after;

        Statement(int most, String parameter, String text, String after) {
            this.most = most;
            this.parameter = parameter;
            this.text = text;
            this.after = after;
        }
    }

    /** Of the most statements that a body can have. */
    @Param({"10", "100"})
    int percent;

    @Param Statement statement = Statement.ARITHMETIC;

    private final LoopCompiler compiler =
            new LoopCompiler(Target.parse("x86-64-v4"), Options.DEFAULT);
    private BytecodeLoop loop;

    @Setup
    public void writeLoop() throws IOException, ClassFile.MalformedException {

        String text =
                """
                interface Main {
                    static void run(int[] a, int[] b, char[] in, long[] out, int n %s) {
                        for (int i = 0; i < n; i++) { int x = a[i]; %s b[i] = x; } %s
                    }
                }
                """
                        .formatted(
                                repeat(statement.parameter),
                                repeat(statement.text),
                                repeat(statement.after));
        try (Sources sources = Sources.compile(text)) {
            byte[] bytes = Files.readAllBytes(sources.folder().resolve("Main.class"));
            loop = new ClassFile(bytes).readMethods().getFirst().findLoops().getFirst();
        }
    }

    private String repeat(String pattern) {
        return Sources.repeat(
                statement.most * percent / 100, n -> pattern.replace("#", "" + (n + 1)));
    }

    @Benchmark
    public CompiledLoop whole() {
        return LoopReader.read(loop, "loop", ALONE).then(compiler::compile).orElseThrow();
    }
}
