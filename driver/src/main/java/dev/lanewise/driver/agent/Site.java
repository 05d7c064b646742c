package dev.lanewise.driver.agent;

import static java.lang.invoke.MethodType.methodType;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.Refusal.Kind;
import dev.lanewise.core.bytecode.JavaLoop;
import dev.lanewise.core.bytecode.Utf16;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.IdleSite;
import dev.lanewise.driver.site.LinkedKernel;
import dev.lanewise.driver.site.LiveSite;
import dev.lanewise.driver.site.Signature;
import dev.lanewise.runtime.site.Backoff;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A hot loop. Compiling leaves it live, or retired for good, or waiting: for a class that the loop
 * needs, or for a look at the loop's objects. Each change of its switch makes the JIT compiler
 * discard the callers' code, so there are few: a loop that is refused has only the first, which
 * comes before C2 has seen it.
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

    /**
     * The handles of a waiting site.
     *
     * @param sampler offers the loop's inputs to the compiler, and then takes the site as it is
     */
    private record Waiting(MethodHandle idle, MethodHandle sampler) {}

    private final Engine engine;
    private final LoopRecord record;
    private final ClassSites owner;
    private final Signature signature;
    private final Switch gate;
    private final AtomicInteger entriesWhileWaiting = new AtomicInteger();

    // These change under the site's lock.
    private volatile State state = State.NEW;
    private volatile @Nullable MethodHandle current;
    private volatile @Nullable Waiting waiting;
    private @Nullable MethodHandle withKernel;
    private boolean isRequested;
    private boolean restsOnGuesses;
    private int secondGuesses;

    /** The number is the loop's among those of its class. */
    Site(ClassSites owner, int number, Switch gate) {
        this.owner = owner;
        this.gate = gate;
        engine = owner.engine;
        record = owner.record(number);
        signature = new Signature(owner.loop(number).call().orElseThrow());
    }

    /** What an entry that finds the switch cold is to call, or null. */
    @Nullable MethodHandle handleForEntry() {
        if (state == State.NEW && engine.mode().eager()) {
            // Every eager entry waits for the compilation, until one has given up waiting.
            if (request(State.NEW, null)) {
                claim();
            }
        } else if (state == State.NEW && claim()) {
            request(State.NEW, null);
        }
        if (state != State.WAITING) {
            return current;
        }
        boolean isDue = Integer.bitCount(entriesWhileWaiting.incrementAndGet()) == 1;
        return isDue ? Objects.requireNonNull(waiting).sampler : null;
    }

    /** One entry asks for the compilation, and until it is done the others cost nothing. */
    private synchronized boolean claim() {
        if (isRequested || state != State.NEW) {
            return false;
        }
        gate.fix(null);
        isRequested = true;
        return true;
    }

    /** Whether a compilation was queued. There it does not keep the loop's class loaded. */
    private boolean request(State expected, @Nullable Sample sample) {
        WeakReference<Site> queued = new WeakReference<>(this);
        try {
            engine.executor()
                    .execute(
                            () -> {
                                if (queued.get() instanceof Site site) {
                                    site.compile(expected, sample);
                                }
                            });
            return true;
        } catch (StackOverflowError e) {
            isRequested = false;
            gate.cool();
        } catch (RuntimeException | Error noThread) {
            failed(noThread);
        }
        return false;
    }

    private void compile(State expected, @Nullable Sample sample) {
        if (state != expected) {
            return;
        }
        long start = System.nanoTime();
        try {
            JvmLinkage linkage = new JvmLinkage(engine, owner.type(), this, sample);
            Outcome<JavaLoop> read = read(linkage);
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

    private Outcome<JavaLoop> read(JvmLinkage linkage) {
        Optional<byte[]> classFile = owner.classFile();
        return classFile.isPresent()
                ? record.id.readFrom(classFile.orElseThrow(), linkage)
                : new Refusal(
                                Kind.HOST,
                                record.id.line(),
                                "its class file has gone, or another agent has changed it")
                        .outcome();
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
            withKernel = live.asType(signature.type());
            enter(State.LIVE, engine.control().isEnabled() ? withKernel : null);
        }
    }

    @Override
    public synchronized void followSwitch() {
        if (state == State.LIVE) {
            enter(State.LIVE, engine.control().isEnabled() ? withKernel : null);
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

    private synchronized void await() {
        if (state == State.NEW || state == State.LIVE) {
            MethodType type = signature.type();
            MethodHandle offer =
                    bind(this, "offer", methodType(MethodHandle.class, Object[].class))
                            .asCollector(Object[].class, type.parameterCount())
                            .asType(type.changeReturnType(MethodHandle.class));
            waiting =
                    new Waiting(
                            IdleSite.define(signature),
                            MethodHandles.foldArguments(MethodHandles.exactInvoker(type), offer));
            current = null;
            state = State.WAITING;
            gate.cool();
        }
    }

    /** The sampler calls this with the loop's inputs, and then the result with the same. */
    MethodHandle offer(@Nullable Object[] inputs) {
        request(State.WAITING, new Sample(signature.locals().inputs(), Arrays.asList(inputs)));
        return Objects.requireNonNullElse(current, Objects.requireNonNull(waiting).idle);
    }

    /** The live site calls this. */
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
            enter(State.RETIRED, null);
            withKernel = null;
            engine.control().retired(this, record.id, verdict);
        }
    }

    private void enter(State next, @Nullable MethodHandle handle) {
        gate.fix(handle);
        current = handle;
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
