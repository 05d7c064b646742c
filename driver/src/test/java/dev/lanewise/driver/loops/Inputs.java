package dev.lanewise.driver.loops;

import static dev.lanewise.driver.loops.Values.*;

import dev.lanewise.driver.loops.Scenario.Trial;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Makes the values of one trial from the types and names of parameters and fields. */
final class Inputs {
    private static final int MAX_OFFSET = 40;
    private static final int SLACK = 2 * MAX_OFFSET;
    private static final int TABLE_LENGTH = 256;
    private static final int ROWS = 3;

    /** Each as often as it is listed. */
    private static final List<Values> DISTRIBUTIONS =
            List.of(
                    ANY,
                    ANY,
                    SMALL,
                    SMALL,
                    MOSTLY_POSITIVE,
                    MOSTLY_POSITIVE,
                    EDGES,
                    EDGES,
                    REPEATED);

    /** Objects that are reached through more fields than this are null. */
    private static final int MAX_DEPTH = 2;

    private final Scenario scenario;
    private final int count;
    private final int span;
    private final RandomGenerator random;
    private final Values values;
    private final Map<Class<?>, Object> shared = new HashMap<>();

    Inputs(Trial trial, Directives directives) {
        scenario = trial.scenario();
        span = directives.span;
        count = scenario == Scenario.LONG ? trial.count() / span : trial.count();
        random = new SplittableRandom(trial.seed());
        if (directives.reassociate) {
            values = SMALL;
        } else if (directives.comparesNanBits && random.nextInt(3) > 0) {
            values = NANS;
        } else if (scenario == Scenario.LONG && random.nextBoolean()) {
            values = REPEATED;
        } else {
            values = DISTRIBUTIONS.get(random.nextInt(DISTRIBUTIONS.size()));
        }
    }

    @Nullable Object argument(Class<?> type, String name) throws ReflectiveOperationException {
        return make(type, name, 0);
    }

    Object receiver(Class<?> type) throws ReflectiveOperationException {
        Object receiver = newObject(type, 0);
        shared.put(type, receiver);
        return receiver;
    }

    void fillStatics(Class<?> type) throws ReflectiveOperationException {
        fillFields(type, null, 0);
    }

    private @Nullable Object make(Class<?> type, String name, int depth)
            throws ReflectiveOperationException {
        if (type == int.class) {
            return intNamed(name);
        }
        if (type.isPrimitive()) {
            return Array.get(numbers(type, 1), 0);
        }
        if ((scenario == Scenario.NULL && random.nextInt(4) == 0)
                || (!type.isArray() && depth > MAX_DEPTH)) {
            return null;
        }
        if (ViewInputs.ARRAYS.containsKey(type)) {
            return view(type, name);
        }
        if (scenario == Scenario.ALIASED && shared.containsKey(type) && random.nextInt(5) > 0) {
            return shared.get(type);
        }
        Object made =
                type.isArray()
                        ? newArray(type.componentType(), name, depth)
                        : newObject(type, depth);
        shared.put(type, made);
        return made;
    }

    /** Where references are shared, a view is often one with another, or lies over an array. */
    private Object view(Class<?> type, String name) throws ReflectiveOperationException {
        ViewInputs views = new ViewInputs(random, scenario == Scenario.EXACT_ARRAYS);
        boolean aliased = scenario == Scenario.ALIASED;
        if (aliased && shared.containsKey(type) && random.nextInt(5) > 0) {
            return random.nextBoolean() ? shared.get(type) : views.overlapping(shared.get(type));
        }
        Class<?> arrayType = ViewInputs.ARRAYS.get(type);
        Object array =
                aliased && shared.containsKey(arrayType)
                        ? shared.get(arrayType)
                        : newArray(arrayType.componentType(), name, 0);
        Object view = views.over(array, type);
        shared.put(arrayType, array);
        shared.put(type, view);
        return view;
    }

    private int intNamed(String name) {
        return switch (name) {
            case "n", "size" -> count;
            case "p", "q", "from", "to", "offset" -> offset();
            case "row" -> scenario == Scenario.SHORT_ARRAYS ? random.nextInt(-1, ROWS + 1) : 1;
            case "stride" -> random.nextBoolean() ? 1 : random.nextInt(-1, span + 1);
            default -> (int) values.integer(random);
        };
    }

    private int offset() {
        if (scenario == Scenario.SHORT_ARRAYS && random.nextInt(6) == 0) {
            return random.nextBoolean() ? -1 : Integer.MAX_VALUE - random.nextInt(count + 1);
        }
        return scenario == Scenario.EXACT_ARRAYS
                ? 0
                : random.nextInt(random.nextBoolean() ? 4 : MAX_OFFSET);
    }

    private Object newArray(Class<?> element, String name, int depth)
            throws ReflectiveOperationException {
        if (!element.isPrimitive()) {
            Object rows = Array.newInstance(element, ROWS);
            for (int row = 0; row < ROWS; row++) {
                Array.set(rows, row, make(element, name, depth + 1));
            }
            return rows;
        }
        int length = span * count + (scenario == Scenario.EXACT_ARRAYS ? 0 : SLACK);
        if (name.startsWith("table")) {
            length = Math.max(length, TABLE_LENGTH);
        }
        if (scenario == Scenario.SHORT_ARRAYS && random.nextInt(3) == 0) {
            length = random.nextInt(span * count + 1);
        }
        if (name.startsWith("index")) {
            // A narrow range makes lanes collide.
            return random.ints(length, 0, random.nextInt(4) == 0 ? 5 : count + 1).toArray();
        }
        return numbers(element, length);
    }

    private Object numbers(Class<?> type, int length) {
        return new Pool(values, type).take(length, random);
    }

    private Object newObject(Class<?> type, int depth) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        Object object = constructor.newInstance();
        fillFields(type, object, depth);
        return object;
    }

    /** Sets the instance fields of a holder, or without one the static fields. */
    private void fillFields(Class<?> type, @Nullable Object holder, int depth)
            throws ReflectiveOperationException {
        for (Field field : Observation.fieldsOf(type, holder == null)) {
            if (!Modifier.isFinal(field.getModifiers())) {
                field.set(holder, make(field.getType(), field.getName(), depth + 1));
            }
        }
    }
}
