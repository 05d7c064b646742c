package dev.lanewise.driver.aot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lanewise.core.analysis.Graphs;
import dev.lanewise.driver.agent.ClassFilter;
import dev.lanewise.driver.input.Archive;
import dev.lanewise.driver.input.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The classes of the jar that is being rewritten, and what may be done with each. */
final class InputJar {
    private static final Pattern SIGNATURE = Pattern.compile("(?i)META-INF/[^/]*\\.SF");
    private static final Pattern VERSIONED = Pattern.compile("META-INF/versions/\\d+/(.*)\\.class");
    private static final Pattern MODULE =
            Pattern.compile("(META-INF/versions/\\d+/)?module-info\\.class");

    private final ClassFilter filter;
    private final SortedMap<String, JarClass> classes = new TreeMap<>();
    private final Map<String, List<String>> directSubtypes = new HashMap<>();
    private final List<JarEntry> descriptors = new ArrayList<>();
    private final Set<String> versioned = new HashSet<>();
    private final Set<String> optimizedPackages = new HashSet<>();

    InputJar(Path path, Archive archive, ClassFilter filter) {
        this.filter = filter;
        Set<String> names = new HashSet<>();
        for (JarEntry entry : archive.entries()) {
            if (SIGNATURE.matcher(entry.getName()).matches()) {
                throw Failure.of(
                        path,
                        "the jar is signed (%s), and rewriting would break the signature; optimize it before it is signed"
                                .formatted(entry.getName()));
            }
            if (!names.add(entry.getName())) {
                throw Failure.of(path, "two entries are named " + entry.getName());
            }
        }
        archive.entries().forEach(entry -> read(entry, archive));
        for (JarClass type : classes.values()) {
            for (String parent : type.input.file().directSupertypes()) {
                directSubtypes.computeIfAbsent(parent, _ -> new ArrayList<>()).add(type.name());
            }
        }
    }

    private void read(JarEntry entry, Archive archive) {
        String name = entry.getName();
        Matcher variant = VERSIONED.matcher(name);
        if (MODULE.matcher(name).matches()) {
            descriptors.add(entry);
        } else if (variant.matches()) {
            versioned.add(variant.group(1));
        } else if (Names.isPackageList(name)) {
            optimizedPackages.addAll(new String(archive.read(entry), UTF_8).lines().toList());
        } else if (name.endsWith(".class") && !name.startsWith("META-INF/")) {
            JarClass type = new JarClass(archive.read(entry), archive.origin(entry));
            // Elsewhere, as under BOOT-INF, a class file is a resource to the jar's loader.
            if (name.equals(type.name() + ".class")) {
                classes.put(type.name(), type);
            }
        }
    }

    /** The module descriptors, of which a multi-release jar may have several. */
    List<JarEntry> descriptors() {
        return descriptors;
    }

    /** By name, those that no earlier run has seen. */
    List<JarClass> newClasses() {
        return classes.values().stream().filter(type -> !isOptimized(type.name())).toList();
    }

    boolean hasOptimizedClasses() {
        return !optimizedPackages.isEmpty();
    }

    private boolean isOptimized(String name) {
        return Names.isRuntime(name) || optimizedPackages.contains(JarClass.packageOf(name));
    }

    /** A class on whose code and members a kernel may rest. */
    Optional<JarClass> find(String name) {
        return whyUnknown(name).isPresent()
                ? Optional.empty()
                : Optional.ofNullable(classes.get(name));
    }

    /** What keeps a class from {@link #find}, as a predicate for its name. */
    Optional<String> whyUnknown(String name) {
        if (!classes.containsKey(name)) {
            return Optional.of("is not in the jar, and may change without it");
        }
        if (versioned.contains(name)) {
            return Optional.of("has a variant for another release");
        }
        if (isOptimized(name)) {
            return Optional.of("has been optimized before");
        }
        return filter.mayInline(name.replace('/', '.'))
                ? Optional.empty()
                : Optional.of("is excluded, or is cryptographic code");
    }

    Optional<String> whyUnchangeable(JarClass type) {
        return whyUnknown(type.name())
                .or(
                        () ->
                                filter.accepts(type.className())
                                        ? Optional.empty()
                                        : Optional.of("is not included"));
    }

    /** A type and the classes above it, the nearest first, up to the first that is unknown. */
    List<String> superclasses(String type) {
        return Graphs.reversePostorder(
                type,
                name -> find(name).flatMap(it -> it.input.file().superclass()).stream().toList());
    }

    /** A type and the jar's classes below it, the nearest first. */
    List<String> subtypes(String type) {
        return Graphs.reversePostorder(type, it -> directSubtypes.getOrDefault(it, List.of()));
    }
}
