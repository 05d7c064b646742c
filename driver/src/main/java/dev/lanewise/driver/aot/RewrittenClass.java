package dev.lanewise.driver.aot;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.bytecode.BytecodeLoop;
import dev.lanewise.core.bytecode.ClassFile;
import dev.lanewise.core.bytecode.LoopInterface;
import dev.lanewise.driver.input.Failure;
import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.ClassRewriter;
import dev.lanewise.driver.site.ClassRewriter.FoundLoop;
import dev.lanewise.driver.site.HolderCalls;
import dev.lanewise.driver.site.LoopId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.objectweb.asm.tree.MethodNode;

/** One class of a jar, with a call in front of each loop that has a kernel. */
final class RewrittenClass {
    /** A loop that has both, by the number of its site. */
    record Site(int number, FoundLoop call, CompiledSite compiled) {}

    private final JarClass original;
    private final Map<LoopId, Verdict> verdicts = new LinkedHashMap<>();

    /** For each innermost loop, itself and the loops around it. */
    private final Map<LoopId, List<LoopId>> nests = new LinkedHashMap<>();

    private final List<Site> sites = new ArrayList<>();
    private final Optional<String> obstacle;
    private byte[] bytes;

    RewrittenClass(JarClass original, SiteCompiler compiler) {
        this.original = original;
        bytes = original.bytes;
        obstacle = compiler.jar().whyUnchangeable(original);
        if (obstacle.isEmpty()) {
            try {
                insertCalls(compileLoops(compiler), compiler);
            } catch (Failure badInput) {
                throw badInput;
            } catch (RuntimeException | AssertionError | StackOverflowError bug) {
                verdicts.replaceAll((_, _) -> new Verdict.Failed(bug));
                verdicts.put(
                        new LoopId(original.className(), "", "", 0, 0), new Verdict.Failed(bug));
            }
        }
    }

    private Map<LoopId, CompiledSite> compileLoops(SiteCompiler compiler) {
        Map<LoopId, CompiledSite> compiled = new HashMap<>();
        for (ClassFile.Method method : original.input.readMethods()) {
            List<BytecodeLoop> loops =
                    method.findLoops().stream().filter(BytecodeLoop::isCandidate).toList();
            for (BytecodeLoop loop : loops) {
                LoopId id = idOf(method, loop);
                compile(id, loop, compiler).ifPresent(site -> compiled.put(id, site));
                if (loop.isInnermost()) {
                    nests.put(
                            id,
                            loops.stream()
                                    .filter(outer -> outer.contains(loop))
                                    .map(outer -> idOf(method, outer))
                                    .toList());
                }
            }
        }
        return compiled;
    }

    private LoopId idOf(ClassFile.Method method, BytecodeLoop loop) {
        return new LoopId(
                original.className(),
                method.name(),
                method.descriptor(),
                loop.ordinal(),
                loop.line());
    }

    /** A bug spoils only the loop that meets it. */
    private Optional<CompiledSite> compile(LoopId id, BytecodeLoop loop, SiteCompiler compiler) {
        try {
            switch (compiler.compile(original, id.method(), loop)) {
                case Outcome.Done<CompiledSite>(var site) -> {
                    verdicts.put(id, site.verdict());
                    return Optional.of(site);
                }
                case Outcome.Refused<CompiledSite>(var refusal) ->
                        verdicts.put(id, new Verdict.Scalar(refusal));
            }
        } catch (Failure badInput) {
            throw badInput;
        } catch (RuntimeException | AssertionError | StackOverflowError bug) {
            verdicts.put(id, new Verdict.Failed(bug));
        }
        return Optional.empty();
    }

    private void insertCalls(Map<LoopId, CompiledSite> compiled, SiteCompiler compiler) {
        if (compiled.isEmpty()) {
            return;
        }
        HolderCalls calls =
                new HolderCalls(compiler.names().holderOf(original.name()), compiled::containsKey);
        ClassRewriter.Rewritten rewritten =
                ClassRewriter.rewrite(original.bytes, calls, compiler.settings().force());
        bytes = rewritten.bytes().orElse(bytes);
        for (int number = 0; number < rewritten.loops().size(); number++) {
            FoundLoop loop = rewritten.loops().get(number);
            CompiledSite site = compiled.get(loop.id());
            if (site == null) {
                continue;
            }
            if (loop.call() instanceof Outcome.Refused<LoopInterface>(var refusal)) {
                verdicts.put(loop.id(), new Verdict.Scalar(refusal));
            } else {
                sites.add(new Site(number, loop, site));
            }
        }
    }

    JarClass original() {
        return original;
    }

    byte[] bytes() {
        return bytes;
    }

    List<Site> sites() {
        return sites;
    }

    List<LoopReport> loops() {
        return verdicts.entrySet().stream().map(it -> report(it.getKey(), it.getValue())).toList();
    }

    private static LoopReport report(LoopId id, Verdict verdict) {
        return new LoopReport(id.className(), id.method(), id.line(), verdict);
    }

    /** What stays scalar in methods that are marked {@code @MustVectorize}. */
    List<LoopReport> unmetDemands() {
        List<LoopReport> unmet = new ArrayList<>();
        for (MethodNode method : original.methods(JarClass::mustVectorize)) {
            List<LoopId> loops =
                    nests.keySet().stream()
                            .filter(id -> id.method().equals(method.name))
                            .filter(id -> id.descriptor().equals(method.desc))
                            .toList();
            loops.stream()
                    .filter(this::staysScalar)
                    .forEach(id -> unmet.add(report(id, onEveryTarget(id))));
            if (loops.isEmpty()) {
                String reason =
                        obstacle.map(predicate -> "its class " + predicate)
                                .orElse("it has no loop over primitive memory");
                Verdict verdict = new Verdict.Scalar(new Refusal(Refusal.Kind.SHAPE, 0, reason));
                unmet.add(new LoopReport(original.className(), method.name, 0, verdict));
            }
        }
        return unmet;
    }

    private boolean staysScalar(LoopId innermost) {
        return Objects.requireNonNull(nests.get(innermost)).stream()
                .noneMatch(id -> onEveryTarget(id) instanceof Verdict.Vectorized);
    }

    private Verdict onEveryTarget(LoopId id) {
        return sites.stream()
                .filter(site -> site.call().id().equals(id))
                .flatMap(site -> site.compiled().gap().stream())
                .<Verdict>map(Verdict.Scalar::new)
                .findFirst()
                .orElse(Objects.requireNonNull(verdicts.get(id)));
    }
}
