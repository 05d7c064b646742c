package dev.lanewise.driver.loops;

import dev.lanewise.driver.loops.Scenario.Trial;
import dev.lanewise.testing.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.nio.Buffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Everything that one trial of a method can see or change, by the path that leads to it. */
final class Observation {
    private static final int ELEMENTS_SHOWN = 12;
    private static final Pattern SEGMENT = Pattern.compile("MemorySegment\\{.*}");

    private static final ClassValue<List<Field>> FIELDS =
            new ClassValue<>() {
                @Override
                protected List<Field> computeValue(Class<?> type) {
                    Field[] fields = type.getDeclaredFields();
                    Field.setAccessible(fields, true);
                    Arrays.sort(fields, Comparator.comparing(Field::getName));
                    return List.of(fields);
                }
            };

    private final Method method;
    private final Directives directives;
    private final @Nullable Object receiver;
    private final @Nullable Object[] arguments;

    /** Primitives, arrays of them, and texts that stand for anything else. */
    private final Map<String, Object> leaves = new LinkedHashMap<>();

    private final IdentityHashMap<Object, String> paths = new IdentityHashMap<>();

    private Observation(Method method, Directives directives, Trial trial)
            throws ReflectiveOperationException {
        this.method = method;
        this.directives = directives;
        Inputs inputs = new Inputs(trial, directives);
        Class<?> owner = method.getDeclaringClass();
        inputs.fillStatics(owner);
        receiver = Modifier.isStatic(method.getModifiers()) ? null : inputs.receiver(owner);
        Parameter[] parameters = method.getParameters();
        arguments = new Object[parameters.length];
        for (int i = 0; i < parameters.length; i++) {
            arguments[i] = inputs.argument(parameters[i].getType(), parameters[i].getName());
        }
    }

    static Observation before(Method method, Directives directives, Trial trial)
            throws ReflectiveOperationException {
        Observation observation = new Observation(method, directives, trial);
        observation.recordInputs();
        return observation;
    }

    static Observation after(Method method, Directives directives, Trial trial)
            throws ReflectiveOperationException {
        Observation observation = new Observation(method, directives, trial);
        Object outcome;
        try {
            outcome = method.invoke(observation.receiver, observation.arguments);
        } catch (InvocationTargetException e) {
            outcome = e.getCause();
        }
        observation.record("outcome", outcome);
        observation.recordInputs();
        return observation;
    }

    /** The static or the instance fields that a class declares, by name. */
    static List<Field> fieldsOf(Class<?> type, boolean statics) {
        return FIELDS.get(type).stream()
                .filter(field -> Modifier.isStatic(field.getModifiers()) == statics)
                .toList();
    }

    private void recordInputs() throws IllegalAccessException {
        Parameter[] parameters = method.getParameters();
        for (int i = 0; i < parameters.length; i++) {
            record(parameters[i].getName(), arguments[i]);
        }
        if (receiver != null) {
            record("this", receiver);
        }
        for (Field field : fieldsOf(method.getDeclaringClass(), true)) {
            record(field.getName(), field.get(null));
        }
    }

    private void record(String path, @Nullable Object value) throws IllegalAccessException {
        switch (value) {
            case null -> leaves.put(path, "null");
            case Number _, Character _, Boolean _ -> leaves.put(path, value);
            case Throwable thrown -> leaves.put(path, describe(thrown));
            case Object seen when paths.putIfAbsent(seen, path) != null ->
                    leaves.put(path, "the same as " + paths.get(seen));
            case Buffer buffer -> {
                leaves.put(path + ".position", buffer.position());
                leaves.put(path, contentsOf(buffer));
            }
            case MemorySegment segment -> leaves.put(path, segment.toArray(ValueLayout.JAVA_BYTE));
            case CharSequence text -> leaves.put(path, text.toString().toCharArray());
            case VarHandle _, ValueLayout _ -> leaves.put(path, value.toString());
            case Object[] elements -> {
                leaves.put(path, elements.length + " references");
                for (int i = 0; i < elements.length; i++) {
                    record(path + "[" + i + "]", elements[i]);
                }
            }
            case Object array when array.getClass().isArray() -> leaves.put(path, array);
            default -> {
                for (Field field : fieldsOf(value.getClass(), false)) {
                    record(path + "." + field.getName(), field.get(value));
                }
            }
        }
    }

