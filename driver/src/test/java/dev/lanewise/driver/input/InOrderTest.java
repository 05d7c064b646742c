package dev.lanewise.driver.input;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InOrderTest {
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();
    private static final List<Integer> MANY =
            IntStream.range(0, 1000 * PROCESSORS).boxed().toList();

    @Test
    void keepsTheOrderAndRunsOnlyALittleAhead() {
        AtomicInteger started = new AtomicInteger();
        List<Integer> results = new ArrayList<>();
        InOrder.forEach(
                MANY,
                item -> {
                    started.incrementAndGet();
                    return item;
                },
                result -> {
                    assertTrue(started.get() - results.size() <= 100 * PROCESSORS);
                    results.add(result);
                },
                Progress.hidden());
        assertEquals(MANY, results);
    }

    @Test
    void theFirstFailureEndsTheRunInItsTurn() {
        List<Integer> results = new ArrayList<>();
        Failure failure =
                assertThrows(
                        Failure.class,
                        () ->
                                InOrder.forEach(
                                        MANY,
                                        InOrderTest::failFromThree,
                                        results::add,
                                        Progress.hidden()));
        assertEquals("3", failure.getMessage());
        assertEquals(List.of(0, 1, 2), results);
    }

    private static int failFromThree(int item) {
        if (item >= 3) {
            throw new Failure(Integer.toString(item));
        }
        return item;
    }

    @Test
    void onlyALongRunShowsProgressAndItIsErased() {
        assertEquals("", progressOfFourItems(200));
        assertEquals(
                "\r\u001b[K[##################------] 3 of 4 classes"
                        + "\r\u001b[K[########################] 4 of 4 classes\r\u001b[K",
                progressOfFourItems(400));
    }

    private static String progressOfFourItems(int millisEach) {
        AtomicInteger now = new AtomicInteger();
        InstantSource clock = () -> Instant.ofEpochMilli(now.get());
        StringWriter terminal = new StringWriter();
        Progress progress = new Progress(new PrintWriter(terminal), clock);
        InOrder.forEach(MANY.subList(0, 4), _ -> millisEach, now::addAndGet, progress);
        return terminal.toString();
    }
}
