package dev.lanewise.driver.agent;

import static dev.lanewise.driver.agent.Application.FORCED;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kernels on many platform and virtual threads, while each collector moves their arrays. */
@Execution(ExecutionMode.CONCURRENT)
class CollectorsIT {
    /** The expected values are closed forms, so no other loop has to be trusted. */
    private static final String WORKER =
            """
            class Worker {
                static final AtomicInteger WRONG = new AtomicInteger();
                static final AtomicInteger ROUNDS = new AtomicInteger();
                static volatile boolean isOver;
                static void work() {
                    try {
                        do {
                            round(ThreadLocalRandom.current().nextInt(99, 5000));
                            ROUNDS.incrementAndGet();
                        } while (!isOver);
                    } catch (Throwable e) {
                        e.printStackTrace();
                    }
                }
                static void round(int n) {
                    int[] a = new int[n];
                    count(a);
                    Thread.yield();
                    Loops.add(a, a.clone());
                    long letters = letters("zèbre".repeat(n), new boolean[5 * n]);
                    if (Loops.sum(a) != 2L * n * (n - 1) || letters != 3L * n) WRONG.incrementAndGet();
                }
                static void count(int[] a) { for (int i = 0; i < a.length; i++) a[i] = i; }
                static long letters(String s, boolean[] high) {
                    long count = 0;
                    for (int i = 0; i < s.length(); i++) {
                        high[i] = s.charAt(i) > 'm';
                        if (s.charAt(i) > 'm') count++;
                    }
                    return high[0] && !high[high.length - 1] ? count : -1;
                }
            }
            """;

    private static final String MAIN =
            """
            Worker.round(99);
            List<Thread> threads = new ArrayList<>();
            for (int i = 0; i < 16; i++) threads.add(Thread.ofPlatform().start(Worker::work));
            for (int i = 0; i < 500; i++) threads.add(Thread.ofVirtual().start(Worker::work));
            for (int collection = 1; collection <= 3; collection++) {
                while (Worker.ROUNDS.get() < 1000 * collection) Thread.sleep(1);
                System.gc();
            }
            Worker.isOver = true;
            for (Thread thread : threads) thread.join();
            IO.print(Worker.WRONG);
            """;

    @TempDir Path folder;

    @ParameterizedTest
    @CsvSource({
        "G1, +",
        "G1, -",
        "Z, +",
        "Z, -",
        "Shenandoah, +",
        "Shenandoah, -",
        "Parallel, +",
        "Parallel, -",
        "Serial, +",
        "Serial, -"
    })
    void resultsAreRight(String collector, String compactHeaders) throws IOException {
        Application app = Application.build(folder, MAIN, WORKER);
        Command java =
                Command.java(
                        "-XX:+Use" + collector + "GC",
                        "-XX:" + compactHeaders + "UseCompactObjectHeaders",
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx128m");
        assertEquals(new Command.Result(0, "0", ""), app.run(java, FORCED));
        app.assertRanNatively("count", "add", "sum", "letters");
    }
}
