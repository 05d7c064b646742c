package dev.lanewise.driver.agent;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.driver.site.LinkedKernel;
import dev.lanewise.driver.site.LoopId;
import dev.lanewise.runtime.UnsupportedHostException;
import dev.lanewise.transforms.Options;
import org.jspecify.annotations.Nullable;

/**
 * Compiles loops to machine code as the agent's options say. The host is first looked at when a
 * loop is hot: that is slow, and an application's manifest grants native access only after the
 * agent has started.
 */
final class NativeCompiler implements KernelCompiler {
    private final AgentOptions options;
    private final ViewAccess views;
    private @Nullable Outcome<Target> target;

    NativeCompiler(AgentOptions options, JvmInternals jvm) {
        views = new ViewAccess(jvm);
        this.options = options;
    }

    @Override
    public Outcome<LinkedKernel> compile(LoopId id, JavaLoop loop) {
        Options chosen =
                Options.DEFAULT
                        .withForce(options.force())
                        .withReassociate(options.reassociate().matches(id.className()));
        try {
            return target().then(host -> new LoopCompiler(host, chosen).compile(loop))
                    .then(views::install);
        } catch (UnsupportedHostException e) {
            return giveUp(e).outcome();
        }
    }

    /** What the report calls the target. */
    String targetName() {
        try {
            return target() instanceof Outcome.Done<Target>(var host)
                    ? host.name()
                    : options.target();
        } catch (UnsupportedHostException e) {
            return options.target();
        }
    }

    private synchronized Outcome<Target> target() {
        if (target == null) {
            target = Outcome.of(Target.parse(options.target()));
        }
        return target;
    }

    /** Every later loop gets the same refusal, with no further line. */
    private synchronized Refusal giveUp(UnsupportedHostException cause) {
        String reason = String.valueOf(cause.getMessage());
        Agent.warnScalar(reason);
        Refusal refusal = new Refusal(Refusal.Kind.HOST, 0, reason);
        target = refusal.outcome();
        return refusal;
    }
}
