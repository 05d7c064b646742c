package dev.lanewise.core.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DominatorsTest {
    private static final int NODES = 9;

    @Test
    void aNodeDominatesWhatCannotBeReachedWithoutPassingIt() {
        RandomGenerator random = new SplittableRandom(1);
        for (int trial = 0; trial < 500; trial++) {
            List<List<Integer>> edges =
                    Stream.generate(() -> random.ints(2, 0, NODES).boxed().toList())
                            .limit(NODES)
                            .toList();
            Dominators<Integer> dominators = new Dominators<>(0, edges::get);
            for (int above : dominators.order()) {
                List<Integer> bypassing =
                        Graphs.reversePostorder(0, it -> it == above ? List.of() : edges.get(it));
                for (int below : dominators.order()) {
                    assertEquals(
                            below == above || !bypassing.contains(below),
                            dominators.dominates(above, below),
                            () -> above + " over " + below + " in " + edges);
                }
            }
        }
    }
}
