package dev.lanewise.driver.agent;

import dev.lanewise.core.Refusal;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Source;
import dev.lanewise.driver.site.Sources;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the fields that a loop reads, with the access of the loop's class. The program must not
 * be able to tell, so no class is loaded or initialized: the loop waits until the program has done
 * that itself.
 *
 * @param caller has full access to the loop's class
 * @param line the loop's source line
 */
record FieldResolver(JvmInternals jvm, Lookup caller, int line) {
    sealed interface Resolution {}

    record Resolved(Map<Source, MethodHandle> getters) implements Resolution {}

    /** Why a field cannot be read, and whether that may pass. */
    record Unresolved(Refusal refusal, boolean temporary) implements Resolution {}

    private record Field(String owner, String name, String descriptor, boolean isStatic) {
        static Optional<Field> of(Source source) {
            return switch (source) {
                case Source.InstanceField(_, var owner, var name, var descriptor) ->
                        Optional.of(new Field(owner.replace('/', '.'), name, descriptor, false));
                case Source.StaticField(var owner, var name, var descriptor) ->
                        Optional.of(new Field(owner.replace('/', '.'), name, descriptor, true));
                case Source.Variable _, Source.Element _, Source.IntConstant _ -> Optional.empty();
            };
        }
    }

    Resolution resolve(JavaLoop loop) {
        Map<Source, MethodHandle> getters = new LinkedHashMap<>();
        for (Source source : Sources.of(loop)) {
            Optional<Unresolved> problem =
                    Field.of(source).flatMap(field -> resolve(source, field, getters));
            if (problem.isPresent()) {
                return problem.orElseThrow();
            }
        }
        return new Resolved(getters);
    }

    private Optional<Unresolved> resolve(
            Source source, Field field, Map<Source, MethodHandle> getters) {
        Class<?> owner = loaded(field.owner, caller.lookupClass());
        Class<?> type = owner == null ? null : typeOf(field.descriptor, owner);
        if (owner == null || type == null) {
            return problem(field, "needs a class that is not loaded yet", true);
        }
        // Resolving would verify an owner that has never been used, and so load more classes.
        if (!jvm.isInitialized(owner)) {
            return uninitialized(field);
        }
        MethodHandle getter;
        try {
            getter =
                    field.isStatic
                            ? caller.findStaticGetter(owner, field.name, type)
                            : caller.findGetter(owner, field.name, type);
        } catch (ReflectiveOperationException | LinkageError e) {
            return problem(field, "is missing or not accessible", false);
        }
        MethodHandleInfo found = caller.revealDirect(getter);
        if (Modifier.isVolatile(found.getModifiers())) {
            return problem(field, "is volatile; read it into a local before the loop", false);
        }
        if (field.isStatic && !jvm.isInitialized(found.getDeclaringClass())) {
            return uninitialized(field);
        }
        getters.put(source, getter);
        return Optional.empty();
    }

    private @Nullable Class<?> typeOf(String descriptor, Class<?> owner) {
        int dimensions = descriptor.lastIndexOf('[') + 1;
        Class<?> type;
        if (descriptor.endsWith(";")) {
            String name =
                    descriptor.substring(dimensions + 1, descriptor.length() - 1).replace('/', '.');
            type = loaded(name, owner);
            type = type == null ? loaded(name, caller.lookupClass()) : type;
        } else {
            type =
                    MethodType.fromMethodDescriptorString(
                                    "()" + descriptor.substring(dimensions), null)
                            .returnType();
        }
        for (int i = 0; type != null && i < dimensions; i++) {
            type = type.arrayType();
        }
        return type;
    }

    /** What a name means in a class, if that is known. Only the JDK can define {@code java.*}. */
    private @Nullable Class<?> loaded(String name, Class<?> context) {
        ClassLoader loader = context.getClassLoader();
        if (loader != null && !name.startsWith("java.")) {
            return jvm.findLoaded(loader, name);
        }
        try {
            return Class.forName(name, false, ClassLoader.getPlatformClassLoader());
        } catch (ClassNotFoundException e) {
            return null;
        }
    }

    private Optional<Unresolved> uninitialized(Field field) {
        return problem(field, "belongs to a class that is not initialized yet", true);
    }

    private Optional<Unresolved> problem(Field field, String predicate, boolean temporary) {
        String message = "the field `%s` of %s %s".formatted(field.name, field.owner, predicate);
        return Optional.of(
                new Unresolved(new Refusal(Refusal.Kind.FIELD, line, message), temporary));
    }
}
