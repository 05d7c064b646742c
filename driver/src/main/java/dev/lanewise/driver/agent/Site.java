package dev.lanewise.driver.agent;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.LoopInterface;
import dev.lanewise.core.bytecode.Utf16;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.ClassRewriter.FoundLoop;
import dev.lanewise.driver.site.Holder;
import dev.lanewise.driver.site.LinkedKernel;
import dev.lanewise.driver.site.LiveSite;
import dev.lanewise.runtime.site.Backoff;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The call site of a hot loop. It starts idle, and compiling leaves it live, or idle for good, or
 * waiting: for a class that the loop needs, or for a look at the loop's objects. Each change makes
 * the JIT compiler discard the callers' code, so there are few.
 */
final class Site implements InstalledCode.Dependent, Backoff.Owner, Control.Switched {
    /** A waiting site tries again after 1, 2, 4, ... entries, up to this many. */
    private static final int PATIENCE = 1 << 20;

    /** How often a loop whose kernel disappoints is compiled from new guesses. */
    private static final int SECOND_GUESSES = 2;

    private enum State {
        NEW,
        WAITING,
        LIVE,
        RETIRED
    }

    private final Engine engine;
    private final LoopRecord record;
    private final byte[] classFile;
    private final LoopInterface locals;
    private final Lookup holder;
    private final int number;
    private final boolean isReentered;
    private final MethodHandle idle;
    private final MutableCallSite callSite;
    private final MutableCallSite liveness = new MutableCallSite(MethodHandles.zero(boolean.class));
    private final AtomicInteger entriesWhileWaiting = new AtomicInteger();

    // These change under the site's lock.
    private volatile State state = State.NEW;
    private @Nullable MethodHandle withKernel;
    private boolean restsOnGuesses;
    private int secondGuesses;

    /** The class file is the loop's, without its calls. */
    Site(
            Engine engine,
            LoopRecord record,
            byte[] classFile,
            FoundLoop loop,
            Lookup holder,
            int number) {
        this.engine = engine;
        this.record = record;
        this.classFile = classFile;
        locals = loop.call().orElseThrow();
        isReentered = loop.isReentered();
        this.holder = holder;
        this.number = number;
        idle = Holder.idle(holder, number, locals);
        callSite = new MutableCallSite(idle);
    }

    /**
     * Asks for a compilation. Threads that race to link the site each ask, and the first counts.
     */
    CallSite link() {
        engine.executor().execute(() -> compile(State.NEW, null));
        return callSite;
    }

    /** Tells the loop's rare paths whether to come back to the site. */
    CallSite liveness() {
        return liveness;
    }

    private void compile(State expected, @Nullable Sample sample) {
        if (state != expected) {
            return;
        }
        long start = System.nanoTime();
        try {
            ClassLoader loader = Objects.requireNonNull(holder.lookupClass().getClassLoader());
            Class<?> owner = engine.jvm().findLoaded(loader, record.id.className());
            JvmLinkage linkage =
                    new JvmLinkage(engine, Objects.requireNonNull(owner), this, sample);
            Outcome<JavaLoop> read = record.id.readFrom(classFile, linkage);
            if (sample == null && linkage.consultedSample()) {
                await();
                return;
            }
            switch (read) {
                case Outcome.Done<JavaLoop>(var loop) -> vectorize(loop, linkage, start);
                case Outcome.Refused<JavaLoop>(var refusal) -> refuse(refusal, linkage);
            }
        } catch (Throwable bug) {
            failed(bug);
        }
        engine.control().compiled(record.id, record.verdict(), System.nanoTime() - start);
    }

    /** A loop over strings gets a kernel for each of their two encodings. */
    private void vectorize(JavaLoop loop, JvmLinkage linkage, long start) {
        switch (engine.compiler().compile(record.id, loop)) {
            case Outcome.Refused<LinkedKernel>(var refusal) -> retire(new Verdict.Scalar(refusal));
            case Outcome.Done<LinkedKernel>(var linked) -> {
                LiveSite.Listener listener = listener(linked.kernel().progress().paysFrom());
                MethodHandle forUtf16 =
                        Utf16.variantOf(loop)
                                .map(wide -> variant(wide, linkage, listener))
                                .orElse(null);
                switch (define(loop, linked, linkage, listener, forUtf16)) {
                    case Outcome.Refused<MethodHandle>(var refusal) ->
                            retire(new Verdict.Scalar(refusal));
                    case Outcome.Done<MethodHandle>(var live) ->
                            goLive(
                                    live,
                                    new Verdict.Vectorized(
                                            linked.kernel(), System.nanoTime() - start),
                                    linkage.isProvisional() || linkage.consultedSample());
                }
            }
        }
    }

    private LiveSite.Listener listener(long paysFrom) {
        return new LiveSite.Listener(
                engine.mode().reports() ? bind(record, "countCall", methodType(void.class)) : null,
                bind(this, "failed", methodType(void.class, Throwable.class)),
                paysFrom > 0 && !engine.mode().force() ? new Backoff(paysFrom, this) : null);
    }

