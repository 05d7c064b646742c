package dev.lanewise.core.bytecode;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.testing.JavaSource;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;

/** Runs each operator and intrinsic on edge values, as IR and on the JVM. */
class JavaSemanticsTest {
    private static final List<Class<?>> NUMBERS =
            List.of(
                    byte.class,
                    short.class,
                    char.class,
                    int.class,
                    long.class,
                    float.class,
                    double.class);

    private static final long[] INTEGERS = {
        0,
        1,
        -1,
        7,
        -12,
        32,
        65,
        0x80,
        0x8001,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        0x1234_5678_9ABC_DEF0L,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };
    private static final double[] REALS = {
        0,
        -0.0,
        1.5,
        -2.5,
        0.49999997f,
        0.49999999999999994,
        -0.5,
        8388609,
        3e9,
        -1e19,
        Float.MIN_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.NaN
    };

    /** An expression in {@code x0[i]}, {@code x1[i]} and so on. */
    private record Case(String expression, Class<?> result, List<Class<?>> operands) {
        String method(String name) {
            String parameters =
                    IntStream.range(0, operands.size())
                            .mapToObj(index -> ", " + operands.get(index) + "[] x" + index)
                            .collect(joining());
            return "static void %s(int i, %s[] out%s) { for (; i < 1; i++) out[i] = (%s) (%s); }\n"
                    .formatted(name, result, parameters, result, expression);
        }

        static Case of(Class<?> type, int arity, String expression) {
            return new Case(expression, type, Collections.nCopies(arity, type));
        }
    }

    @TestFactory
    Stream<DynamicTest> operators() {
        List<Case> cases = new ArrayList<>();
        for (Class<?> type : NUMBERS) {
            NUMBERS.forEach(result -> cases.add(new Case("x0[i]", result, List.of(type))));
        }
        for (Class<?> type : NUMBERS.subList(3, 7)) {
            cases.add(Case.of(type, 1, "-x0[i]"));
            boolean integral = type == int.class || type == long.class;
            for (String op : (integral ? "+ - * / % << >> >>> & | ^" : "+ - * /").split(" ", -1)) {
                cases.add(Case.of(type, 2, "x0[i] " + op + " x1[i]"));
                for (String constant : List.of("0", "-1", "7")) {
                    cases.add(Case.of(type, 1, "x0[i] " + op + " " + constant));
                }
            }
            for (String op : List.of("==", "!=", "<", "<=", ">", ">=")) {
                cases.add(Case.of(type, 2, "x0[i] " + op + " x1[i] ? 2 : 3"));
                cases.add(Case.of(type, 2, "!(x0[i] " + op + " x1[i]) ? 2 : 3"));
                cases.add(Case.of(type, 1, "x0[i] " + op + " 0 ? 2 : 3"));
                if (integral) {
                    cases.add(
                            Case.of(
                                    type,
                                    2,
                                    "Long.compareUnsigned(x0[i], x1[i]) " + op + " 0 ? 2 : 3"));
                }
            }
        }
        for (String name : List.of("compare", "compareUnsigned")) {
            cases.add(Case.of(int.class, 2, "Integer." + name + "(x0[i], x1[i])"));
            cases.add(Case.of(long.class, 2, "Long." + name + "(x0[i], x1[i])"));
        }
        return tests(cases);
    }

    @TestFactory
    Stream<DynamicTest> intrinsics() {
        return tests(Intrinsics.keys().stream().sorted().map(JavaSemanticsTest::callOf).toList());
    }

