package dev.lanewise.api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.api.handle.SafeFunction;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.interpret.Execution;
import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Value;
import dev.lanewise.runtime.NativeCode;
import dev.lanewise.testing.JavaSource;
import dev.lanewise.testing.Segments;
import dev.lanewise.transforms.Options;
import dev.lanewise.transforms.Remark;
import dev.lanewise.transforms.Trace;
import dev.lanewise.transforms.Vectorizer;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares whole methods, as handles and on the interpreter, with what the JVM makes of them. */
class JavaMethodsTest {
    private static final Options FORCED = Options.DEFAULT.withForce(true).withVerify(true);

    /** Longer than any one step of a call. */
    private static final int LONG = 700_001;

    static Stream<String> vectorized() {
        return Stream.of(Samples.Vectorized.class.getDeclaredMethods())
                .filter(it -> !Modifier.isPrivate(it.getModifiers()))
                .map(Method::getName)
                .sorted();
    }

    static Method method(Class<?> owner, String name) {
        return Stream.of(owner.getDeclaredMethods())
                .filter(it -> it.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /**
     * The last parameter is a count, and the array at {@code shortened} has three elements too few.
     */
    private static Object[] arguments(Method method, int n, int shortened) {
        Random random = new Random(n);
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length - 1; i++) {
            Class<?> element = types[i].isArray() ? types[i].componentType() : types[i];
            Object array = Array.newInstance(element, i == shortened ? Math.max(n - 3, 0) : n + 64);
            if (element == boolean.class) {
                array = new boolean[] {n % 2 == 0};
            } else {
                byte[] bytes = new byte[(int) Segments.of(array).byteSize()];
                random.nextBytes(bytes);
                Segments.of(array).copyFrom(MemorySegment.ofArray(bytes));
            }
            arguments[i] = types[i].isArray() ? array : Array.get(array, 0);
        }
        arguments[types.length - 1] = n;
        return arguments;
    }

    /** The result or the exception, and then the arguments as they are afterwards. */
    private static Object[] run(MethodHandle handle, Object[] arguments) {
        Object result;
        try {
            result = handle.invokeWithArguments(arguments);
        } catch (Throwable thrown) {
            result = thrown.toString();
        }
        return new Object[] {result, arguments};
    }

    @ParameterizedTest
    @MethodSource("vectorized")
    void handleHasJavasResultsExceptionsAndPartialWrites(String name) throws Exception {
        Method method = method(Samples.Vectorized.class, name);
        MethodHandle java = MethodHandles.lookup().unreflect(method);
        MethodHandle ours = Lanewise.host().withOptions(FORCED).link(method).orElseThrow().handle();
        assertEquals(java.type(), ours.type());
        for (int n : new int[] {0, 1, 5, 16, 63, 130, 1001, LONG}) {
            for (int shortened = -1; shortened < 2; shortened++) {
                if (shortened < 0 || method.getParameterTypes()[shortened].isArray()) {
                    assertArrayEquals(
                            run(java, arguments(method, n, shortened)),
                            run(ours, arguments(method, n, shortened)),
                            "n = " + n + ", shortened " + shortened);
                }
            }
        }
    }

    /** The interpreter stops at any access outside the arrays, reads included. */
    @ParameterizedTest
    @MethodSource("vectorized")
    void vectorCodeRunsAndStaysInsideOnEveryArchitecture(String name) {
        Method method = method(Samples.Vectorized.class, name);
        MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
        Function scalar = JavaMethods.read(method).orElseThrow();
        for (String target : List.of("x86-64-v3", "armv9-a")) {
            Vectorizer vectorizer =
                    new Vectorizer(Target.parse(target).backend().tti(), FORCED, Trace.NONE);
            Function vector =
                    SafeFunction.of(scalar, type, vectorizer).orElseThrow().vectorized().function();
            for (int shortened : new int[] {-1, 0}) {
                Memory memory = new Memory();
                LongStream.Builder words = LongStream.builder();
                for (Object argument : arguments(method, 203, shortened)) {
                    switch (argument) {
                        case Double real -> words.add(Double.doubleToRawLongBits(real));
                        case Number number -> words.add(number.longValue());
                        case Character letter -> words.add(letter);
                        case Boolean flag -> words.add(flag ? 1 : 0);
                        default ->
                                words.add(memory.map(Segments.of(argument)))
                                        .add(Array.getLength(argument));
                    }
                }
                words.add(memory.map(MemorySegment.ofArray(new long[64])));
                Execution execution =
                        new Interpreter(vector, 2).run(memory, words.build().toArray());
                assertTrue(shortened == 0 || execution.vectorOperations() > 0, target);
            }
        }
    }

    @Test
    void nestRunsAcrossItsOuterLoopAsBytesToo() throws Throwable {
        Method method = method(Samples.Vectorized.class, "filter");
        CompiledFunction compiled =
                Lanewise.host()
                        .withOptions(FORCED)
                        .compile(JavaMethods.read(method).orElseThrow())
                        .orElseThrow();
        Remark outer = compiled.remarks().getFirst();
        assertFalse(outer.isInnermost());
        outer.outcome().orElseThrow();

        float[] in = (float[]) arguments(method, 300, -1)[0];
        float[] expected = new float[300];
        float[] actual = new float[300];
        Samples.Vectorized.filter(in, expected, 300);
        NativeCode.install(compiled.code().bytes())
                .function(
                        MethodType.methodType(
                                void.class,
                                float[].class,
                                int.class,
                                float[].class,
                                int.class,
                                int.class))
                .invokeExact(in, in.length, actual, actual.length, 300);
        assertArrayEquals(expected, actual);
    }

    @Test
    void aNaNBecomesAHalfThatIsOne() throws Throwable {
        MethodHandle handle =
                Lanewise.host().link(method(Samples.class, "toHalf")).orElseThrow().handle();
        for (float x : new float[] {1.5f, -1e9f, Float.NEGATIVE_INFINITY, Float.NaN}) {
            assertEquals(Float.floatToFloat16(x), (short) handle.invokeExact(x));
        }
        for (int bits : new int[] {0x7F80_0001, -1}) {
            short half = (short) handle.invokeExact(Float.intBitsToFloat(bits));
            assertTrue(Float.isNaN(Float.float16ToFloat(half)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "exact, java.lang.ArithmeticException",
        "floor, java.lang.ArithmeticException",
        "range, java.lang.IndexOutOfBoundsException",
        "clamp, java.lang.IllegalArgumentException",
        "explicit, dev.lanewise.api.AbortException"
    })
    void failedChecksThrow(String name, Class<? extends Throwable> expected) throws Throwable {
        Method method = method(Samples.Failing.class, name);
        MethodHandle handle = Lanewise.host().link(method).orElseThrow().handle();
        assertEquals(method.invoke(null, 0), (int) handle.invokeExact(0));
        assertThrowsExactly(expected, () -> handle.invoke(1));
    }

    @ParameterizedTest
    @CsvSource({
        "instance, OBJECTS, is not static",
        "field, FIELD, the field `TABLE`",
        "allocates, OBJECTS, the method allocates an array",
        "returnsArray, OBJECTS, returns a reference",
        "takesRows, OBJECTS, takes a `int[][]`",
        "sine, CALL, the method calls `Math.sin`",
        "recursive, LIMIT, recursive",
        "catches, SHAPE, `try`",
        "swaps, OBJECTS, which array",
        "locks, OBJECTS, the method takes a lock",
        "flags, ACCESS, `boolean[]`"
    })
    void unsupportedMethodsAreRefused(String name, Refusal.Kind kind, String words) {
        Refusal refusal = Refusals.of(Lanewise.host().link(method(Samples.Refused.class, name)));
        assertEquals(kind, refusal.kind());
        assertTrue(refusal.message().contains(words), refusal.message());
    }

    @Test
    void classFileNeedNotBeLoadedAndNamesOneMethod() {
        byte[] bytes =
                JavaSource.compile(
                                """
                                package demo;
                                class Twice {
                                  static int of(int x) { return 2 * Integer.signum(x) * Math.abs(x); }
                                  static long of(long[] a) {
                                    long sum = 0;
                                    for (long x : a) sum += 2 * x;
                                    return sum;
                                  }
                                }
                                """,
                                "-g")
                        .get("demo.Twice");
        Function scalar = JavaMethods.read(bytes, "of(I)I").orElseThrow();
        assertEquals("demo_Twice_of", scalar.name());
        assertEquals(-42, new Interpreter(scalar, 1).run(new Memory(), -21).result());
        Function loop = JavaMethods.read(bytes, "of([J)J").orElseThrow();
        assertEquals(
                List.of("a", "a.length"), loop.parameters().stream().map(Value::name).toList());
        assertEquals(6, Lanewise.host().vectorize(loop).remarks().getFirst().line());

        assertTrue(
                assertThrows(IllegalArgumentException.class, () -> JavaMethods.read(bytes, "of"))
                        .getMessage()
                        .contains("of([J)J"));
        assertThrows(IllegalArgumentException.class, () -> JavaMethods.read(bytes, "absent"));
        assertThrows(
                IllegalArgumentException.class,
                () -> JavaMethods.read(Arrays.copyOf(bytes, 40), "of(I)I"));
    }
}
