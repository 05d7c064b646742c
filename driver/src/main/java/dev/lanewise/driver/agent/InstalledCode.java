package dev.lanewise.driver.agent;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Knows which bytecode the JVM runs for a class, so that no other is ever inlined.
 *
 * <p>Each class file is seen as it loads, after other agents have changed it. If its copy has been
 * dropped, the class's resource stands in for it, provided that it has the same checksum.
 */
final class InstalledCode {
    /** What relies on the code of some classes. */
    interface Dependent {
        /** One of them is about to be redefined. The name has dots. */
        void invalidate(String className);
    }

    /** One class file. */
    static final class Seen {
        private final SoftReference<byte[]> copy;
        private final long checksum;

        /** Whether the class's resource is all but sure to have the same bytes. */
        private final boolean isOnDisk;

        @SuppressWarnings("UnusedVariable") // It keeps the soft reference from being cleared.
        private byte @Nullable [] retained;

        /** That of the file which Lanewise handed on to the JVM. */
        private volatile int constantCount;

        private Seen(byte[] bytes, boolean isOnDisk) {
            constantCount = LateAgents.constantCountOf(bytes);
            copy = new SoftReference<>(bytes);
            checksum = checksum(bytes);
            this.isOnDisk = isOnDisk;
        }

        boolean isSameAs(Seen other) {
            return checksum == other.checksum;
        }

        /**
         * Notes that the class is being defined with calls. The copy stays if it is the only one.
         */
        void rewrittenAs(byte[] rewritten) {
            constantCount = LateAgents.constantCountOf(rewritten);
            retained = isOnDisk ? null : copy.get();
        }

        /** The bytes, if they can still be had and are those of the given class. */
        Optional<byte[]> read(Class<?> type, LateAgents lateAgents) {
            if (lateAgents.mayHaveChanged(type, constantCount)) {
                return Optional.empty();
            }
            Module module = type.getModule();
            String name = type.getName().replace('.', '/');
            return Optional.ofNullable(copy.get())
                    .or(() -> resource(module, name).filter(bytes -> checksum(bytes) == checksum));
        }
    }

    /** Of the files on disk, the latest so many keep their copies. */
    private static final int RECENT = 512;

    /** It stands for a name that a loader has tried to define twice. */
    private static final Seen AMBIGUOUS = new Seen(new byte[0], false);

    private final ClassFilter classes;
    private final boolean isOnlyAgent;

    private final @Nullable Seen[] recent = new Seen[RECENT];
    private int oldest;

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
        loading(
                InstalledCode.class.getModule(),
                "",
                InstalledCode.class.getProtectionDomain(),
                new byte[0]);
    }

    /** Notes a class that is about to be defined. The name has slashes. */
    Seen loading(Module module, String name, @Nullable ProtectionDomain domain, byte[] classFile) {
        Seen file = new Seen(classFile, isOnDisk(module, domain));
        synchronized (this) {
            Map<String, Seen> files = seen.get(module);
            if (files == null) {
                files = new HashMap<>();
                seen.put(module, files);
            }
            Seen earlier = files.put(name, file);
            if (earlier != null && !earlier.isSameAs(file)) {
                files.put(name, AMBIGUOUS);
            }
            if (file.isOnDisk) {
                if (recent[oldest] instanceof Seen dropped) {
                    dropped.copy.clear();
                }
                recent[oldest] = file;
                oldest = (oldest + 1) % RECENT;
            }
        }
        return file;
    }

    /** Only the JDK's own loaders are known to define what their resources hold. */
    private boolean isOnDisk(Module module, @Nullable ProtectionDomain domain) {
        ClassLoader loader = module.getClassLoader();
        CodeSource source = domain == null ? null : domain.getCodeSource();
        boolean hasFile = source != null && source.getLocation() != null;
        return isOnlyAgent
                && (loader == null || (hasFile && loader.getClass().getClassLoader() == null));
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
    Optional<byte[]> of(Class<?> type, Dependent dependent, LateAgents lateAgents) {
        String name = type.getName().replace('.', '/');
        Seen file;
        synchronized (this) {
            if (redefined.containsKey(type)) {
                return Optional.empty();
            }
            dependents.computeIfAbsent(type, _ -> new WeakHashMap<>()).put(dependent, true);
            file = seen.getOrDefault(type.getModule(), Map.of()).get(name);
        }
        if (type.isHidden() || file == AMBIGUOUS || !classes.mayInline(type.getName())) {
            return Optional.empty();
        }
        if (file == null) {
            boolean isShipped = type.getClassLoader() == null && type.getModule().isNamed();
            return isOnlyAgent && isShipped ? resource(type.getModule(), name) : Optional.empty();
        }
        return file.read(type, lateAgents);
    }

    private static Optional<byte[]> resource(Module module, String name) {
        try (InputStream stream = module.getResourceAsStream(name + ".class")) {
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
