package dev.lanewise.driver.aot;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Linkage;
import dev.lanewise.core.bytecode.LoopReader;
import dev.lanewise.core.bytecode.Source;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.LiveSite;
import dev.lanewise.driver.site.Sources;
import dev.lanewise.runtime.aot.StoredKernel;
import dev.lanewise.transforms.Options;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;

/**
 * Compiles a loop for each target, and writes the sites that call its kernels.
 *
 * @param dependencies knows the JDK and the class path
 */
record SiteCompiler(InputJar jar, Linkage dependencies, Settings settings, Names names) {
    /** If no target has a kernel, the refusal is the first target's. */
    Outcome<CompiledSite> compile(JarClass owner, String method, BytecodeLoop loop) {
        if (method.equals(JarClass.INITIALIZER)) {
            return new Refusal(Kind.COST, 0, "a class's initializer runs only once").outcome();
        }
        JarLinkage linkage = new JarLinkage(jar, dependencies, owner);
        return LoopReader.read(loop, method, linkage)
                .then(new References(linkage)::ifAllCanBeStored)
                .then(read -> compile(read, settings.optionsFor(owner.className()), linkage));
    }

    private Outcome<CompiledSite> compile(JavaLoop loop, Options options, JarLinkage linkage) {
        long start = System.nanoTime();
        SequencedMap<Target, CompiledLoop> compiled = new LinkedHashMap<>();
        SequencedMap<Target, Refusal> refused = new LinkedHashMap<>();
        for (Target target : settings.targets()) {
            switch (new LoopCompiler(target, options).compile(loop)) {
                case Outcome.Done<CompiledLoop>(var done) -> compiled.put(target, done);
                case Outcome.Refused<CompiledLoop>(var refusal) -> refused.put(target, refusal);
            }
        }
        if (compiled.isEmpty()) {
            return refused.firstEntry().getValue().outcome();
        }
        List<StoredKernel> kernels = new ArrayList<>();
        compiled.forEach((target, done) -> kernels.add(store(done, target, linkage)));
        CompiledLoop first = compiled.firstEntry().getValue();
        LiveSite.Written site = writeSite(first, linkage);
        return Outcome.of(
                new CompiledSite(
                        new Verdict.Vectorized(first.kernel(), System.nanoTime() - start),
                        refused.entrySet().stream()
                                .filter(it -> it.getValue().kind() != Kind.COST)
                                .map(it -> onTarget(it.getKey(), it.getValue()))
                                .findFirst(),
                        site.entry().toMethodDescriptorString(),
                        kernels,
                        site.references().stream().map(new References(linkage)::store).toList(),
                        linkage.inlines(),
                        linkage.consulted(),
                        linkage.awaited()));
    }

    private static Refusal onTarget(Target target, Refusal refusal) {
        return new Refusal(
                refusal.kind(), refusal.line(), "on " + target + ", " + refusal.message());
    }

    /** A forced site keeps no account. */
    private long paysFrom(CompiledLoop compiled) {
        return settings.force() ? 0 : compiled.kernel().progress().paysFrom();
    }

    private LiveSite.Written writeSite(CompiledLoop compiled, JarLinkage linkage) {
        return LiveSite.write(
                names.inRuntime("Site"),
                compiled.loop(),
                compiled.kernel(),
                new LiveSite.Parts(true, paysFrom(compiled) > 0, false, conditions(linkage)));
    }

    private StoredKernel store(CompiledLoop compiled, Target target, JarLinkage linkage) {
        return new StoredKernel(
                target.name(),
                Sources.kernelType(compiled.loop()).toMethodDescriptorString(),
                paysFrom(compiled),
                writeSite(compiled, linkage).classFile(),
                compiled.code().bytes());
    }

    /** Reading an assertion flag would initialize its class, so the initializers come first. */
    private List<Source.StaticField> conditions(JarLinkage linkage) {
        Stream<Source.StaticField> initialized =
                linkage.awaited().stream()
                        .map(type -> names.holderOf(type.name()))
                        .map(holder -> new Source.StaticField(holder, Initializers.FLAG, "Z"));
        return Stream.concat(initialized, linkage.assertions().stream()).toList();
    }
}
