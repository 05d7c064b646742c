package dev.lanewise.driver.agent;

import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Finds the classes that the code of one loop names, without loading any. Its callees may come from
 * several loaders, so a name that would mean two classes is taken to mean none.
 */
final class LoadedClasses {
    private final JvmInternals jvm;
    private final Map<String, Class<?>> known = new LinkedHashMap<>();

    LoadedClasses(JvmInternals jvm) {
        this.jvm = jvm;
    }

    /** The name, with slashes, by which a class goes from now on; none if another has it. */
    Optional<String> nameOf(Class<?> type) {
        String name = type.getName().replace('.', '/');
        return known.computeIfAbsent(name, _ -> type) == type
                ? Optional.of(name)
                : Optional.empty();
    }

    /** A class that {@link #nameOf} has named. */
    Class<?> named(String name) {
        return Objects.requireNonNull(known.get(name), name);
    }

    Map<String, Class<?>> all() {
        return Map.copyOf(known);
    }

    /** What a name with slashes means in a class, if that is known. */
    Optional<Class<?>> find(String name, Class<?> user) {
        if (name.startsWith("[")) {
            return typeOf(name, user, user);
        }
        String dotted = name.replace('/', '.');
        ClassLoader loader = user.getClassLoader();
        if (dotted.equals(user.getName())) {
            return Optional.of(user);
        }
        // Only the JDK can define java.*, and no program can tell when it does.
        if (loader != null && !name.startsWith("java/")) {
            return Optional.ofNullable(jvm.findLoaded(loader, dotted));
        }
        try {
            return Optional.of(Class.forName(dotted, false, ClassLoader.getPlatformClassLoader()));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }

    /** The type of a field's descriptor, on which a member's owner and its user must agree. */
    Optional<Class<?>> typeOf(String descriptor, Class<?> owner, Class<?> user) {
        int dimensions = descriptor.lastIndexOf('[') + 1;
        String element = descriptor.substring(dimensions);
        Optional<Class<?>> type;
        if (element.endsWith(";")) {
            String name = element.substring(1, element.length() - 1);
            type = find(name, user).or(() -> find(name, owner));
        } else {
            type =
                    Optional.of(
                            MethodType.fromMethodDescriptorString("()" + element, null)
                                    .returnType());
        }
        for (int i = 0; i < dimensions; i++) {
            type = type.map(Class::arrayType);
        }
        return type;
    }

    Optional<MethodType> methodTypeOf(String descriptor, Class<?> owner, Class<?> user) {
        MethodTypeDesc named = MethodTypeDesc.ofDescriptor(descriptor);
        Optional<MethodType> type =
                typeOf(named.returnType().descriptorString(), owner, user)
                        .map(MethodType::methodType);
        for (ClassDesc parameter : named.parameterList()) {
            Optional<Class<?>> next = typeOf(parameter.descriptorString(), owner, user);
            type = type.flatMap(known -> next.map(it -> known.appendParameterTypes(it)));
        }
        return type;
    }
}
