package workload;

import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import kernels.Branches;
import kernels.Maps;
import kernels.Nests;
import kernels.Recurrences;
import kernels.Reductions;
import kernels.Searches;
import kernels.Strides;
import kernels.Widths;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * Small loops of each kind, on random data, in any {@link Way}. A benchmark's name is its kind and
 * then its kernel's.
 */
@Measurement(iterations = 40, time = 25, timeUnit = TimeUnit.MILLISECONDS)
public class Kernels extends Workload {
    private static final int TAPS = 9;
    private static final int LONGEST_MOVED = 1 << 16;
    private static final int PAGE_BYTES = 4096;

    private static final MethodHandle LERP = kernel(Maps.class, "lerp");
    private static final MethodHandle LAST_DIGIT = kernel(Maps.class, "lastDigit");
    private static final MethodHandle MIRROR = kernel(Maps.class, "mirror");
    private static final MethodHandle SOFT_THRESHOLD = kernel(Branches.class, "softThreshold");
    private static final MethodHandle COLOUR_KEY = kernel(Branches.class, "colourKey");
    private static final MethodHandle BRIGHTEN = kernel(Widths.class, "brighten");
    private static final MethodHandle VOLUME = kernel(Widths.class, "volume");
    private static final MethodHandle TOTAL = kernel(Reductions.class, "total");
    private static final MethodHandle SQUARED_ERROR = kernel(Reductions.class, "squaredError");
    private static final MethodHandle CARDINALITY = kernel(Reductions.class, "cardinality");
    private static final MethodHandle STEREO_TO_MONO = kernel(Strides.class, "stereoToMono");
    private static final MethodHandle PALETTE = kernel(Strides.class, "palette");
    private static final MethodHandle FIRST_CLIPPED = kernel(Searches.class, "firstClipped");
    private static final MethodHandle SMALLEST = kernel(Searches.class, "smallest");
    private static final MethodHandle DELTAS = kernel(Recurrences.class, "deltas");
    private static final MethodHandle OFFSETS = kernel(Recurrences.class, "offsets");
    private static final MethodHandle CONVOLVE = kernel(Nests.class, "convolve");

    @Param({"100", "2003", "500009"})
    int length;

    private final Random places = new Random(2);
    private final List<byte[]> gaps = new ArrayList<>();
    private byte[] bytes;
    private byte[] otherBytes;
    private short[] shorts;
    private int[] ints;
    private int[] otherInts;
    private long[] longs;
    private float[] floats;
    private float[] otherFloats;
    private byte[] outBytes;
    private short[] outShorts;
    private int[] outInts;
    private float[] outFloats;
    private long result;

    private static MethodHandle kernel(Class<?> owner, String name) {
        return Way.current().kernel(owner, name);
    }

    /** Inputs are longer than {@code length}, for the loops that stride or look ahead. */
    @Setup
    public void fill() {
        int size = 4 * length + TAPS;
        Random random = new Random(1);
        ints = random.ints(size).toArray();
        otherInts = random.ints(size).toArray();
        longs = random.longs(size).toArray();
        bytes = new byte[size];
        otherBytes = new byte[size];
        shorts = new short[size];
        floats = new float[size];
        otherFloats = new float[size];
        random.nextBytes(bytes);
        random.nextBytes(otherBytes);
        for (int i = 0; i < size; i++) {
            shorts[i] = (short) random.nextInt();
            floats[i] = random.nextFloat(-1, 1);
            otherFloats[i] = random.nextFloat(-1, 1);
        }
        outBytes = new byte[length];
        outShorts = new short[length];
        outInts = new int[length];
        outFloats = new float[length];
    }

    /**
     * Where small arrays lie, in their cache lines and pages, can change a time twofold. So each
     * iteration draws new places. Large arrays get regions of their own, whatever lies before them.
     */
    @Setup(Level.Iteration)
    public void moveArrays() {
        if (length <= LONGEST_MOVED) {
            gaps.clear();
            bytes = afterGap(bytes::clone);
            otherBytes = afterGap(otherBytes::clone);
            shorts = afterGap(shorts::clone);
            ints = afterGap(ints::clone);
            longs = afterGap(longs::clone);
            floats = afterGap(floats::clone);
            otherFloats = afterGap(otherFloats::clone);
            outBytes = afterGap(outBytes::clone);
            outShorts = afterGap(outShorts::clone);
            outInts = afterGap(outInts::clone);
            outFloats = afterGap(outFloats::clone);
        }
    }

    private <T> T afterGap(Supplier<T> allocation) {
        gaps.add(new byte[places.nextInt(PAGE_BYTES)]);
        return allocation.get();
    }

    @Override
    protected Object[] outputs() {
        return new Object[] {outBytes, outShorts, outInts, outFloats, result};
    }

    @Benchmark
    public void mapLerp() throws Throwable {
        LERP.invokeExact(floats, otherFloats, outFloats, length);
    }

    @Benchmark
    public void mapLastDigit() throws Throwable {
        LAST_DIGIT.invokeExact(ints, outInts, length);
    }

    @Benchmark
    public void mapMirror() throws Throwable {
        MIRROR.invokeExact(shorts, outShorts, length);
    }

    @Benchmark
    public void branchSoftThreshold() throws Throwable {
        SOFT_THRESHOLD.invokeExact(floats, outFloats, length);
    }

    @Benchmark
    public void branchColourKey() throws Throwable {
        COLOUR_KEY.invokeExact(ints, outInts, length);
    }

    @Benchmark
    public void widthBrighten() throws Throwable {
        BRIGHTEN.invokeExact(bytes, outBytes, length);
    }

    @Benchmark
    public void widthVolume() throws Throwable {
        VOLUME.invokeExact(shorts, outShorts, length);
    }

    @Benchmark
    public void reduceTotal() throws Throwable {
        result = (long) TOTAL.invokeExact(ints, length);
    }

    @Benchmark
    public void reduceSquaredError() throws Throwable {
        result = (int) SQUARED_ERROR.invokeExact(bytes, otherBytes, length);
    }

    @Benchmark
    public void reduceCardinality() throws Throwable {
        result = (int) CARDINALITY.invokeExact(longs, length);
    }

    @Benchmark
    public void strideStereoToMono() throws Throwable {
        STEREO_TO_MONO.invokeExact(shorts, outShorts, length);
    }

    @Benchmark
    public void stridePalette() throws Throwable {
        PALETTE.invokeExact(bytes, otherInts, outInts, length);
    }

    @Benchmark
    public void searchFirstClipped() throws Throwable {
        result = (int) FIRST_CLIPPED.invokeExact(floats, length);
    }

    @Benchmark
    public void searchSmallest() throws Throwable {
        result = (int) SMALLEST.invokeExact(ints, length);
    }

    @Benchmark
    public void recurrenceDeltas() throws Throwable {
        DELTAS.invokeExact(ints, outInts, length);
    }

    @Benchmark
    public void recurrenceOffsets() throws Throwable {
        OFFSETS.invokeExact(bytes, outInts, length);
    }

    @Benchmark
    public void nestConvolve() throws Throwable {
        CONVOLVE.invokeExact(floats, otherFloats, outFloats, TAPS, length);
    }
}
