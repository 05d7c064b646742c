package workload.libraries;

import java.util.stream.Stream;
import org.apache.commons.math3.linear.BlockRealMatrix;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;
import org.apache.commons.math3.util.MathArrays;
import org.openjdk.jmh.annotations.Benchmark;

/** Apache Commons Math: dense algebra, statistics and signal processing. */
public class CommonsMath extends Library {
    private static final int SIDE = 128;

    private final double[] samples = doubles(4096);
    private final double[] taps = doubles(32);
    private final BlockRealMatrix left = matrix();
    private final BlockRealMatrix right = matrix();

    private BlockRealMatrix matrix() {
        return new BlockRealMatrix(
                Stream.generate(() -> doubles(SIDE)).limit(SIDE).toArray(double[][]::new));
    }

    @Benchmark
    public void matrixProduct() {
        result = left.multiply(right).getData();
    }

    @Benchmark
    public void standardize() {
        result = StatUtils.normalize(samples);
    }

    @Benchmark
    public void convolve() {
        result = MathArrays.convolve(samples, taps);
    }

    @Benchmark
    public void fourierTransform() {
        double[][] parts = {samples.clone(), new double[samples.length]};
        FastFourierTransformer.transformInPlace(
                parts, DftNormalization.STANDARD, TransformType.FORWARD);
        result = parts;
    }
}
