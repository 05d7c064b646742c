package dev.lanewise.driver.costs;

import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.bytecode.Argument;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Source;
import dev.lanewise.driver.agent.KernelCompiler;
import dev.lanewise.driver.agent.Pointer;
import dev.lanewise.driver.agent.RewritingLoader;
import dev.lanewise.driver.site.Sources;
import dev.lanewise.runtime.NativeCode;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Makes a kernel's inputs from its parameters' names, and sees what its call site passes on. */
final class Arguments {
    /** Several, since what one leaves for the tail can favour a choice by luck. */
    static final List<Integer> TRIP_COUNTS = List.of(1979, 1990, 2003, 2012, 2025, 2038);

    private static final int TRIPS = TRIP_COUNTS.getLast();

    /** Room for the loops that stride or look ahead. */
    private static final int LENGTH = 4 * TRIPS + 256;

    private static final int SIDE = (int) Math.ceil(Math.sqrt(TRIPS));

    private Arguments() {}

    /** Whether all of a loop's memory is whole arrays of numbers, and none a view or a buffer. */
    static boolean areArrays(JavaLoop loop) {
        return loop.arguments().stream()
                .allMatch(
                        it ->
                                !(it instanceof Argument.Elements(var array))
                                        || array.descriptor().matches("\\[[BSCIJFD]"));
    }

    /** The boxed primitives and arrays of the first call of the machine code, if there is one. */
    static Optional<Object[]> ofFirstCall(
            Corpus corpus, Subject subject, CompiledLoop compiled, int trips) {
        List<Object[]> calls = new ArrayList<>();
        MethodHandle code =
                NativeCode.install(compiled.code().bytes())
                        .function(Sources.kernelType(compiled.loop()));
        KernelCompiler recorder =
                (_, loop) ->
                        loop.arguments().equals(compiled.loop().arguments())
                                ? Outcome.of(
                                        RewritingLoader.emulate(
                                                loop,
                                                compiled.kernel(),
                                                passed -> {
                                                    Object[] arguments =
                                                            Stream.of(passed)
                                                                    .map(Arguments::unwrap)
                                                                    .toArray();
                                                    calls.add(arguments);
                                                    return call(code, arguments);
                                                }))
                                : new Refusal(Refusal.Kind.COST, 0, "another loop").outcome();
        try {
            Class<?> owner =
                    new RewritingLoader(corpus.classes(), recorder).loadClass(subject.className());
            Method method = Corpus.publicMethod(owner, subject.method()).orElseThrow();
            if (!Stream.of(method.getParameterTypes())
                    .allMatch(it -> it.isArray() || it.isPrimitive())) {
                return Optional.empty();
            }
            method.setAccessible(true);
            method.invoke(
                    null,
                    Stream.of(method.getParameters()).map(it -> valueOf(it, trips)).toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("cannot run " + subject.label(), e);
        }
        return calls.stream().findFirst();
    }

    /** Runs a kernel, and returns the arguments with which the scalar loop takes over from it. */
    static Object[] after(MethodHandle kernel, JavaLoop loop, Object[] arguments) {
        long packed = call(kernel, arguments);
        Object[] resumed = arguments.clone();
        List<Source> state = loop.state();
        for (int i = 0; i < state.size(); i++) {
            long bits =
                    loop.isStatePacked()
                            ? packed >>> (Integer.SIZE * i)
                            : ((long[]) arguments[arguments.length - 1])[i];
            int at = loop.arguments().indexOf(new Argument.Primitive(state.get(i)));
            resumed[at] =
                    switch (arguments[at]) {
                        case Float _ -> Float.valueOf(Float.intBitsToFloat((int) bits));
                        case Double _ -> Double.valueOf(Double.longBitsToDouble(bits));
                        case Long _ -> Long.valueOf(bits);
                        default -> (Object) Integer.valueOf((int) bits);
                    };
        }
        return resumed;
    }

    private static Object unwrap(Object argument) {
        return argument instanceof Pointer pointer ? pointer.array() : argument;
    }

    private static long call(MethodHandle code, Object[] arguments) {
        try {
            return code.invokeWithArguments(arguments) instanceof Long state ? state : 0;
        } catch (Throwable e) {
            throw new IllegalStateException("a kernel threw", e);
        }
    }

    private static Object valueOf(Parameter parameter, int trips) {
        Class<?> type = parameter.getType();
        if (type.isArray()) {
            return array(type.componentType(), parameter.getName(), LENGTH);
        }

        if (type == float.class || type == double.class) {
            return 0.125f;
        }
        return switch (parameter.getName()) {
            case "n" -> trips;
            case "side" -> SIDE;
            case "absent" -> -1;
            case "one" -> 1;
            case "from" -> 3;
            case "to" -> 5;
            case "divisor" -> 7;
            case "taps" -> 13;
            default -> throw new IllegalArgumentException("no input is named " + parameter);
        };
    }

    private static Object array(Class<?> element, String name, int length) {
        if (element.isArray()) {
            Object[] rows = (Object[]) Array.newInstance(element, SIDE);
            for (int i = 0; i < SIDE; i++) {
                rows[i] = array(element.componentType(), name, SIDE);
            }
            return rows;
        }
        Object array = Array.newInstance(element, length);
        Random random = new Random(name.equals("copy") ? "a".hashCode() : name.hashCode());
        for (int i = 0; i < length && !name.startsWith("out"); i++) {
            long bits =
                    switch (name) {
                        case "positive" -> random.nextInt(1, 30_000);
                        case "sorted" -> i;
                        case "text" -> random.nextInt(' ', '~' + 1);
                        case "index" -> random.nextInt(TRIPS);
                        default -> random.nextLong();
                    };
            switch (array) {
                case boolean[] it -> it[i] = bits < 0;
                case byte[] it -> it[i] = (byte) bits;
                case short[] it -> it[i] = (short) bits;
                case char[] it -> it[i] = (char) bits;
                case int[] it -> it[i] = (int) bits;
                case long[] it -> it[i] = bits;
                default -> Array.setFloat(array, i, random.nextFloat(-1, 1));
            }
        }
        return array;
    }
}
