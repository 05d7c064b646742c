package workload;

import java.util.Random;
import kernels.Branches;
import kernels.Maps;
import kernels.Nests;
import kernels.Recurrences;
import kernels.Reductions;
import kernels.Searches;
import kernels.Strides;
import kernels.Widths;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Small loops of each kind, on random data. A benchmark's name begins with its kind. */
public class Kernels extends Workload {
    private static final int TAPS = 9;

    @Param("2003")
    int length;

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

    @Override
    protected Object[] outputs() {
        return new Object[] {outBytes, outShorts, outInts, outFloats, result};
    }

    @Benchmark
    public void mapLerp() {
        Maps.lerp(floats, otherFloats, outFloats, length);
    }

    @Benchmark
    public void mapLastDigit() {
        Maps.lastDigit(ints, outInts, length);
    }

    @Benchmark
    public void mapMirror() {
        Maps.mirror(shorts, outShorts, length);
    }

    @Benchmark
    public void branchSoftThreshold() {
        Branches.softThreshold(floats, outFloats, length);
    }

    @Benchmark
    public void branchColourKey() {
        Branches.colourKey(ints, outInts, length);
    }

    @Benchmark
    public void widthBrighten() {
        Widths.brighten(bytes, outBytes, length);
    }

    @Benchmark
    public void widthVolume() {
        Widths.volume(shorts, outShorts, length);
    }

    @Benchmark
    public void reduceTotal() {
        result = Reductions.total(ints, length);
    }

    @Benchmark
    public void reduceSquaredError() {
        result = Reductions.squaredError(bytes, otherBytes, length);
    }

    @Benchmark
    public void reduceCardinality() {
        result = Reductions.cardinality(longs, length);
    }

    @Benchmark
    public void strideStereoToMono() {
        Strides.stereoToMono(shorts, outShorts, length);
    }

    @Benchmark
    public void stridePalette() {
        Strides.palette(bytes, otherInts, outInts, length);
    }

    @Benchmark
    public void searchFirstClipped() {
        result = Searches.firstClipped(floats, length);
    }

    @Benchmark
    public void searchSmallest() {
        result = Searches.smallest(ints, length);
    }

    @Benchmark
    public void recurrenceDeltas() {
        Recurrences.deltas(ints, outInts, length);
    }

    @Benchmark
    public void recurrenceOffsets() {
        Recurrences.offsets(bytes, outInts, length);
    }

    @Benchmark
    public void nestConvolve() {
        Nests.convolve(floats, otherFloats, outFloats, TAPS, length);
    }
}
