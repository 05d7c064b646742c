package dev.lanewise.driver.site;

import dev.lanewise.core.bytecode.Source;
import java.lang.invoke.MethodHandle;
import java.util.Map;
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
        Map<String, Class<?>> classes) {}
