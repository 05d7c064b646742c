package dev.lanewise.driver.agent;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrBuilder;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.target.Cycles;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.testing.JavaSource;
import dev.lanewise.testing.Segments;
import dev.lanewise.transforms.Choice;
import dev.lanewise.transforms.Kernel;
import dev.lanewise.transforms.Prediction;
import dev.lanewise.transforms.TailStyle;
import dev.lanewise.vplan.RegisterUsage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A class {@code T} with a static method {@code run}, loaded both as written and with sites. */
final class Subject {
    /** A loop's scalar function is a kernel too, so sites can be tested without the vectorizer. */
    static final KernelCompiler INTERPRETED =
            (_, loop) ->
                    Outcome.of(
                            RewritingLoader.emulate(
                                    loop,
                                    scalarKernel(loop, true, Long.MAX_VALUE),
                                    arguments -> interpret(loop, arguments)));

    final RewritingLoader loader;
    private final Class<?> plain;

    Subject(Map<String, byte[]> classes, KernelCompiler compiler, Engine.Mode mode) {
        loader = new RewritingLoader(classes, compiler, mode);
        plain = JavaSource.load(classes, "T");
    }

    Subject(Map<String, byte[]> classes, KernelCompiler compiler) {
        this(classes, compiler, new Engine.Mode(true, false, true));
    }

    static Subject of(String source) {
        return new Subject(JavaSource.compile(source), INTERPRETED);
    }

    /** The loop's counter must be the last of its state. */
    static Kernel scalarKernel(JavaLoop loop, boolean gateOpen, long chunk) {
        Function gate = loop.function().withSameParameters(Scalar.I1);
        IrBuilder builder = new IrBuilder(gate);
        builder.ret(builder.constant(Scalar.I1, gateOpen ? 1 : 0));
        Kernel.Progress progress = new Kernel.Progress(loop.locals().state().size() - 1, chunk, 0);
        return new Kernel(
                loop.function(),
                gate,
                progress,
                new Choice(Lanes.fixed(1), 1, TailStyle.SCALAR),
                new Prediction(Cycles.ZERO, 1, new RegisterUsage(Map.of(), Map.of())),
                List.of());
    }

    static long interpret(JavaLoop loop, Object[] arguments) {
        Memory memory = new Memory();
        long[] bits = Arrays.stream(arguments).mapToLong(each -> bits(each, memory)).toArray();
        var execution = new Interpreter(loop.function(), 1).run(memory, bits);
        return loop.isStatePacked() ? execution.result() : 0;
    }

    private static long bits(Object argument, Memory memory) {
        return switch (argument) {
            case Float f -> Float.floatToRawIntBits(f);
            case Double d -> Double.doubleToRawLongBits(d);
            case Number n -> n.longValue();
            case Pointer(var array, long offset) -> memory.map(Segments.of(array)) + offset;
            default -> throw new IllegalArgumentException("no test passes " + argument);
        };
    }

    static int[] ramp(int length) {
        int[] values = new int[length];
        Arrays.setAll(values, i -> 3 * i - 7);
        return values;
    }

    /** Runs both forms on fresh arguments, and compares results, exceptions and arrays. */
    Subject check(Supplier<List<?>> arguments) {
        Object[] expected = arguments.get().toArray();
        Object[] actual = arguments.get().toArray();
        assertEquals(run(plain, expected), run(actual));
        assertArrayEquals(expected, actual);
        return this;
    }

    /** Runs the form with sites, and gives its result or a description of its exception. */
    Object run(Object... arguments) {
        try {
            return run(loader.loadClass("T"), arguments);
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    private static Object run(Class<?> type, Object[] arguments) {
        Method method =
                Arrays.stream(type.getDeclaredMethods())
                        .filter(each -> each.getName().equals("run"))
                        .findFirst()
                        .orElseThrow();
        method.setAccessible(true);
        try {
            return method.invoke(null, arguments);
        } catch (InvocationTargetException e) {
            StackTraceElement top = e.getCause().getStackTrace()[0];
            return e.getCause() + " at " + top.getMethodName() + ":" + top.getLineNumber();
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    /** The last loop of the last class, by name. */
    LoopReport loop() {
        return loader.loops().getLast();
    }

    void assertCalls(long expected) {
        assertInstanceOf(Verdict.Vectorized.class, loop().verdict(), loop().toString());
        assertEquals(expected, loop().nativeCalls().orElseThrow());
    }

    void assertScalar(String reason) {
        Verdict.Scalar scalar =
                assertInstanceOf(Verdict.Scalar.class, loop().verdict(), loop().toString());
        assertTrue(scalar.refusal().message().contains(reason), scalar.toString());
    }
}
