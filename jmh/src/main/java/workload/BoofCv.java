package workload;

import boofcv.alg.filter.binary.ThresholdImageOps;
import boofcv.alg.misc.ImageStatistics;
import boofcv.alg.misc.PixelMath;
import boofcv.concurrency.BoofConcurrency;
import boofcv.core.image.ConvertImage;
import boofcv.struct.image.GrayF32;
import boofcv.struct.image.GrayU16;
import boofcv.struct.image.GrayU8;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** BoofCV's image operations, from its published jar, on one thread and 1280x720 pixels. */
public class BoofCv extends Workload {
    private static final int WIDTH = 1280;
    private static final int HEIGHT = 720;

    private final GrayU8 first = new GrayU8(WIDTH, HEIGHT);
    private final GrayU8 second = new GrayU8(WIDTH, HEIGHT);
    private final GrayU8 bytes = new GrayU8(WIDTH, HEIGHT);
    private final GrayU16 shorts = new GrayU16(WIDTH, HEIGHT);
    private final GrayF32 floats = new GrayF32(WIDTH, HEIGHT);
    private int total;

    @Setup
    public void fill() {
        BoofConcurrency.USE_CONCURRENT = false;
        Random random = new Random(1);
        random.nextBytes(first.data);
        random.nextBytes(second.data);
        ConvertImage.convert(second, floats);
    }

    @Override
    protected Object[] outputs() {
        return new Object[] {bytes.data, shorts.data, floats.data, total};
    }

    @Benchmark
    public void add() {
        PixelMath.add(first, second, shorts);
    }

    @Benchmark
    public void diffAbs() {
        PixelMath.diffAbs(first, second, bytes);
    }

    @Benchmark
    public void multiply() {
        PixelMath.multiply(first, 0.7, bytes);
    }

    /** Works in place, so the time includes a copy that brings back the pixels out of bounds. */
    @Benchmark
    public void boundImage() {
        bytes.setTo(first);
        PixelMath.boundImage(bytes, 30, 220);
    }

    @Benchmark
    public void threshold() {
        ThresholdImageOps.threshold(first, bytes, 128, true);
    }

    @Benchmark
    public void convertU8ToF32() {
        ConvertImage.convert(first, floats);
    }

    @Benchmark
    public void convertF32ToU8() {
        ConvertImage.convert(floats, bytes);
    }

    @Benchmark
    public void sum() {
        total = ImageStatistics.sum(first);
    }
}
