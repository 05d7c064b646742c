package dev.lanewise.driver.agent;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.zip.CRC32;

/**
 * Knows which bytecode the JVM runs for a class, so that no other is ever inlined.
 *
 * <p>Each class file is seen as it loads, after other agents have changed it. The collector may
 * drop the copy, and then the class's resource stands in for it if it has the same checksum.
 */
final class InstalledCode {
    /** What relies on the code of some classes. */
    interface Dependent {
        /** One of them is about to be redefined. The name has dots. */
        void invalidate(String className);
    }

    private record Seen(SoftReference<byte[]> bytes, long checksum) {}

    /** No file has this checksum. It marks a name that a loader has tried to define twice. */
    private static final long AMBIGUOUS = -1;

    private final ClassFilter classes;
    private final boolean isOnlyAgent;

    // Modules and classes hash by identity, which loaders need not.
    private final Map<Module, Map<String, Seen>> seen = new WeakHashMap<>();
    private final Map<Class<?>, Map<Dependent, Boolean>> dependents = new WeakHashMap<>();
    private final Map<Class<?>, Boolean> redefined = new WeakHashMap<>();

    /**
     * Makes a record that is empty so far.
     *
     * @param isOnlyAgent whether the JDK's classes that are already loaded must be as it ships them
     */
    InstalledCode(ClassFilter classes, boolean isOnlyAgent) {
        this.classes = classes;
        this.isOnlyAgent = isOnlyAgent;
        // Loads the classes that this needs, which could not be loaded in the course of loading.
        loading(InstalledCode.class.getModule(), "", new byte[0]);
    }

    /** Notes a class that is about to be defined. The name has slashes. */
    void loading(Module module, String name, byte[] classFile) {
        Seen file = new Seen(new SoftReference<>(classFile), checksum(classFile));
        synchronized (this) {
            Map<String, Seen> files = seen.get(module);
            if (files == null) {
                files = new HashMap<>();
                seen.put(module, files);
            }
            Seen earlier = files.put(name, file);
            if (earlier != null && earlier.checksum != file.checksum) {
                files.put(name, new Seen(new SoftReference<>(null), AMBIGUOUS));
            }
        }
    }

    /** Whoever redefines a class may change it again after the agent has seen it. */
    void redefining(Class<?> type) {
        List<Dependent> affected = new ArrayList<>();
        synchronized (this) {
            redefined.put(type, true);
            Map<Dependent, Boolean> known = dependents.remove(type);
            if (known != null) {
                affected.addAll(known.keySet());
            }
        }
        for (Dependent dependent : affected) {
            dependent.invalidate(type.getName());
        }
    }

    /** The class file that the JVM runs, if known. The dependent hears when that changes. */
    Optional<byte[]> of(Class<?> type, Dependent dependent) {
        String name = type.getName().replace('.', '/');
        Seen file;
        synchronized (this) {
            if (redefined.containsKey(type)) {
                return Optional.empty();
            }
            dependents.computeIfAbsent(type, _ -> new WeakHashMap<>()).put(dependent, true);
            file = seen.getOrDefault(type.getModule(), Map.of()).get(name);
        }
        if (type.isHidden() || !classes.mayInline(type.getName())) {
            return Optional.empty();
        }
        if (file == null) {
            boolean isShipped = type.getClassLoader() == null && type.getModule().isNamed();
            return isOnlyAgent && isShipped ? resource(type, name) : Optional.empty();
        }
        return Optional.ofNullable(file.bytes.get())
                .or(() -> resource(type, name).filter(bytes -> checksum(bytes) == file.checksum));
    }

    private static Optional<byte[]> resource(Class<?> type, String name) {
        try (InputStream stream = type.getModule().getResourceAsStream(name + ".class")) {
            return stream == null ? Optional.empty() : Optional.of(stream.readAllBytes());
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    private static long checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, bytes.length);
        return crc.getValue();
    }
}
