package dev.lanewise.driver.agent;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the agent needs to know of classes and do to them, and the JDK has no public way for. */
final class JvmInternals {
    private final MethodHandle defineClass;
    private final MethodHandle setClassData;
    private final Lookup privileged;
    private @Nullable Deep deep;

    /**
     * What only compilations need. Each kind of handle takes a new JVM a millisecond or two, which
     * a program without hot loops is spared.
     *
     * @param trusted the JDK's own lookup: a callee may lie in any module, and read private fields
     */
    private record Deep(
            Lookup trusted,
            MethodHandle getUnsafe,
            MethodHandle shouldBeInitialized,
            MethodHandle findLoadedClass) {}

    /** To the lookup's module, {@code java.lang} is open and {@code jdk.internal.misc} exported. */
    JvmInternals(Lookup privileged) throws ReflectiveOperationException {
        Lookup loader = MethodHandles.privateLookupIn(ClassLoader.class, privileged);
        defineClass =
                loader.findStatic(
                        ClassLoader.class,
                        "defineClass1",
                        methodType(
                                Class.class,
                                ClassLoader.class,
                                String.class,
                                byte[].class,
                                int.class,
                                int.class,
                                ProtectionDomain.class,
                                String.class));
        setClassData =
                MethodHandles.privateLookupIn(Class.class, privileged)
                        .findSetter(Class.class, "classData", Object.class);
        this.privileged = privileged;
    }

    private synchronized Deep deep() {
        if (deep == null) {
            try {
                Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
                MethodHandle get = privileged.findStatic(unsafe, "getUnsafe", methodType(unsafe));
                Lookup trusted = trustedLookup(unsafe, get);
                deep =
                        new Deep(
                                trusted,
                                get,
                                trusted.findVirtual(
                                        unsafe,
                                        "shouldBeInitialized",
                                        methodType(boolean.class, Class.class)),
                                trusted.findVirtual(
                                        ClassLoader.class,
                                        "findLoadedClass",
                                        methodType(Class.class, String.class)));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("this JVM is not supported", e);
            }
        }
        return deep;
    }

    private Lookup trustedLookup(Class<?> unsafe, MethodHandle getUnsafe)
            throws ReflectiveOperationException {
        Field field = Lookup.class.getDeclaredField("IMPL_LOOKUP");
        MethodHandle offset =
                privileged.findVirtual(
                        unsafe, "staticFieldOffset", methodType(long.class, Field.class));
        MethodHandle get =
                privileged.findVirtual(
                        unsafe, "getReference", methodType(Object.class, Object.class, long.class));
        try {
            Object instance = getUnsafe.invoke();
            return (Lookup) get.invoke(instance, Lookup.class, offset.invoke(instance, field));
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** A lookup with just the access that the code of a class has. */
    Lookup lookupIn(Class<?> type) {
        return deep().trusted.in(type);
    }

    /** The number of agents, native ones included, with which the JVM was started. */
    int countAgents() {
        try {
            MethodHandle arguments =
                    privileged.findStatic(
                            Class.forName("jdk.internal.misc.VM"),
                            "getRuntimeArguments",
                            methodType(String[].class));
            int agents = 0;
            for (String argument : (String[]) arguments.invokeExact()) {
                if (argument.startsWith("-javaagent")
                        || argument.startsWith("-agent")
                        || argument.startsWith("-Xrun")) {
                    agents++;
                }
            }
            return agents;
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /**
     * Defines and initializes a class in any loader, where null is the JDK's own.
     *
     * @param data what {@link MethodHandles#classDataAt} gives the class
     */
    void define(@Nullable ClassLoader loader, byte[] bytes, List<?> data) {
        try {
            Class<?> defined =
                    (Class<?>)
                            defineClass.invokeExact(
                                    loader,
                                    (String) null,
                                    bytes,
                                    0,
                                    bytes.length,
                                    (ProtectionDomain) null,
                                    (String) null);
            setClassData.invokeExact(defined, (Object) data);
            Class.forName(defined.getName(), true, loader);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** The class that a loader has already given for a name. None of the loader's code runs. */
    @Nullable Class<?> findLoaded(ClassLoader loader, String name) {
        try {
            return (Class<?>) deep().findLoadedClass.invokeExact(loader, name);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Whether a class's initializer has run to its end. */
    boolean isInitialized(Class<?> type) {
        try {
            return !(boolean) deep().shouldBeInitialized.invoke(deep().getUnsafe.invoke(), type);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** The distance from an array to its first element. */
    long arrayBaseOffset(Class<?> array) throws ReflectiveOperationException {
        MethodHandle offset =
                deep().trusted
                        .findVirtual(
                                deep().getUnsafe.type().returnType(),
                                "arrayBaseOffset",
                                methodType(long.class, Class.class));
        try {
            return (long) offset.invoke(deep().getUnsafe.invoke(), array);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** Calls a method of the JDK's own {@code Unsafe}, with types as for {@link #getter}. */
    MethodHandle unsafeMethod(String name, int parameterCount) throws ReflectiveOperationException {
        MethodHandle method = method(deep().getUnsafe.type().returnType(), name, parameterCount);
        return MethodHandles.foldArguments(method, erased(deep().getUnsafe));
    }

    /** Reads a field of a JDK class. Every reference in the handle's type is an {@code Object}. */
    MethodHandle getter(Class<?> owner, String name) throws ReflectiveOperationException {
        return erased(deep().trusted.unreflectGetter(owner.getDeclaredField(name)));
    }

    /** Calls a method of a JDK class that has no parameter, with types as for {@link #getter}. */
    MethodHandle method(Class<?> owner, String name) throws ReflectiveOperationException {
        return method(owner, name, 0);
    }

    MethodHandle method(Class<?> owner, String name, int parameterCount)
            throws ReflectiveOperationException {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == parameterCount) {
                return erased(deep().trusted.unreflect(method).asFixedArity());
            }
        }
        throw new NoSuchMethodException(owner.getName() + "." + name);
    }

    private static MethodHandle erased(MethodHandle handle) {
        return handle.asType(handle.type().erase());
    }

    static RuntimeException unchecked(Throwable e) {
        if (e instanceof Error error) {
            throw error;
        }
        return e instanceof RuntimeException runtime ? runtime : new IllegalStateException(e);
    }
}
