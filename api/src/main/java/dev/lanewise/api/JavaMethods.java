package dev.lanewise.api;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.ClassPathLinkage;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.Member;
import dev.lanewise.core.bytecode.MethodReader;
import dev.lanewise.core.ir.Fault;
import dev.lanewise.core.ir.Function;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Reads whole static methods over primitives and one-dimensional primitive arrays.
 *
 * <p>An array becomes a pointer followed by its {@code i32} length, and is never null. {@code
 * boolean}, {@code byte}, {@code char} and {@code short} are {@code i32}. The function keeps all of
 * Java's checks, and raises a {@link Fault} where one fails. Static methods that it calls are read
 * into it. No class is initialized, and a method that needs an object or a field is refused.
 *
 * <p>The function is named for its class and method: {@code demo.Audio.mix} is {@code
 * demo_Audio_mix}.
 */
public final class JavaMethods {
    private JavaMethods() {}

    /** Reads a method from the class file that its class's loader has as a resource. */
    public static Outcome<Function> read(Method method) {
        Class<?> owner = method.getDeclaringClass();
        String descriptor =
                MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                        .descriptorString();
        return read(owner.getName(), method.getName() + descriptor, name -> resource(owner, name));
    }

    /**
     * Reads a method of a class that need not be loaded. It may call those of the same class.
     *
     * @param method its name, and if that is overloaded its descriptor too: {@code sum([I)J}
     * @throws IllegalArgumentException if the bytes are no class file, or that names no one method
     */
    public static Outcome<Function> read(byte[] classFile, String method) {
        ClassFile file = parse(classFile);
        return read(
                file.name(),
                method,
                name ->
                        name.equals(file.internalName())
                                ? Optional.of(file)
                                : resource(Object.class, name));
    }

    private static Outcome<Function> read(
            String className,
            String method,
            java.util.function.Function<String, Optional<ClassFile>> finder) {
        Map<String, Optional<ClassFile>> found = new HashMap<>();
        Linkage linkage =
                new ClassPathLinkage(name -> found.computeIfAbsent(name, finder), _ -> List.of());
        String owner = className.replace('.', '/');
        return linkage.find(owner, owner)
                .then(
                        file -> {
                            Member member = select(file, method);
                            return MethodReader.read(
                                    member, MethodReader.symbolOf(member), linkage);
                        });
    }

    private static Member select(ClassFile file, String method) {
        List<Member> matches =
                file.methods().stream()
                        .filter(
                                it ->
                                        method.equals(it.name())
                                                || method.equals(it.name() + it.descriptor()))
                        .toList();
        if (matches.isEmpty()) {
            throw new IllegalArgumentException(file.name() + " has no method `" + method + "`");
        } else if (matches.size() > 1) {
            throw new IllegalArgumentException(
                    "`%s` is overloaded; choose from %s"
                            .formatted(
                                    method,
                                    matches.stream()
                                            .map(it -> it.name() + it.descriptor())
                                            .toList()));
        }
        return matches.getFirst();
    }

    private static Optional<ClassFile> resource(Class<?> user, String name) {
        ClassLoader loader =
                Objects.requireNonNullElse(
                        user.getClassLoader(), ClassLoader.getPlatformClassLoader());
        try (InputStream in = loader.getResourceAsStream(name + ".class")) {
            return in == null ? Optional.empty() : Optional.of(parse(in.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ClassFile parse(byte[] bytes) {
        try {
            return new ClassFile(bytes);
        } catch (ClassFile.MalformedException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
