package dev.lanewise.driver.agent;

import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.driver.site.LoopId;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/** What is known so far of one loop. It outlives the loop's class, and does not keep it loaded. */
final class LoopRecord {
    final LoopId id;
    private final AtomicLong nativeCalls = new AtomicLong();
    private volatile Verdict verdict;

    LoopRecord(LoopId id, Verdict verdict) {
        this.id = id;
        this.verdict = verdict;
    }

    /** Another copy of the class may fare better, but must not hide a bug. */
    synchronized void decide(Verdict next) {
        if (!(verdict instanceof Verdict.Failed)) {
            verdict = next;
        }
    }

    Verdict verdict() {
        return verdict;
    }

    void countCall() {
        nativeCalls.incrementAndGet();
    }

    LoopReport report() {
        return new LoopReport(
                id.className(),
                id.method(),
                id.line(),
                verdict,
                OptionalLong.of(nativeCalls.get()));
    }
}
