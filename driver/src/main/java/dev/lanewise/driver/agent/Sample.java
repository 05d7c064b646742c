package dev.lanewise.driver.agent;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.core.bytecode.Local;
import dev.lanewise.core.bytecode.Source;
import dev.lanewise.driver.site.Signature;
import dev.lanewise.driver.site.Sources;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The inputs with which a loop was once entered, from which the compiler guesses at others. The
 * program goes on changing the objects meanwhile.
 *
 * @param values for each of the inputs
 */
record Sample(List<Local> inputs, List<@Nullable Object> values) {
    /** What fetching a source gave: a value, a null, or nothing since the way to it ends early. */
    record Found(@Nullable Object value, boolean isReached) {
        static final Found NOTHING = new Found(null, false);
    }

    /** The getters take the holder of a field, unless it is static. */
    Found fetch(Source source, Function<Source.Field, MethodHandle> getters) {
        Map<Source, Found> found = new HashMap<>();
        return Graphs.evaluate(
                source,
                found,
                Sources::operandsOf,
                next -> {
                    List<@Nullable Object> operands = new ArrayList<>();
                    for (Source operand : Sources.operandsOf(next)) {
                        operands.add(Objects.requireNonNull(found.get(operand)).value);
                    }
                    return operands.contains(null) ? Found.NOTHING : step(next, operands, getters);
                });
    }

    private Found step(
            Source source,
            List<@Nullable Object> operands,
            Function<Source.Field, MethodHandle> getters) {
        return switch (source) {
            case Source.Variable(var local) ->
                    new Found(values.get(Signature.indexOf(local, inputs)), true);
            case Source.IntConstant(int value) -> new Found(value, true);
            case Source.Computed computed ->
                    operands.getFirst() instanceof Integer left
                                    && operands.getLast() instanceof Integer right
                            ? new Found(computed.operator().apply(left, right), true)
                            : Found.NOTHING;
            case Source.Property _ -> Found.NOTHING;
            case Source.Cast _ -> new Found(operands.getFirst(), true);
            case Source.Field field -> get(getters.apply(field), operands);
            case Source.Element element ->
                    operands.getFirst() instanceof Object[] array
                                    && operands.getLast() instanceof Integer index
                            ? element(array, index + element.offset())
                            : Found.NOTHING;
        };
    }

    private static Found element(@Nullable Object[] array, int index) {
        return index >= 0 && index < array.length ? new Found(array[index], true) : Found.NOTHING;
    }

    private static Found get(MethodHandle getter, List<@Nullable Object> holder) {
        try {
            return new Found(getter.invokeWithArguments(holder), true);
        } catch (ClassCastException holderFailsItsGuard) {
            return Found.NOTHING;
        } catch (Throwable e) {
            throw JvmInternals.unchecked(e);
        }
    }
}
