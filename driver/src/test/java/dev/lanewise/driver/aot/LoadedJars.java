package dev.lanewise.driver.aot;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Rewritten jars in this JVM, where nothing of Lanewise is in reach, with their reports. */
public final class LoadedJars extends URLClassLoader {
    private static final String LINK = "lanewise.link";
    private static final String REPORT = "lanewise.report";

    /** One line of a report. */
    public record Line(String place, long calls, String outcome) {}

    private final List<Class<?>> entryClasses = new CopyOnWriteArrayList<>();

    /** The mode holds for the whole JVM until the loader is closed. */
    public LoadedJars(String linkMode, Path... jars) throws IOException {
        super(new URL[0], ClassLoader.getPlatformClassLoader());
        for (Path jar : jars) {
            addURL(jar.toUri().toURL());
        }
        setDefaultAssertionStatus(false);
        System.setProperty(LINK, linkMode);
        System.setProperty(REPORT, "/dev/null");
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Class<?> type = super.findClass(name);
        if (name.startsWith("dev.lanewise.jar")) {
            entryClasses.add(type);
        }
        return type;
    }

    int runtimesLoaded() {
        return entryClasses.size();
    }

    /** Calls a static method that takes nothing. */
    Object call(String className, String name) throws ReflectiveOperationException {
        Method method = loadClass(className).getDeclaredMethod(name);
        method.setAccessible(true);
        return method.invoke(null);
    }

    /** The lines that the runtimes would write at exit. */
    public List<Line> report() throws ReflectiveOperationException {
        List<Line> lines = new ArrayList<>();
        for (Class<?> entry : entryClasses) {
            // The linker holds this lock while it works.
            synchronized (entry) {
                Object linker = read(entry, "linker", null);
                if (linker != null) {
                    for (Object site :
                            ((Map<?, ?>) read(linker.getClass(), "sites", linker)).values()) {
                        lines.add(lineOf(site));
                    }
                }
            }
        }
        return lines;
    }

    private static Line lineOf(Object site) throws ReflectiveOperationException {
        Method line = site.getClass().getDeclaredMethod("reportLine");
        line.setAccessible(true);
        String[] columns = ((String) line.invoke(site)).split("\t", -1);
        return new Line(
                columns[0], columns[1].equals("null") ? 0 : Long.parseLong(columns[1]), columns[2]);
    }

    private static Object read(Class<?> type, String name, Object holder)
            throws ReflectiveOperationException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(holder);
    }

    /** The line of a method's first loop, or one with no calls. */
    Line lineFor(String method) throws ReflectiveOperationException {
        return report().stream()
                .filter(line -> line.place.contains("." + method + ":"))
                .findFirst()
                .orElse(new Line(method, 0, "not linked"));
    }

    @Override
    public void close() throws IOException {
        System.clearProperty(LINK);
        System.clearProperty(REPORT);
        super.close();
    }
}
