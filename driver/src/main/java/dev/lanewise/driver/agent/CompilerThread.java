package dev.lanewise.driver.agent;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs compilations one at a time on a daemon thread, which exists only while there is work. Even
 * an eager compilation runs here: the caller may have no stack left, and a class whose initializer
 * overflows is lost to the whole JVM.
 */
final class CompilerThread implements Executor, ThreadFactory {
    private static final long IDLE_SECONDS = 5;

    /**
     * A waiting caller looks at the thread this often, and counts looks, which no pause can add.
     */
    private static final long LOOK_MILLIS = 50;

    private static final int STUCK_LOOKS = 30;

    private final boolean callerWaits;
    private final Executor queue;
    private volatile @Nullable Thread thread;

    CompilerThread(boolean callerWaits) {
        this.callerWaits = callerWaits;
        queue =
                new ThreadPoolExecutor(
                        0, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), this);
    }

    /** The thread itself meets sites too, if it loads a class through another agent's code. */
    @Override
    public void execute(Runnable task) {
        if (!callerWaits || Thread.currentThread() instanceof DaemonThread) {
            queue.execute(task);
            return;
        }
        CountDownLatch done = new CountDownLatch(1);
        queue.execute(
                () -> {
                    try {
                        task.run();
                    } finally {
                        done.countDown();
                    }
                });
        await(done);
    }

    /**
     * Gives up if the thread is stuck. It runs code of other agents and of class loaders, which may
     * need a lock that the caller holds or a class that it is initializing.
     */
    private void await(CountDownLatch done) {
        boolean wasInterrupted = false;
        StackTraceElement[] last = {};
        for (int sameLooks = 0; sameLooks < STUCK_LOOKS; ) {
            try {
                if (done.await(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
                    break;
                }
                // The thread's state would not do: waiting for a class's initializer is RUNNABLE.
                StackTraceElement[] place = Objects.requireNonNull(thread).getStackTrace();
                sameLooks = Arrays.equals(place, last) ? sameLooks + 1 : 0;
                last = place;
            } catch (InterruptedException forTheApplication) {
                wasInterrupted = true;
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public Thread newThread(Runnable work) {
        Thread worker = new DaemonThread("Lanewise compiler", work);
        thread = worker;
        return worker;
    }

    /** The same thread, for tasks that nobody waits for. */
    Executor queue() {
        return queue;
    }
}
