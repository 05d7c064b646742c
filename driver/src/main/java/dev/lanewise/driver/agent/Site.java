package dev.lanewise.driver.agent;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Source;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.LinkedKernel;
import dev.lanewise.driver.site.LiveSite;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The call site of a hot loop. It starts idle, and compiling leaves it live, or idle for good, or
 * waiting for a class that the loop needs. Each change makes the JIT compiler discard the callers'
 * code, so there are at most three.
 */
final class Site {
    /** A waiting site tries again after 1, 2, 4, ... entries, up to this many. */
    private static final int PATIENCE = 1 << 20;

    private final Engine engine;
    private final LoopRecord record;
    private final byte[] classFile;
    private final Lookup holder;
    private final MethodHandle idle;
    private final MutableCallSite callSite;
    private final AtomicInteger entriesWhileWaiting = new AtomicInteger();

    // Only compilations use these, and they run one at a time.
    private boolean waiting;
    private boolean settled;

    /** The class file is the loop's, without its calls. */
    Site(Engine engine, LoopRecord record, byte[] classFile, Lookup holder, MethodHandle idle) {
        this.engine = engine;
        this.record = record;
        this.classFile = classFile;
        this.holder = holder;
        this.idle = idle;
        callSite = new MutableCallSite(idle);
    }

    /**
     * Asks for a compilation. Threads that race to link the site each ask, and the first counts.
     */
    CallSite link() {
        engine.executor().execute(this::compile);
        return callSite;
    }

    private void compile() {
        if (settled) {
            return;
        }
        try {
            long start = System.nanoTime();
            switch (record.id.readFrom(classFile)) {
                case Outcome.Done<JavaLoop>(var loop) -> resolve(loop, start);
                case Outcome.Refused<JavaLoop>(var refusal) -> refuse(refusal);
            }
        } catch (Throwable bug) {
            settle(idle, new Verdict.Failed(bug));
        }
    }

    private void resolve(JavaLoop loop, long start) throws ReflectiveOperationException {
        ClassLoader loader = Objects.requireNonNull(holder.lookupClass().getClassLoader());
        Class<?> owner = engine.jvm().findLoaded(loader, record.id.className());
        Lookup caller = MethodHandles.privateLookupIn(Objects.requireNonNull(owner), holder);
        switch (new FieldResolver(engine.jvm(), caller, record.id.line()).resolve(loop)) {
            case FieldResolver.Resolved(var getters) -> vectorize(loop, getters, start);
            case FieldResolver.Unresolved(var refusal, boolean temporary) -> {
                if (temporary && entriesWhileWaiting.get() < PATIENCE) {
                    await(refusal);
                } else {
                    refuse(refusal);
                }
            }
        }
    }

    private void vectorize(JavaLoop loop, Map<Source, MethodHandle> getters, long start)
            throws ReflectiveOperationException {
        switch (engine.compiler().compile(record.id, loop)) {
            case Outcome.Refused<LinkedKernel>(var refusal) -> refuse(refusal);
            case Outcome.Done<LinkedKernel>(var linked) -> {
                LiveSite.Listener listener =
                        new LiveSite.Listener(
                                engine.mode().reports() ? bind(record, "countCall") : null,
                                bind(this, "failed", Throwable.class));
                MethodHandle live = LiveSite.define(loop, linked, getters, listener);
                settle(live, new Verdict.Vectorized(linked.kernel(), System.nanoTime() - start));
            }
        }
    }

    private void await(Refusal refusal) throws ReflectiveOperationException {
        record.decide(new Verdict.Scalar(refusal));
        if (!waiting) {
            waiting = true;
            callSite.setTarget(
                    MethodHandles.foldArguments(idle, bind(this, "enteredWhileWaiting")));
        }
    }

    /** The call site calls this. */
    void enteredWhileWaiting() {
        if (Integer.bitCount(entriesWhileWaiting.incrementAndGet()) == 1) {
            engine.executor().execute(this::compile);
        }
    }

    /** The call site calls this. */
    void failed(Throwable bug) {
        record.decide(new Verdict.Failed(bug));
        callSite.setTarget(idle);
    }

    private void refuse(Refusal refusal) {
        settle(idle, new Verdict.Scalar(refusal));
    }

    private void settle(MethodHandle target, Verdict verdict) {
        settled = true;
        record.decide(verdict);
        if (!callSite.getTarget().equals(target)) {
            callSite.setTarget(target);
        }
    }

    private static MethodHandle bind(Object receiver, String method, Class<?>... parameters)
            throws ReflectiveOperationException {
        MethodType type = methodType(void.class, parameters);
        return MethodHandles.lookup().bind(receiver, method, type);
    }
}
