package dev.lanewise.driver.agent;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs compilations one at a time on a daemon thread, which exists only while there is work. Even
 * an eager compilation runs here: the caller may have no stack left, and a class whose initializer
 * overflows is lost to the whole JVM.
 */
final class CompilerThread implements Executor, ThreadFactory {
    private static final long IDLE_SECONDS = 5;

    private final boolean callerWaits;
    private final Executor queue;

    CompilerThread(boolean callerWaits) {
        this.callerWaits = callerWaits;
        queue =
                new ThreadPoolExecutor(
                        0, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), this);
    }

    /** The thread itself meets sites too, if it loads a class through another agent's code. */
    @Override
    public void execute(Runnable task) {
        if (callerWaits && !(Thread.currentThread() instanceof DaemonThread)) {
            CompletableFuture.runAsync(task, queue).join();
        } else {
            queue.execute(task);
        }
    }

    @Override
    public Thread newThread(Runnable work) {
        return new DaemonThread("Lanewise compiler", work);
    }

    /** The same thread, for tasks that nobody waits for. */
    Executor queue() {
        return queue;
    }
}
