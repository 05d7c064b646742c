package workload;

import dev.lanewise.api.Lanewise;
import dev.lanewise.runtime.NativeCode;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a workload's loops are run. One JVM uses one way, so that its handles can be constants. */
public enum Way {
    C2,
    AGENT,
    /** Jars that {@code lanewise optimize} has rewritten. */
    JAR,
    /** The library's handle for the whole method. */
    HANDLE,
    /** A twin in C, called on the same arrays. */
    CLANG,
    /** A twin in {@link VectorKernels}. */
    VECTOR;

    /** The system property that names the way of this JVM. */
    public static final String PROPERTY = "workload.way";

    /** The system property that names the shared library of the twins in C. */
    public static final String TWINS = "workload.twins";

    public static Way current() {
        return named(System.getProperty(PROPERTY, C2.toString()));
    }

    public static Way named(String name) {
        return Stream.of(values())
                .filter(way -> way.toString().equals(name))
                .findFirst()
                .orElseThrow(
                        () ->
                                new IllegalArgumentException(
                                        "no way is named `"
                                                + name
                                                + "`; choose from "
                                                + List.of(values())));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A pattern that matches the workloads which cannot be run in this way, in this way's JVM. */
    public Optional<String> unsupported() {
        return switch (this) {
            case C2, AGENT, JAR -> Optional.empty();
            case HANDLE, CLANG -> Optional.of(allBut(".*"));
            // A benchmark's name is its kind and then its kernel's name.
            case VECTOR ->
                    Optional.of(
                            allBut(
                                    vectorTwins()
                                            .map(Method::getName)
                                            .collect(Collectors.joining("|", "[a-z]+(?i:", ")"))));
        };
    }

    /**
     * A pattern that matches every benchmark but those {@link Kernels} whose names match another.
     */
    public static String allBut(String kernels) {
        return "^(?!workload\\.Kernels\\." + kernels + "$)";
    }

    private static Stream<Method> vectorTwins() {
        return Stream.of(VectorKernels.class.getMethods())
                .filter(it -> it.getDeclaringClass() != Object.class);
    }

    /** A handle of the method's type that computes what the method does. */
    MethodHandle kernel(Class<?> owner, String name) {
        Method method = find(Stream.of(owner.getMethods()), name).orElseThrow();
        return switch (this) {
            case C2, AGENT, JAR -> direct(method);
            case HANDLE -> Lanewise.host().link(method).orElseThrow().handle();
            case CLANG -> twinInC(name, direct(method).type());
            // The benchmark of a kernel that has no twin is not run.
            case VECTOR -> direct(find(vectorTwins(), name).orElse(method));
        };
    }

    private static Optional<Method> find(Stream<Method> methods, String name) {
        return methods.filter(it -> it.getName().equals(name)).findFirst();
    }

    private static MethodHandle direct(Method method) {
        try {
            return MethodHandles.publicLookup().unreflect(method);
        } catch (IllegalAccessException e) {
            throw new LinkageError(method + " is not public", e);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle twinInC(String name, MethodType type) {
        SymbolLookup twins =
                SymbolLookup.libraryLookup(Path.of(System.getProperty(TWINS)), Arena.global());
        MethodHandle call =
                Linker.nativeLinker()
                        .downcallHandle(
                                twins.findOrThrow(name),
                                NativeCode.descriptorOf(type),
                                Linker.Option.critical(true));
        for (int i = 0; i < type.parameterCount(); i++) {
            Class<?> parameter = type.parameterType(i);
            if (parameter.isArray()) {
                Stream<Method> wrappers =
                        Stream.of(MemorySegment.class.getMethods())
                                .filter(
                                        it ->
                                                List.of(it.getParameterTypes())
                                                        .equals(List.of(parameter)));
                call =
                        MethodHandles.filterArguments(
                                call, i, direct(find(wrappers, "ofArray").orElseThrow()));
            }
        }
        return call;
    }
}
