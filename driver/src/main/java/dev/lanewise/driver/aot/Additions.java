package dev.lanewise.driver.aot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lanewise.api.Target;
import dev.lanewise.driver.site.LoopId;
import dev.lanewise.runtime.aot.Protocol;
import dev.lanewise.runtime.aot.Stored;
import dev.lanewise.runtime.aot.StoredClass;
import dev.lanewise.runtime.aot.StoredSite;
import dev.lanewise.runtime.aot.StoredTarget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ModuleVisitor;
import org.objectweb.asm.Opcodes;

/** The entries that a jar gains, and those that replace its own. */
final class Additions {
    private final Names names;
    private final SortedMap<String, byte[]> entries = new TreeMap<>();
    private final Map<JarClass, StoredClass> described = new HashMap<>();
    private int oldestVersion = Integer.MAX_VALUE;

    /** Takes all the classes that were examined, of which at least one has a site. */
    Additions(
            List<RewrittenClass> classes,
            List<Target> targets,
            RuntimeClasses runtime,
            Names names) {
        this.names = names;
        Set<JarClass> awaited =
                classes.stream()
                        .flatMap(type -> type.sites().stream())
                        .flatMap(site -> site.compiled().awaited().stream())
                        .collect(toSet());
        classes.forEach(type -> addClass(type, awaited.contains(type.original())));
        classes.stream().filter(type -> !type.sites().isEmpty()).forEach(this::addSites);
        addRuntime(runtime, targets);
        String packages =
                classes.stream()
                        .map(type -> JarClass.packageOf(type.original().name()) + "\n")
                        .distinct()
                        .collect(joining());
        entries.put(names.packageList(), packages.getBytes(UTF_8));
    }

    SortedMap<String, byte[]> entries() {
        return entries;
    }

    private void addClass(RewrittenClass type, boolean isAwaited) {
        JarClass original = type.original();
        if (type.sites().isEmpty() && !isAwaited) {
            return;
        }
        String holder = names.holderOf(original.name());
        byte[] bytes = isAwaited ? Initializers.flag(type.bytes(), holder) : type.bytes();
        entries.put(original.name() + ".class", bytes);
        HolderWriter.write(type, isAwaited, names)
                .forEach((name, file) -> entries.put(name + ".class", file));
        oldestVersion = Math.min(oldestVersion, original.majorVersion());
    }

    private void addSites(RewrittenClass type) {
        List<StoredSite> stored = new ArrayList<>();
        for (RewrittenClass.Site site : type.sites()) {
            CompiledSite compiled = site.compiled();
            LoopId id = site.call().id();
            stored.add(
                    new StoredSite(
                            site.number(),
                            id.className() + "." + id.method() + ":" + id.line(),
                            compiled.descriptor(),
                            compiled.kernels(),
                            compiled.inlines(),
                            compiled.consulted().stream().map(this::describe).toList(),
                            compiled.references()));
        }
        String holder = names.holderOf(type.original().className());
        entries.put(names.inRuntime(Protocol.sitesOf(holder)), Stored.resourceOf(stored));
    }

    /** Every class has its last form by now. */
    private StoredClass describe(JarClass type) {
        return described.computeIfAbsent(
                type,
                _ -> {
                    byte[] bytes = entries.getOrDefault(type.name() + ".class", type.bytes);
                    return new StoredClass(
                            type.name(), StoredClass.checksumOf(bytes), type.declaredMethods());
                });
    }

    private void addRuntime(RuntimeClasses runtime, List<Target> targets) {
        entries.put(
                RuntimeClasses.entryName(names) + ".class",
                runtime.entryClass(names, HolderWriter.versionFor(oldestVersion)));
        entries.put(names.inRuntime(Protocol.RUNTIME), runtime.resource(names));
        entries.put(
                names.inRuntime(Protocol.TARGETS),
                Stored.resourceOf(targets.stream().map(Additions::store).toList()));
    }

    private static StoredTarget store(Target target) {
        return new StoredTarget(target.name(), target.architecture(), target.requiredFeatures());
    }

    /**
     * Adds the runtime's package to a module descriptor's list. One with no list stays as it is:
     * the JVM then takes the packages from the jar's entries.
     */
    void addPackageTo(String entry, JarClass descriptor) {
        if (descriptor.outline.module == null || descriptor.outline.module.packages == null) {
            return;
        }
        ClassReader reader = new ClassReader(descriptor.bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public ModuleVisitor visitModule(String name, int access, String version) {
                        ModuleVisitor module = super.visitModule(name, access, version);
                        module.visitPackage(names.runtimePackage());
                        return module;
                    }
                },
                0);
        entries.put(entry, writer.toByteArray());
    }
}
