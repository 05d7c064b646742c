package example;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;

/**
 * The program that {@code lanewise demo} runs. It is plain Java and knows nothing of Lanewise.
 *
 * <p>For each step it prints a line of three fields between tabs: the name, the nanoseconds of the
 * fastest call, and a hash of the last call's output.
 */
public final class Studio {
    private static final int WIDTH = 1280;
    private static final int HEIGHT = 720;
    private static final int SAMPLES = 48_000;
    private static final Duration TURN = Duration.ofMillis(10);

    private final Random random = new Random(1);
    private final List<Step> steps = new ArrayList<>();
    private int answer;

    private Studio() {}

    /** Takes the milliseconds for which the steps take turns, as they would on a stream. */
    public static void main(String[] arguments) {
        Studio studio = new Studio();
        studio.addPictureSteps();
        studio.addSoundSteps();
        long duration = Duration.ofMillis(Long.parseLong(arguments[0])).toNanos();
        long start = System.nanoTime();
        do {
            studio.steps.forEach(Step::takeTurn);
        } while (System.nanoTime() - start < duration);
        for (Step step : studio.steps) {
            System.out.println(step.name + "\t" + step.fastest + "\t" + step.lastHash);
        }
    }

    private void addPictureSteps() {
        Picture first = picture();
        Picture second = picture();
        Picture out = new Picture(WIDTH, HEIGHT);
        IntSupplier hash = () -> Arrays.hashCode(out.pixels);
        step("image: contrast", () -> out.contrast(first, 90), hash);
        step("image: cross-fade", () -> out.crossFade(first, second, 77), hash);
        step("image: find edges", () -> out.edges(first), hash);
        step("image: detect motion", () -> answer = first.changedPixels(second, 25), () -> answer);
    }

    private void addSoundSteps() {
        float[] voice = tone(220);
        float[] compressed = new float[SAMPLES];
        short[] first = new short[SAMPLES];
        short[] second = new short[SAMPLES];
        short[] out = new short[SAMPLES];
        Audio.toPcm(tone(330), second);
        step(
                "audio: compress",
                () -> Audio.compress(voice, compressed, 0.5f, 0.25f),
                () -> Arrays.hashCode(compressed));
        step(
                "audio: convert to PCM",
                () -> Audio.toPcm(voice, first),
                () -> Arrays.hashCode(first));
        step("audio: mix", () -> Audio.mix(first, second, out), () -> Arrays.hashCode(out));
        step("audio: find the peak", () -> answer = Audio.peak(second), () -> answer);
    }

    /** Smooth shapes with a little grain, as in a photograph. */
    private Picture picture() {
        Picture picture = new Picture(WIDTH, HEIGHT);
        double phase = random.nextDouble(Math.TAU);
        for (int i = 0; i < picture.pixels.length; i++) {
            int x = i % WIDTH;
            int y = i / WIDTH;
            double shape = StrictMath.sin(x / 90.0 + phase) * StrictMath.cos(y / 70.0);
            picture.pixels[i] = (byte) (120 + 110 * shape + random.nextInt(16));
        }
        return picture;
    }

    /** One second of a note with a little hiss. */
    private float[] tone(int hertz) {
        float[] samples = new float[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            double wave = StrictMath.sin(Math.TAU * hertz * i / SAMPLES);
            samples[i] = (float) (0.8 * wave) + random.nextFloat(-0.05f, 0.05f);
        }
        return samples;
    }

    private void step(String name, Runnable work, IntSupplier hash) {
        steps.add(new Step(name, work, hash));
    }

    private static final class Step {
        private final String name;
        private final Runnable work;
        private final IntSupplier hash;
        private long fastest = Long.MAX_VALUE;
        private int lastHash;

        Step(String name, Runnable work, IntSupplier hash) {
            this.name = name;
            this.work = work;
            this.hash = hash;
        }

        void takeTurn() {
            long start = System.nanoTime();
            long now = start;
            while (now - start < TURN.toNanos()) {
                long before = now;
                work.run();
                now = System.nanoTime();
                fastest = Math.min(fastest, now - before);
            }
            lastHash = hash.getAsInt();
        }
    }
}
