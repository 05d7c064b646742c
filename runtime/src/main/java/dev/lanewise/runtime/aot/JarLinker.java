package dev.lanewise.runtime.aot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.lanewise.runtime.UnsupportedHostException;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the hot loops of one rewritten jar to their kernels, one at a time. Whatever goes wrong,
 * the loop runs as it was written, and only the report says so.
 *
 * <p>Linking a lambda would delay the first kernel, so there is none on the way to it.
 */
public final class JarLinker implements ObjIntConsumer<Class<?>> {
    private final Host host = Host.startProbing();
    private final @Nullable String report = System.getProperty(Protocol.REPORT);
    private final Map<String, JarSite> sites = new LinkedHashMap<>();

    public JarLinker() {
        String mode = System.getProperty(Protocol.LINK, Protocol.EAGER);
        if (!mode.equals(Protocol.EAGER) && !mode.equals("background")) {
            warn(Protocol.LINK + " must be background, eager or off, and not '" + mode + "'");
        }
        if (report != null) {
            Runtime.getRuntime().addShutdownHook(new Thread(new ReportWriter(report)));
        }
    }

    @Override
    public synchronized void accept(Class<?> holder, int number) {
        String name = Protocol.stubOf(holder.getName(), number);
        JarSite site = sites.get(name);
        if (site != null) {
            site.publish();
            return;
        }
        try {
            site = new JarSite(holder, number, report != null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name + " is no site", e);
        }
        sites.put(name, site);
        try {
            link(site, storedSite(holder, number), holder.getClassLoader());
        } catch (Declined | UnsupportedHostException e) {
            site.turnOff(String.valueOf(e.getMessage()));
        } catch (Throwable e) {
            site.turnOff(e.toString());
        }
    }

    private void link(JarSite site, StoredSite stored, ClassLoader loader)
            throws Declined, IOException, ReflectiveOperationException {
        site.locate(stored);
        Class<?> owner = stored.classes().getFirst().load(loader);
        for (StoredClass other : stored.classes().subList(1, stored.classes().size())) {
            other.load(loader);
        }
        if (mayBeInstrumented()) {
            if (owner.getDeclaredMethods().length != stored.classes().getFirst().methods()) {
                throw new Declined("a Java agent has changed " + owner.getName());
            }
            if (stored.inlines()) {
                throw new Declined("a Java agent may have changed the methods that the loop calls");
            }
        }
        List<Object> references = new ArrayList<>();
        for (StoredReference reference : stored.references()) {
            references.add(reference.resolve(loader));
        }
        site.goLive(stored, stored.kernelFor(host.bestTarget()), references);
    }

    /** The JVM loads these libraries for a debugger, and for any Java agent, even a late one. */
    private static boolean mayBeInstrumented() throws IOException {
        if (Boolean.getBoolean("lanewise.trustAgents")) {
            return false;
        }
        try (InputStream maps = new FileInputStream("/proc/self/maps")) {
            String files = new String(maps.readAllBytes(), ISO_8859_1);
            return files.contains("/libinstrument.so") || files.contains("/libjdwp.so");
        }
    }

    private static StoredSite storedSite(Class<?> holder, int number) throws Declined, IOException {
        try (DataInputStream in = Stored.open(Protocol.sitesOf(holder.getName()))) {
            for (int count = in.readInt(); count > 0; count--) {
                StoredSite site = StoredSite.read(in);
                if (site.number() == number) {
                    return site;
                }
            }
        } catch (FileNotFoundException e) {
            throw new Declined("its class has been renamed, or its kernels have been removed");
        }
        throw new IOException("the jar has no data for site " + number);
    }

    private static void warn(String message) {
        System.err.println("lanewise: " + message);
    }

    /** Appends, since every rewritten jar of a program reports to the same file. */
    private final class ReportWriter implements Runnable {
        private final String file;

        ReportWriter(String file) {
            this.file = file;
        }

        @Override
        public void run() {
            StringBuilder lines = new StringBuilder();
            synchronized (JarLinker.this) {
                for (JarSite site : sites.values()) {
                    lines.append(site.reportLine()).append('\n');
                }
            }
            try {
                Files.writeString(Path.of(file), lines, CREATE, APPEND);
            } catch (IOException | InvalidPathException e) {
                warn("cannot write the report: " + e);
            }
        }
    }
}