    private @Nullable MethodHandle variant(
            JavaLoop loop, JvmLinkage linkage, LiveSite.Listener listener) {
        return engine.compiler()
                                .compile(record.id, loop)
                                .then(linked -> define(loop, linked, linkage, listener, null))
                        instanceof Outcome.Done<MethodHandle>(var live)
                ? live
                : null;
    }

    private Outcome<MethodHandle> define(
            JavaLoop loop,
            LinkedKernel linked,
            JvmLinkage linkage,
            LiveSite.Listener listener,
            @Nullable MethodHandle forUtf16) {
        try {
            return engine.views()
                    .addProperties(loop, linkage.bind(loop))
                    .map(bindings -> LiveSite.define(loop, linked, bindings, listener, forUtf16));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot bind a field that was resolved", e);
        }
    }

    private synchronized void goLive(MethodHandle live, Verdict verdict, boolean guessed) {
        if (state != State.RETIRED) {
            restsOnGuesses = guessed;
            record.decide(verdict);
            engine.control().goingLive(this);
            withKernel = live;
            enter(State.LIVE, engine.control().isEnabled() ? live : idle);
        }
    }

    @Override
    public synchronized void followSwitch() {
        if (state == State.LIVE) {
            enter(
                    State.LIVE,
                    engine.control().isEnabled() ? Objects.requireNonNull(withKernel) : idle);
        }
    }

    private synchronized void refuse(Refusal refusal, JvmLinkage linkage) {
        if (!linkage.isProvisional() || entriesWhileWaiting.get() >= PATIENCE) {
            retire(new Verdict.Scalar(refusal));
        } else if (state != State.RETIRED) {
            record.decide(new Verdict.Scalar(refusal));
            await();
        }
    }

    /** An entry that starts a compilation then takes the site as it is, which may be live. */
    private synchronized void await() {
        if (state == State.NEW || state == State.LIVE) {
            MethodType type = idle.type();
            MethodHandle offer =
                    bind(this, "offer", methodType(void.class, Object[].class))
                            .asCollector(Object[].class, type.parameterCount())
                            .asType(type.changeReturnType(void.class));
            MethodHandle isLive = bind(this, "isLive", methodType(boolean.class));
            MethodHandle isDue = bind(this, "isDue", methodType(boolean.class));
            MethodHandle ifLive =
                    MethodHandles.guardWithTest(isLive, callSite.dynamicInvoker(), idle);
            enter(
                    State.WAITING,
                    MethodHandles.guardWithTest(
                            isDue, MethodHandles.foldArguments(ifLive, offer), idle));
        }
    }

    /** The call site calls this while it waits. */
    boolean isDue() {
        return Integer.bitCount(entriesWhileWaiting.incrementAndGet()) == 1;
    }

    /** The call site calls this with the loop's inputs. */
    void offer(@Nullable Object[] inputs) {
        Sample sample = new Sample(locals.inputs(), Arrays.asList(inputs));
        engine.executor().execute(() -> compile(State.WAITING, sample));
    }

    /** The call site calls this after an offer. */
    boolean isLive() {
        return state == State.LIVE;
    }

    /** The call site calls this. */
    void failed(Throwable bug) {
        retire(new Verdict.Failed(bug));
    }

    /** Receivers may have changed, or a class that a path needed may have come. */
    @Override
    public synchronized void disappointed() {
        if (state == State.LIVE && restsOnGuesses && secondGuesses++ < SECOND_GUESSES) {
            entriesWhileWaiting.set(0);
            await();
        }
    }

    @Override
    public void givenUp() {
        turnOff(Kind.COST, "its kernel was turned off, since it kept declining or stopping early");
    }

    @Override
    public void invalidate(String className) {
        turnOff(Kind.CALL, "the loop depends on " + className + ", which was redefined");
    }

    private void turnOff(Kind kind, String reason) {
        retire(new Verdict.Scalar(new Refusal(kind, record.id.line(), reason)));
    }

    private synchronized void retire(Verdict verdict) {
        if (state != State.RETIRED) {
            record.decide(verdict);
            enter(State.RETIRED, idle);
            withKernel = null;
            engine.control().retired(this, record.id, verdict);
        }
    }

    private void enter(State next, MethodHandle target) {
        if (!callSite.getTarget().equals(target)) {
            callSite.setTarget(target);
        }
        if (isReentered && (state == State.LIVE || next == State.LIVE)) {
            liveness.setTarget(MethodHandles.constant(boolean.class, next == State.LIVE));
            Holder.wake(holder, number);
        }
        state = next;
    }

    private static MethodHandle bind(Object receiver, String method, MethodType type) {
        try {
            return MethodHandles.lookup().bind(receiver, method, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no method " + method, e);
        }
    }
}
