package dev.lanewise.driver.loops;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lanewise.driver.loops.RandomLoop.Failure;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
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
        LoopFile file = RandomLoop.compile(loops);
        return dynamicContainer(
                "seed " + SEED + " from " + loops.getFirst().name(),
                Engine.selected().map(engine -> tests(loops, file, engine)));
    }

    private static DynamicNode tests(List<RandomLoop> loops, LoopFile file, Engine engine) {
        AtomicInteger vectorized = new AtomicInteger();
        Consumer<RandomLoop> test = loop -> vectorized.addAndGet(check(loop, file, engine) ? 1 : 0);
        Stream<DynamicNode> each =
                loops.stream().map(loop -> dynamicTest(loop.name(), () -> test.accept(loop)));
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

    private static boolean check(RandomLoop loop, LoopFile file, Engine engine) {
        try {
            return new Harness(file, engine).check(file.named(loop.name()));
        } catch (AssertionError error) {
            Failure failure = loop.smallestFailure(engine).orElse(new Failure(loop, error));
            throw new AssertionError("seed " + SEED + "\n" + failure.asFile(), error);
        }
    }
}
