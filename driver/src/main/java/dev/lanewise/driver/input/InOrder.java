package dev.lanewise.driver.input;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/** Works on a list with every processor, to the same effect as a plain loop over it. */
public final class InOrder {
    /** Enough for the others to keep busy while one thread is on a large item. */
    private static final int AHEAD_PER_THREAD = 32;

    private InOrder() {}

    /**
     * Hands each item's result to the sink, on the calling thread and in the list's order. Only a
     * bounded number of results wait at any time. What is thrown for an item is thrown here in its
     * turn, and no work goes on afterwards.
     */
    public static <T, R> void forEach(
            List<T> items, Function<T, R> work, Consumer<R> sink, Progress progress) {
        int threads = Runtime.getRuntime().availableProcessors();
        Queue<CompletableFuture<R>> waiting = new ArrayDeque<>();
        Iterator<T> rest = items.iterator();
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            try {
                for (int done = 1; done <= items.size(); done++) {
                    while (rest.hasNext() && waiting.size() < threads * AHEAD_PER_THREAD) {
                        T item = rest.next();
                        waiting.add(CompletableFuture.supplyAsync(() -> work.apply(item), pool));
                    }
                    sink.accept(resultOf(waiting.remove()));
                    progress.reached(done, items.size());
                }
            } finally {
                waiting.forEach(result -> result.cancel(false));
                progress.finished();
            }
        }
    }

    private static <R> R resultOf(CompletableFuture<R> result) {
        try {
            return result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
