package dev.lanewise.driver.loops;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** A generated method, with the statements of its draft that it keeps. */
record RandomLoop(String name, Draft draft, String options, List<String> statements) {
    /** The same seed and number give the same loop. */
    static RandomLoop generate(long seed, int number) {
        RandomGenerator random = new SplittableRandom(seed * 1_000_003 + number).split();
        Draft draft = new Draft(random);
        List<Kind> urn = Kind.urn();
        for (int count = draft.pick(List.of(1, 1, 2, 2, 3, 4)); count > 0; count--) {
            draft.pick(urn).addTo(draft);
        }
        List<String> options = new ArrayList<>();
        if (random.nextInt(3) == 0) {
            options.add("lanes " + (2 << random.nextInt(5)));
        }
        if (random.nextInt(3) == 0) {
            options.add("unroll " + (1 << random.nextInt(3)));
        }
        if (random.nextInt(2) == 0) {
            options.add("tail " + draft.pick("scalar", "epilogue", "masked", "explicit length"));
        }
        return new RandomLoop(
                "loop" + number, draft, String.join(", ", options), List.copyOf(draft.body));
    }

    /** The loop as a test file. */
    String source() {
        return draft.source(name, options, statements);
    }

    /** Drops each statement without which the loop still fails. */
    RandomLoop shrink(Predicate<RandomLoop> fails) {
        RandomLoop smallest = this;
        for (int index = statements.size() - 1; index >= 0; index--) {
            List<String> rest = new ArrayList<>(smallest.statements);
            rest.remove(index);
            RandomLoop smaller = new RandomLoop(name, draft, options, rest);
            if (!rest.isEmpty() && fails.test(smaller)) {
                smallest = smaller;
            }
        }
        return smallest;
    }
}
