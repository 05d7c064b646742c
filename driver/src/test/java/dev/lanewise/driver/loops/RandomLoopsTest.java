package dev.lanewise.driver.loops;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Compares random loops with their plain bytecode, on every engine. */
class RandomLoopsTest {
    private static final long SEED = Long.getLong("lanewise.seed", 1);
    private static final int LOOPS = Integer.getInteger("lanewise.loops", 50);
    private static final int BATCH = 100;

    /** Far below the usual share, so that only a broken generator or vectorizer falls short. */
    private static final double MIN_VECTORIZED_SHARE = 0.5;

    @TestFactory
    Stream<DynamicNode> batches() {
        return IntStream.range(0, LOOPS)
                .mapToObj(number -> RandomLoop.generate(SEED, number))
                .filter(loop -> Selection.METHODS.includes(loop.name()))
                .gather(Gatherers.windowFixed(BATCH))
                .map(RandomLoopsTest::batch);
    }

    private static DynamicNode batch(List<RandomLoop> loops) {
        LoopFile file = LoopFile.compile(loops.stream().map(RandomLoop::source).collect(joining()));
        return dynamicContainer(
                "seed " + SEED + " from " + loops.getFirst().name(),
                Engine.selected().map(engine -> tests(loops, file, engine)));
    }

    private static DynamicNode tests(List<RandomLoop> loops, LoopFile file, Engine engine) {
        Harness harness = new Harness(file, engine);
        AtomicInteger vectorized = new AtomicInteger();
        Stream<DynamicNode> each =
                loops.stream()
                        .map(
                                loop ->
                                        dynamicTest(
                                                loop.name(),
                                                () -> {
                                                    try {
                                                        vectorized.addAndGet(
                                                                harness.check(
                                                                                file.named(
                                                                                        loop
                                                                                                .name()))
                                                                        ? 1
                                                                        : 0);
                                                    } catch (AssertionError failure) {
                                                        throw shrink(loop, engine, failure);
                                                    }
                                                }));
        DynamicNode share =
                dynamicTest(
                        "enough ran vector code",
                        () -> {
                            engine.requirement().run();
                            assertTrue(
                                    vectorized.get() >= MIN_VECTORIZED_SHARE * loops.size(),
                                    "only "
                                            + vectorized
                                            + " of "
                                            + loops.size()
                                            + " on "
                                            + engine.name());
                        });
        boolean isSample = loops.size() >= BATCH / 2 && !Selection.KINDS.isNarrowed();
        return dynamicContainer(
                engine.name(), isSample ? Stream.concat(each, Stream.of(share)) : each);
    }

    private static AssertionError shrink(RandomLoop loop, Engine engine, AssertionError failure) {
        RandomLoop smallest = loop.shrink(smaller -> failureOf(smaller, engine).isPresent());
        AssertionError last = failureOf(smallest, engine).orElse(failure);
        return new AssertionError(
                "seed " + SEED + ", " + last.getMessage() + "\n" + smallest.source(),
                last.getCause());
    }

    private static Optional<AssertionError> failureOf(RandomLoop loop, Engine engine) {
        LoopFile file = LoopFile.compile(loop.source());
        try {
            new Harness(file, engine).check(file.named(loop.name()));
            return Optional.empty();
        } catch (AssertionError failure) {
            return Optional.of(failure);
        }
    }
}
