package dev.lanewise.driver.loops;

import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.testing.JavaSource;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A compiled source file whose methods carry {@link Directives}.
 *
 * @param plain has the classes as they were written
 * @param cases by the name of the method
 */
record LoopFile(Map<String, byte[]> classes, ClassLoader plain, Map<String, Case> cases) {
    private static final Pattern CLASS = Pattern.compile("class (\\w+)");
    private static final Pattern METHOD = Pattern.compile("(\\w+)\\(");

    /** A method under test. */
    record Case(String className, String name, Directives directives) {
        Method in(ClassLoader loader) throws ClassNotFoundException {
            Method method =
                    Arrays.stream(Class.forName(className, true, loader).getDeclaredMethods())
                            .filter(each -> each.getName().equals(name))
                            .findFirst()
                            .orElseThrow();
            method.setAccessible(true);
            return method;
        }

        @Override
        public String toString() {
            return className + "." + name;
        }
    }

    static LoopFile compile(String source) {
        Map<String, Case> cases = new LinkedHashMap<>();
        String className = "";
        Directives pending = new Directives();
        boolean awaitsMethod = false;
        for (String line : source.lines().toList()) {
            Matcher type = CLASS.matcher(line);
            Matcher method = METHOD.matcher(line);
            if (type.lookingAt()) {
                className = type.group(1);
            } else if (line.strip().startsWith("//")) {
                awaitsMethod |= pending.read(line);
            } else if (awaitsMethod && method.find()) {
                String name = method.group(1);
                if (cases.put(name, new Case(className, name, pending)) != null) {
                    throw new IllegalArgumentException("two methods are named " + name);
                }
                pending = new Directives();
                awaitsMethod = false;
            }
        }
        Map<String, byte[]> classes = JavaSource.compile(source, "-g", "-parameters");
        ClassLoader plain = JavaSource.load(classes, className).getClassLoader();
        return new LoopFile(classes, plain, Collections.unmodifiableMap(cases));
    }

    /** The loops of a method that the agent reports on, in order. */
    List<BytecodeLoop> loopsOf(Case subject) {
        try {
            return new ClassFile(Objects.requireNonNull(classes.get(subject.className())))
                    .readMethods().stream()
                            .filter(method -> method.name().equals(subject.name()))
                            .flatMap(method -> method.findLoops().stream())
                            .filter(BytecodeLoop::isCandidate)
                            .toList();
        } catch (ClassFile.MalformedException e) {
            throw new IllegalStateException(e);
        }
    }

    Case named(String method) {
        return Objects.requireNonNull(cases.get(method), () -> method + " has no directive");
    }
}
