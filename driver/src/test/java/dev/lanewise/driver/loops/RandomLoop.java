package dev.lanewise.driver.loops;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** A generated method, with the statements of its draft that it keeps. */
record RandomLoop(String name, Draft draft, List<String> options, List<String> statements) {
    /** A loop and how it fails. */
    record Failure(RandomLoop loop, AssertionError error) {
        /** A test file that starts with the complaint. */
        String asFile() {
            StringWriter trace = new StringWriter();
            if (error.getCause() instanceof Throwable bug) {
                bug.printStackTrace(new PrintWriter(trace));
            }
            return (error.getMessage() + "\n" + trace)
                            .lines()
                            .map(line -> "// | " + line + "\n")
                            .collect(joining())
                    + loop.source();
        }
    }

    /** Longer statements take most of the compiler's time, and are seldom vectorized. */
    private static final int MOST_CHARACTERS = 560;

    /** The same seed and number give the same loop. */
    static RandomLoop generate(long seed, int number) {
        RandomGenerator random = new SplittableRandom(seed * 1_000_003 + number).split();
        Draft draft;
        do {
            draft = new Draft(random);
            for (int count = draft.pick(List.of(1, 1, 2, 2, 2, 3, 4)); count > 0; count--) {
                Kind.addAny(draft);
            }
        } while (String.join("", draft.body).length() > MOST_CHARACTERS);
        return new RandomLoop("loop" + number, draft, optionsFor(draft), List.copyOf(draft.body));
    }

    private static List<String> optionsFor(Draft draft) {
        RandomGenerator random = draft.random;
        List<String> options = new ArrayList<>();
        if (random.nextInt(20) == 0) {
            options.add("cost-model");
        }
        boolean forcesLanes = random.nextBoolean();
        if (forcesLanes) {
            options.add("lanes " + draft.pick("2", "2", "4", "4", "4", "8", "8", "16", "32"));
        }
        if (forcesLanes || random.nextBoolean()) {
            options.add(
                    "unroll " + draft.pick("1", "1", "1", "1", "2", "2", forcesLanes ? "1" : "4"));
        }
        if (random.nextInt(3) == 0) {
            options.add("tail " + draft.pick("scalar", "epilogue", "masked", "explicit length"));
        }
        return options;
    }

    /** The same loop, compiled as the agent does it: with no check after each pass. */
    RandomLoop unverified() {
        List<String> more = new ArrayList<>(options);
        more.add("unverified");
        return new RandomLoop(name, draft, more, statements);
    }

    /** One run of javac serves many loops. */
    static LoopFile compile(List<RandomLoop> loops) {
        return LoopFile.compile(loops.stream().map(RandomLoop::source).collect(joining()));
    }

    /** The loop as a test file. */
    String source() {
        return draft.source(name, String.join(", ", options), statements);
    }

    /** The failure of the smallest part of this loop that fails on an engine, if any does. */
    Optional<Failure> smallestFailure(Engine engine) {
        return failure(engine).map(first -> shrink(first, engine));
    }

    private Optional<Failure> failure(Engine engine) {
        LoopFile file = LoopFile.compile(source());
        try {
            new Harness(file, engine).check(file.named(name));
            return Optional.empty();
        } catch (AssertionError error) {
            return Optional.of(new Failure(this, error));
        }
    }

    /** Drops each statement and each option without which the loop still fails. */
    private Failure shrink(Failure first, Engine engine) {
        Failure smallest = first;
        for (int index = statements.size() - 1; index >= 0; index--) {
            List<String> rest = without(smallest.loop.statements, index);
            smallest = new RandomLoop(name, draft, options, rest).failure(engine).orElse(smallest);
        }
        List<String> needed = smallest.loop.statements;
        for (int index = options.size() - 1; index >= 0; index--) {
            List<String> rest = without(smallest.loop.options, index);
            smallest = new RandomLoop(name, draft, rest, needed).failure(engine).orElse(smallest);
        }
        return smallest;
    }

    private static List<String> without(List<String> items, int index) {
        List<String> rest = new ArrayList<>(items);
        rest.remove(index);
        return rest;
    }
}