    /**
     * Whether HotSpot explains a null {@code char[]} depends on the tier that ran the method, and a
     * segment shows its address.
     */
    private static String describe(Throwable thrown) {
        return (thrown instanceof NullPointerException
                        ? thrown.getClass().getName()
                        : SEGMENT.matcher(thrown.toString()).replaceAll("MemorySegment"))
                + " at "
                + Arrays.stream(thrown.getStackTrace())
                        .filter(frame -> frame.getModuleName() == null)
                        .findFirst()
                        .orElseThrow();
    }

    /** Reals are kept as such, so that their NaNs compare as those in arrays do. */
    private static Object contentsOf(Buffer buffer) {
        MemorySegment bytes = Segments.of(buffer);
        return switch (buffer) {
            case FloatBuffer floats ->
                    bytes.toArray(ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(floats.order()));
            case DoubleBuffer doubles ->
                    bytes.toArray(ValueLayout.JAVA_DOUBLE_UNALIGNED.withOrder(doubles.order()));
            default -> bytes.toArray(ValueLayout.JAVA_BYTE);
        };
    }

    /** The first place in which another run differs from this one. */
    Optional<String> differenceIn(Observation other) {
        for (Map.Entry<String, Object> leaf : leaves.entrySet()) {
            Object expected = leaf.getValue();
            Object actual = other.leaves.getOrDefault(leaf.getKey(), "missing");
            Optional<String> difference =
                    expected.getClass().isArray() && expected.getClass() == actual.getClass()
                            ? compareArrays(leaf.getKey(), expected, actual)
                            : compare(leaf.getKey(), expected, actual);
            if (difference.isPresent()) {
                return difference;
            }
        }
        return Optional.empty();
    }

    private Optional<String> compareArrays(String path, Object expected, Object actual) {
        boolean isReal = expected instanceof float[] || expected instanceof double[];
        boolean byBits = directives.comparesNanBits && isReal;
        if (byBits
                ? Segments.of(expected).mismatch(Segments.of(actual)) < 0
                : Objects.deepEquals(expected, actual)) {
            return Optional.empty();
        }
        int length = Array.getLength(expected);
        return compare(path + ".length", length, Array.getLength(actual))
                .or(
                        () ->
                                IntStream.range(0, length)
                                        .mapToObj(
                                                i ->
                                                        compare(
                                                                path + "[" + i + "]",
                                                                Array.get(expected, i),
                                                                Array.get(actual, i)))
                                        .flatMap(Optional::stream)
                                        .findFirst());
    }

    private Optional<String> compare(String path, Object expected, Object actual) {
        return show(expected).equals(show(actual))
                ? Optional.empty()
                : Optional.of(path + " should be " + show(expected) + " but is " + show(actual));
    }

    /** Different values have different texts, except NaNs, which arithmetic may make at will. */
    private String show(Object value) {
        return switch (value) {
            case Character c -> Integer.toString(c);
            case Float f when f.isNaN() && directives.comparesNanBits ->
                    "NaN:" + Integer.toHexString(Float.floatToRawIntBits(f));
            case Double d when d.isNaN() && directives.comparesNanBits ->
                    "NaN:" + Long.toHexString(Double.doubleToRawLongBits(d));
            case Object array when array.getClass().isArray() -> showArray(array);
            default -> value.toString();
        };
    }

    private String showArray(Object array) {
        int length = Array.getLength(array);
        return IntStream.range(0, Math.min(length, ELEMENTS_SHOWN))
                .mapToObj(i -> show(Array.get(array, i)))
                .collect(
                        Collectors.joining(
                                ", ",
                                array.getClass().componentType() + "[" + length + "] {",
                                length > ELEMENTS_SHOWN ? ", ...}" : "}"));
    }

    @Override
    public String toString() {
        return leaves.entrySet().stream()
                .map(leaf -> "  " + leaf.getKey() + " = " + show(leaf.getValue()))
                .collect(Collectors.joining("\n"));
    }
}
