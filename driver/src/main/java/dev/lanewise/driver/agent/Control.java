package dev.lanewise.driver.agent;

import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.LoopId;
import dev.lanewise.runtime.CodeSpace;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** What operators see of the sites, and their switch. No kernel call passes through here. */
final class Control implements AgentMXBean {
    /** A site with a kernel. */
    interface Switched {
        /** Uses the kernel or stops using it, as {@link #isEnabled} says by then. */
        void followSwitch();
    }

    private final CodeSpace code;
    private final Executor background;
    private final Consumer<AgentMXBean> publisher;
    private final AtomicBoolean isPublished = new AtomicBoolean();
    private final Set<Switched> live =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final AtomicLong compilations = new AtomicLong();
    private final AtomicLong turnedOff = new AtomicLong();
    private final AtomicLong errors = new AtomicLong();
    private final AtomicLong verifiedCalls = new AtomicLong();
    private volatile boolean isEnabled = true;

    /**
     * Starts with the switch on.
     *
     * @param background takes work off the application's threads, and never makes them wait
     * @param publisher gets this bean once, at the latest when the first kernel goes live
     */
    Control(CodeSpace code, Executor background, Consumer<AgentMXBean> publisher) {
        this.code = code;
        this.background = background;
        this.publisher = publisher;
    }

    CodeSpace code() {
        return code;
    }

    /** A site calls this before it reads the switch, and so misses no change. */
    void goingLive(Switched site) {
        live.add(site);
        publish();
    }

    void publish() {
        if (!isPublished.getAndSet(true)) {
            publisher.accept(this);
        }
    }

    /** Follows each attempt to compile a loop, on the compiler's thread. */
    void compiled(LoopId loop, Verdict verdict, long nanos) {
        compilations.incrementAndGet();
        if (FlightEvents.areWanted()) {
            FlightEvents.Compilation.emit(loop, verdict, nanos);
        }
    }

    /** A site, which may never have had a kernel, leaves its loop to Java for good. */
    void retired(Switched site, LoopId loop, Verdict verdict) {
        if (verdict instanceof Verdict.Failed) {
            countError();
        }
        if (live.remove(site)) {
            turnedOff.incrementAndGet();
            if (FlightEvents.areWanted()) {
                background.execute(() -> FlightEvents.SiteOff.emit(loop, verdict));
            }
        }
    }

    void countError() {
        errors.incrementAndGet();
    }

    void verified() {
        verifiedCalls.incrementAndGet();
    }

    @Override
    public boolean isEnabled() {
        return isEnabled;
    }

    @Override
    public void setEnabled(boolean enabled) {
        isEnabled = enabled;
        List<Switched> sites;
        synchronized (live) {
            sites = List.copyOf(live);
        }
        sites.forEach(Switched::followSwitch);
    }

    @Override
    public int getKernels() {
        return live.size();
    }

    @Override
    public long getCompilations() {
        return compilations.get();
    }

    @Override
    public long getSitesTurnedOff() {
        return turnedOff.get();
    }

    @Override
    public long getErrors() {
        return errors.get();
    }

    @Override
    public long getVerifiedCalls() {
        return verifiedCalls.get();
    }

    @Override
    public long getCodeBytes() {
        return code.used();
    }

    @Override
    public long getCodeLimit() {
        return code.limit();
    }
}
