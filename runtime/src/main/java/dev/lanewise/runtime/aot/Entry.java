package dev.lanewise.runtime.aot;

import java.io.DataInputStream;
import java.lang.invoke.MethodHandles;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a rewritten jar's holders call when a loop is hot. It is the only class of the runtime that
 * the jar has as a class file, and it gets the version of the jar's oldest rewritten class. So it
 * uses no class literal, lambda or nested class, and new methods only once it knows the JDK.
 *
 * <p>The caller may have next to no stack left. This class therefore has no initializer, and all
 * else happens on a thread of its own.
 */
public final class Entry implements Runnable {
    private static @Nullable ObjIntConsumer<Class<?>> linker;
    private static volatile boolean isBroken;

    private final Class<?> holder;
    private final int site;

    private Entry(Class<?> holder, int site) {
        this.holder = holder;
        this.site = site;
    }

    /**
     * Starts to link a site, which then becomes {@link Protocol#LIVE} or {@link Protocol#OFF}.
     *
     * @return false if this JVM can run no kernel
     */
    public static boolean request(Class<?> holder, int site) {
        String mode = System.getProperty(Protocol.LINK);
        if (isBroken || Protocol.NEVER.equals(mode) || !isSupported()) {
            return false;
        }
        Entry request = new Entry(holder, site);
        Thread thread = new Thread(null, request, "Lanewise linker", 0, false);
        thread.setDaemon(true);
        thread.start();
        // The linker meets sites itself if a class loader runs rewritten code.
        if (Protocol.EAGER.equals(mode) && !Thread.holdsLock(request.getClass())) {
            await(thread);
        }
        return true;
    }

    private static boolean isSupported() {
        String machine = System.getProperty("java.vm.name", "");
        String version = System.getProperty("java.class.version");
        String processor = System.getProperty("os.arch");
        return (machine.startsWith("OpenJDK") || machine.startsWith("Java HotSpot"))
                && Protocol.SYSTEM.equals(System.getProperty("os.name"))
                && ("amd64".equals(processor) || "aarch64".equals(processor))
                && Integer.parseInt(version.substring(0, version.indexOf('.')))
                        >= Protocol.CLASS_VERSION;
    }

    private static void await(Thread thread) {
        boolean isInterrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                isInterrupted = true;
            }
        }
        if (isInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void run() {
        try {
            link(this);
        } catch (Throwable e) {
            // A repackaging tool may have dropped the runtime. The loops are still there.
            isBroken = true;
            if (System.getProperty(Protocol.REPORT) != null) {
                System.err.println("lanewise: cannot load the runtime of " + holder + ": " + e);
            }
        }
    }

    private static synchronized void link(Entry request) throws Exception {
        if (linker == null) {
            linker = request.defineRuntime();
        }
        linker.accept(request.holder, request.site);
    }

    /** Defines the other classes in this one's package and module. The linker comes last. */
    @SuppressWarnings("unchecked")
    private ObjIntConsumer<Class<?>> defineRuntime() throws Exception {
        Class<?> last = getClass();
        try (DataInputStream in = new DataInputStream(last.getResourceAsStream(Protocol.RUNTIME))) {
            for (int count = in.readInt(); count > 0; count--) {
                last = MethodHandles.lookup().defineClass(in.readNBytes(in.readInt()));
            }
        }
        return (ObjIntConsumer<Class<?>>) last.getConstructor().newInstance();
    }
}