    /** Each finite half, the float midway to the next one, and that float's two neighbours. */
    @Test
    void halvesRoundAtEveryBoundary() {
        String source =
                """
                static void round(short[] h, float[] x, short[] out) {
                    for (int i = 0; i < h.length; i++) {
                        out[i] = Float.floatToFloat16(x[i]);
                        x[i] = Float.float16ToFloat(h[i]);
                    }
                }
                """;
        JavaLoop loop =
                Subject.parse(Subject.bytesOf(source), ClassReader.EXPAND_FRAMES).read("round");
        int count = 3 * 0x7C00;
        short[] halves = new short[count];
        float[] reals = new float[count];
        short[] rounded = new short[count];
        float[] widened = new float[count];
        for (int i = 0; i < count; i++) {
            halves[i] = (short) (i / 3 | i << 15);
            float low = Float.float16ToFloat(halves[i]);
            float midway =
                    (low
                                    + Math.clamp(
                                            Float.float16ToFloat((short) (halves[i] + 1)),
                                            -0x1p16f,
                                            0x1p16f))
                            / 2;
            reals[i] = Float.intBitsToFloat(Float.floatToRawIntBits(midway) + i % 3 - 1);
            rounded[i] = Float.floatToFloat16(reals[i]);
            widened[i] = low;
        }
        short[] out = new short[count];
        assertEquals(List.of((long) count), Subject.interpret(loop, halves, reals, out, 0));
        assertArrayEquals(rounded, out);
        assertArrayEquals(widened, reals);
    }

    private static Case callOf(String key) {
        String name = key.substring(0, key.indexOf('('));
        String descriptor = key.substring(name.length());
        List<Class<?>> operands =
                Arrays.stream(Type.getArgumentTypes(descriptor))
                        .<Class<?>>map(type -> Class.forPrimitiveName(type.getClassName()))
                        .toList();
        String call =
                IntStream.range(0, operands.size())
                        .mapToObj(index -> "x" + index + "[i]")
                        .collect(joining(", ", name.replace('/', '.') + "(", ")"));
        Class<?> result = Class.forPrimitiveName(Type.getReturnType(descriptor).getClassName());
        return result == boolean.class
                ? new Case(call + " ? 2 : 3", int.class, operands)
                : new Case(call, result, operands);
    }

    private static Stream<DynamicTest> tests(List<Case> cases) {
        byte[] bytes =
                Subject.bytesOf(
                        IntStream.range(0, cases.size())
                                .mapToObj(index -> cases.get(index).method("m" + index))
                                .collect(joining()));
        Subject subject = Subject.parse(bytes, ClassReader.EXPAND_FRAMES);
        return Arrays.stream(
                        JavaSource.load(Map.of("Subject", bytes), "Subject").getDeclaredMethods())
                .map(
                        method -> {
                            Case each = cases.get(Integer.parseInt(method.getName().substring(1)));
                            return DynamicTest.dynamicTest(
                                    each.toString(),
                                    () -> compare(each, method, subject.read(method.getName())));
                        });
    }

    private static void compare(Case each, Method method, JavaLoop loop)
            throws IllegalAccessException {
        method.setAccessible(true);
        int arity = each.operands().size();
        for (int choice = 0; choice < Math.powExact(INTEGERS.length, arity); choice++) {
            Object[] locals = new Object[2 + arity];
            locals[0] = 0;
            for (int index = 0, rest = choice; index < arity; index++, rest /= INTEGERS.length) {
                locals[2 + index] = sample(each.operands().get(index), rest % INTEGERS.length);
            }
            Object expected = Array.newInstance(each.result(), 1);
            locals[1] = expected;
            long iterations = 1;
            try {
                method.invoke(null, locals);
            } catch (InvocationTargetException thrown) {
                iterations = 0;
            }
            if (each.toString().contains("floatToFloat16")
                    && Float.isNaN(((float[]) locals[2])[0])) {
                // The JVM chooses these bits, so the iteration is left to it.
                iterations = 0;
                Array.setShort(expected, 0, (short) 0);
            }
            locals[1] = Array.newInstance(each.result(), 1);
            assertEquals(
                    List.of(iterations),
                    Subject.interpret(loop, locals),
                    () -> Arrays.deepToString(locals));
            assertEquals(
                    Array.get(expected, 0),
                    Array.get(locals[1], 0),
                    () -> Arrays.deepToString(locals));
        }
    }

    private static Object sample(Class<?> type, int index) {
        return switch (type.getName()) {
            case "byte" -> new byte[] {(byte) INTEGERS[index]};
            case "short" -> new short[] {(short) INTEGERS[index]};
            case "char" -> new char[] {(char) INTEGERS[index]};
            case "int" -> new int[] {(int) INTEGERS[index]};
            case "long" -> new long[] {INTEGERS[index]};
            case "float" -> new float[] {(float) REALS[index]};
            default -> new double[] {REALS[index]};
        };
    }
}
