package workload.libraries;

import boofcv.alg.color.ColorRgb;
import boofcv.alg.filter.binary.ThresholdImageOps;
import boofcv.alg.filter.blur.BlurImageOps;
import boofcv.alg.filter.derivative.GradientSobel;
import boofcv.alg.misc.ImageStatistics;
import boofcv.alg.misc.PixelMath;
import boofcv.concurrency.BoofConcurrency;
import boofcv.struct.image.GrayS16;
import boofcv.struct.image.GrayU8;
import boofcv.struct.image.InterleavedU8;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** The first steps of a vision pipeline, on one thread and 640x480 pixels. */
public class BoofCv extends Library {
    private static final int WIDTH = 640;
    private static final int HEIGHT = 480;

    private final InterleavedU8 colour = new InterleavedU8(WIDTH, HEIGHT, 3);
    private final GrayU8 frame = new GrayU8(WIDTH, HEIGHT);
    private final GrayU8 previous = new GrayU8(WIDTH, HEIGHT);
    private final GrayU8 scratch = new GrayU8(WIDTH, HEIGHT);
    private final GrayU8 out = new GrayU8(WIDTH, HEIGHT);
    private final GrayS16 alongX = new GrayS16(WIDTH, HEIGHT);
    private final GrayS16 alongY = new GrayS16(WIDTH, HEIGHT);

    @Setup
    public void fill() {
        BoofConcurrency.USE_CONCURRENT = false;
        random.nextBytes(colour.data);
        random.nextBytes(frame.data);
        random.nextBytes(previous.data);
    }

    @Benchmark
    public void rgbToGray() {
        ColorRgb.rgbToGray_Weighted(colour, out);
        result = out.data;
    }

    @Benchmark
    public void gaussianBlur() {
        result = BlurImageOps.gaussian(frame, out, -1, 2, scratch).data;
    }

    @Benchmark
    public void sobel() {
        GradientSobel.process(frame, alongX, alongY, null);
        result = new short[][] {alongX.data, alongY.data};
    }

    @Benchmark
    public void motionMask() {
        PixelMath.diffAbs(frame, previous, scratch);
        ThresholdImageOps.threshold(scratch, out, 40, false);
        result = new Object[] {out.data, ImageStatistics.sum(out)};
    }
}
