package dev.lanewise.driver.loops;

import dev.lanewise.driver.loops.Campaign.Ending;
import dev.lanewise.driver.loops.RandomLoop.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Runs a range of a {@link Campaign}'s programs in order, and prints how each one ends. */
final class CampaignWorker {
    private static final int BATCH = 200;

    /**
     * The checks after each pass double the compiler's time. This is prime to the engines' turns.
     */
    private static final int VERIFY_INTERVAL = 7;

    private CampaignWorker() {}

    /** Takes the folder for failures, the seed, the first program and the end. */
    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        long seed = Long.parseLong(args[1]);
        int end = Integer.parseInt(args[3]);
        for (int first = Integer.parseInt(args[2]); first < end && isHeard(); first += BATCH) {
            List<RandomLoop> loops =
                    IntStream.range(first, Math.min(first + BATCH, end))
                            .mapToObj(number -> program(seed, number))
                            .toList();
            LoopFile file = RandomLoop.compile(loops);
            for (int i = 0; i < loops.size(); i++) {
                System.out.println(
                        run(loops.get(i), file, InstructionSet.engineOf(first + i), folder));
            }
        }
    }

    private static RandomLoop program(long seed, int number) {
        RandomLoop loop = RandomLoop.generate(seed, number);
        return number % VERIFY_INTERVAL == 0 ? loop : loop.unverified();
    }

    /** False once the campaign has been stopped. */
    private static boolean isHeard() {
        return !System.out.checkError();
    }

    private static Ending run(RandomLoop loop, LoopFile file, Engine engine, Path folder)
            throws IOException {
        if (!engine.isAvailable()) {
            return Ending.SKIPPED;
        }
        try {
            return new Harness(file, engine).check(file.named(loop.name()))
                    ? Ending.VECTOR
                    : Ending.SCALAR;
        } catch (AssertionError error) {
            Failure failure = loop.smallestFailure(engine).orElse(new Failure(loop, error));
            Files.writeString(Campaign.fileOf(folder, loop), failure.asFile());
            return Ending.FAILED;
        }
    }
}
