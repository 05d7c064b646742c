package dev.lanewise.driver.site;

import dev.lanewise.core.bytecode.Source;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjLongConsumer;

/**
 * What the names in a loop's sources and guards mean in the running JVM.
 *
 * @param getters for each field; none initializes a class
 * @param setters for each field that the loop writes; see {@link FieldSetter}
 * @param classes for each class that a guard names
 */
public record Bindings(
        Map<Source, MethodHandle> getters,
        Map<Source, ObjLongConsumer<Object>> setters,
        Map<String, Class<?>> classes) {
    Object resolve(Reference reference) {
        return switch (reference) {
            case Reference.Getter getter ->
                    MethodHandles.explicitCastArguments(
                            Objects.requireNonNull(getters.get(getter.source())), getter.type());
            case Reference.Setter(var field) -> Objects.requireNonNull(setters.get(field));
            case Reference.Named(var name) -> Objects.requireNonNull(classes.get(name));
        };
    }
}
