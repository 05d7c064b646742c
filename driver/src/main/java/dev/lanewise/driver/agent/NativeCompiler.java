package dev.lanewise.driver.agent;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.driver.site.LinkedKernel;
import dev.lanewise.driver.site.LoopId;
import dev.lanewise.driver.verify.CheckedKernel;
import dev.lanewise.driver.verify.Comparison;
import dev.lanewise.runtime.NativeCode;
import dev.lanewise.runtime.UnsupportedHostException;
import dev.lanewise.transforms.Options;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compiles loops to machine code as the agent's options say. The host is first looked at when a
 * loop is hot: that is slow, and an application's manifest grants native access only after the
 * agent has started.
 */
final class NativeCompiler implements KernelCompiler {
    private final AgentOptions options;
    private final Control control;
    private final ViewAccess views;
    private final @Nullable PerfMap perfMap;
    private @Nullable Outcome<Target> target;

    NativeCompiler(AgentOptions options, JvmInternals jvm, Control control) {
        this.options = options;
        this.control = control;
        views = new ViewAccess(jvm);
        perfMap = options.perfMap() ? new PerfMap() : null;
    }

    @Override
    public Outcome<LinkedKernel> compile(LoopId id, JavaLoop loop) {
        Options chosen =
                Options.DEFAULT.withForce(options.force()).withReassociate(reassociates(id));
        try {
            return target().then(host -> new LoopCompiler(host, chosen).compile(loop))
                    .then(compiled -> install(id, compiled));
        } catch (UnsupportedHostException e) {
            return giveUp(e).outcome();
        }
    }

    private boolean reassociates(LoopId id) {
        return options.reassociate().matches(id.className());
    }

    Outcome<LinkedKernel> install(LoopId id, CompiledLoop compiled) {
        byte[] bytes = compiled.code().bytes();
        NativeCode code = control.code().install(bytes).orElse(null);
        if (code == null) {
            String message =
                    "the kernels' code would take over "
                            + control.code().limit()
                            + " bytes; raise codelimit";
            return new Refusal(Refusal.Kind.LIMIT, 0, message).outcome();
        }
        if (perfMap != null) {
            perfMap.add(code.address(), bytes.length, nameOf(id));
        }
        Outcome<LinkedKernel> linked = views.link(compiled, code);
        return options.verify() ? linked.then(it -> checked(id, compiled, code, it)) : linked;
    }

    private Outcome<LinkedKernel> checked(
            LoopId id, CompiledLoop compiled, NativeCode code, LinkedKernel linked) {
        return views.originals()
                .map(originals -> new Comparison(compiled, code, reassociates(id), originals))
                .map(
                        comparison ->
                                CheckedKernel.wrap(
                                        linked,
                                        comparison,
                                        control::verified,
                                        problem -> Agent.warn(nameOf(id) + ": " + problem)));
    }

    /** One line, though a name in a class file may hold any character. */
    private static String nameOf(LoopId id) {
        String name = id.className() + "." + id.method() + ":" + id.line();
        return name.replaceAll("[\\p{Cc}\\p{Cs}]", "?");
    }

    /** What the report calls the target. */
    String targetName() {
        return target() instanceof Outcome.Done<Target>(var host) ? host.name() : options.target();
    }

    /** Why this JVM can run no kernel. */
    Optional<Refusal> obstacle() {
        return target() instanceof Outcome.Refused<Target>(var refusal)
                ? Optional.of(refusal)
                : Optional.empty();
    }

    private synchronized Outcome<Target> target() {
        try {
            if (target == null) {
                target = Outcome.of(Target.parse(options.target()));
            }
            return target;
        } catch (UnsupportedHostException e) {
            return giveUp(e).outcome();
        }
    }

    /** Every later loop gets the same refusal, with no further line. */
    private synchronized Refusal giveUp(UnsupportedHostException cause) {
        Refusal refusal = Agent.runAsWritten(String.valueOf(cause.getMessage()));
        target = refusal.outcome();
        return refusal;
    }
}
