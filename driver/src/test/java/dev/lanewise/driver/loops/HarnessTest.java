package dev.lanewise.driver.loops;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.api.Target;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.driver.agent.Pointer;
import dev.lanewise.driver.agent.RewritingLoader;
import dev.lanewise.transforms.Kernel;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The harness notices kernels that misbehave and expectations that do not hold. */
class HarnessTest {
    private static InterpretedKernel faithful(JavaLoop loop, Kernel kernel) {
        return new InterpretedKernel(loop, kernel, 1);
    }

    private static void assertFails(
            String directives,
            BiFunction<JavaLoop, Kernel, ToLongFunction<Object[]>> executor,
            String expected) {
        LoopFile file =
                LoopFile.compile(
                        """
                        class Subject {
                            %s
                            static void fill(int[] a, int n) { for (int i = 0; i < n; i++) a[i] = 999; }
                        }
                        """
                                .formatted(directives));
        Engine engine =
                new Engine(
                        "made-up",
                        Target.parse("x86-64-v4"),
                        4,
                        () -> {},
                        Optional.empty(),
                        (compiler, loop) ->
                                compiler.vectorize(loop)
                                        .map(
                                                kernel ->
                                                        RewritingLoader.emulate(
                                                                loop,
                                                                kernel,
                                                                executor.apply(loop, kernel))));
        Harness harness = new Harness(file, engine);
        AssertionError failure =
                assertThrows(AssertionError.class, () -> harness.check(file.named("fill")));
        assertTrue(failure.getMessage().contains(expected), failure.getMessage());
    }

    /** A load that starts a byte before its array, or ends a byte behind it. */
    @ParameterizedTest
    @ValueSource(ints = {-1, 1})
    void guardPagesNoticeAStrayRead(int offset) {
        IrBuilder out = new IrBuilder(new Function("peek", Scalar.I64));
        out.ret(out.load(Scalar.I64, out.function().addParameter(Scalar.PTR)));
        byte[] code = Target.host().backend().compile(out.function(), true).orElseThrow().bytes();
        ToLongFunction<Object[]> peek = GuardedJvm.onHost().executor(code);
        long[] array = {42};

        assertEquals(42, peek.applyAsLong(new Object[] {new Pointer(array, 0)}));
        AssertionError failure =
                assertThrows(
                        AssertionError.class,
                        () -> peek.applyAsLong(new Object[] {new Pointer(array, offset)}));
        assertTrue(failure.getMessage().contains("guard pages"), failure.getMessage());
    }

    @Test
    void noticesASkippedIteration() {
        assertFails("// remark: either", (_, _) -> _ -> 1, "a[0] should be 999");
    }

    @Test
    void noticesAKernelThatNeverAdvances() {
        assertFails("// remark: vectorized", (_, _) -> _ -> 0, "never advanced");
    }

    @Test
    void noticesAWrongRemark() {
        assertFails("// remark: volatile", HarnessTest::faithful, "was vectorized");
    }

    @Test
    void noticesAWrongOrMissingStage() {
        assertFails(
                "// remark: either\n// not after read: store i32",
                HarnessTest::faithful,
                "fails StageCheck");
        assertFails(
                "// remark: either\n// not after typo: store",
                HarnessTest::faithful,
                "had no stage typo");
    }
}
