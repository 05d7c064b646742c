package dev.lanewise.driver.aot;

import dev.lanewise.driver.input.Archive;
import dev.lanewise.driver.input.Failure;
import dev.lanewise.driver.input.InOrder;
import dev.lanewise.driver.input.InputKind;
import dev.lanewise.driver.input.Program;
import dev.lanewise.driver.input.Progress;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.runtime.aot.StoredKernel;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.stream.Stream;

/**
 * Rewrites a jar so that its loops call kernels that it carries itself. First {@link #compile},
 * then look at what came of the loops, then {@link Compilation#write}.
 */
public final class JarOptimizer implements AutoCloseable {
    private static final byte[] ZIP_START = {'P', 'K'};

    private final Path path;
    private final Settings settings;
    private final Archive archive;
    private final RuntimeClasses runtime = new RuntimeClasses();

    /**
     * Opens a jar.
     *
     * @throws Failure here or later, if it is damaged, signed or no plain jar
     */
    public JarOptimizer(Path path, Settings settings) {
        if (InputKind.of(path) != InputKind.JAR) {
            throw Failure.of(path, "not a jar");
        }
        this.path = path;
        this.settings = settings;
        archive = new Archive(path);
    }

    /** Compiles the classes in parallel. The class path serves only to describe fields. */
    public Compilation compile(List<Path> classPath, Progress progress) {
        requireNoPrefix();
        InputJar jar = new InputJar(path, archive, settings.classes());
        Names names = Names.of(jar.newClasses(), settings, runtime);
        List<RewrittenClass> classes = new ArrayList<>();
        try (Program dependencies = Program.read(List.of(), classPath)) {
            SiteCompiler compiler = new SiteCompiler(jar, dependencies.linkage(), settings, names);
            InOrder.forEach(
                    jar.newClasses(),
                    type -> new RewrittenClass(type, compiler),
                    classes::add,
                    progress);
        }
        return new Compilation(jar, names, classes);
    }

    /** The zip library reads past a launch script, and so would drop it. */
    private void requireNoPrefix() {
        try (InputStream file = Files.newInputStream(path)) {
            if (!Arrays.equals(file.readNBytes(ZIP_START.length), ZIP_START)) {
                throw Failure.of(
                        path,
                        "something precedes the jar's entries; optimize it before adding that");
            }
        } catch (IOException e) {
            throw Failure.of(path, "read", e);
        }
    }

    @Override
    public void close() {
        archive.close();
    }

    /** What came of a jar's loops. */
    public final class Compilation {
        private final InputJar jar;
        private final Names names;
        private final List<RewrittenClass> classes;

        private Compilation(InputJar jar, Names names, List<RewrittenClass> classes) {
            this.jar = jar;
            this.names = names;
            this.classes = classes;
        }

        /** The loops over primitive memory, by class. One with any kernel counts as vectorized. */
        public List<LoopReport> loops() {
            return classes.stream().flatMap(type -> type.loops().stream()).toList();
        }

        /** What stays scalar in methods that are marked {@code @MustVectorize}. */
        public List<LoopReport> unmetDemands() {
            return classes.stream().flatMap(type -> type.unmetDemands().stream()).toList();
        }

        /** The number of loops that have a kernel, by the target's name. */
        public Map<String, Integer> kernelCounts() {
            Map<String, Integer> counts = new LinkedHashMap<>();
            settings.targets().forEach(target -> counts.put(target.name(), 0));
            sites().flatMap(site -> site.compiled().kernels().stream())
                    .map(StoredKernel::target)
                    .forEach(target -> counts.merge(target, 1, Integer::sum));
            return counts;
        }

        /** Whether an earlier run has seen some of the classes, which this one has left alone. */
        public boolean foundOptimizedClasses() {
            return jar.hasOptimizedClasses();
        }

        private Stream<RewrittenClass.Site> sites() {
            return classes.stream().flatMap(type -> type.sites().stream());
        }

        /** Writes the new jar, which is the old one if no loop has a kernel. */
        public void write(OutputStream out) throws IOException {
            if (sites().findAny().isEmpty()) {
                Files.copy(path, out);
                return;
            }
            Additions additions = new Additions(classes, settings.targets(), runtime, names);
            for (JarEntry entry : jar.descriptors()) {
                additions.addPackageTo(
                        entry.getName(), new JarClass(archive.read(entry), archive.origin(entry)));
            }
            JarWriter.write(archive, additions.entries(), out);
        }
    }
}
