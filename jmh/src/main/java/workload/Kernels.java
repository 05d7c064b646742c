package workload;

import java.util.Random;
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
    Object[] outputs() {
        return new Object[] {outBytes, outShorts, outInts, outFloats, result};
    }

    @Benchmark
    public void mapLerp() {
        for (int i = 0; i < length; i++) {
            outFloats[i] = floats[i] + (otherFloats[i] - floats[i]) * 0.3f;
        }
    }

    @Benchmark
    public void mapLastDigit() {
        for (int i = 0; i < length; i++) {
            outInts[i] = ints[i] % 10;
        }
    }

    @Benchmark
    public void mapMirror() {
        for (int from = length - 1, to = 0; from >= 0; from--) {
            outShorts[to++] = shorts[from];
        }
    }

    @Benchmark
    public void branchSoftThreshold() {
        for (int i = 0; i < length; i++) {
            float x = floats[i];
            outFloats[i] = x > 0.25f ? x - 0.25f : x < -0.25f ? x + 0.25f : 0;
        }
    }

    @Benchmark
    public void branchColourKey() {
        for (int i = 0; i < length; i++) {
            if (ints[i] >>> 24 >= 0x80) {
                outInts[i] = ints[i];
            }
        }
    }

    @Benchmark
    public void widthBrighten() {
        for (int i = 0; i < length; i++) {
            outBytes[i] = (byte) Math.min((bytes[i] & 0xFF) + 40, 255);
        }
    }

    @Benchmark
    public void widthVolume() {
        for (int i = 0; i < length; i++) {
            outShorts[i] = (short) (shorts[i] * 0.8f);
        }
    }

    @Benchmark
    public void reduceTotal() {
        long total = 0;
        for (int i = 0; i < length; i++) {
            total += ints[i];
        }
        result = total;
    }

    @Benchmark
    public void reduceSquaredError() {
        int total = 0;
        for (int i = 0; i < length; i++) {
            int error = (bytes[i] & 0xFF) - (otherBytes[i] & 0xFF);
            total += error * error;
        }
        result = total;
    }

    @Benchmark
    public void reduceCardinality() {
        int count = 0;
        for (int i = 0; i < length; i++) {
            count += Long.bitCount(longs[i]);
        }
        result = count;
    }

    @Benchmark
    public void strideStereoToMono() {
        for (int i = 0; i < length; i++) {
            outShorts[i] = (short) ((shorts[2 * i] + shorts[2 * i + 1]) >> 1);
        }
    }

    @Benchmark
    public void stridePalette() {
        for (int i = 0; i < length; i++) {
            outInts[i] = otherInts[bytes[i] & 7];
        }
    }

    @Benchmark
    public void searchFirstClipped() {
        int i = 0;
        while (i < length && Math.abs(floats[i]) <= 1) {
            i++;
        }
        result = i;
    }

    @Benchmark
    public void searchSmallest() {
        int best = 0;
        int smallest = Integer.MAX_VALUE;
        for (int i = 0; i < length; i++) {
            if (ints[i] < smallest) {
                smallest = ints[i];
                best = i;
            }
        }
        result = best;
    }

    @Benchmark
    public void recurrenceDeltas() {
        int previous = 0;
        for (int i = 0; i < length; i++) {
            outInts[i] = ints[i] - previous;
            previous = ints[i];
        }
    }

    @Benchmark
    public void recurrenceOffsets() {
        int offset = 0;
        for (int i = 0; i < length; i++) {
            outInts[i] = offset;
            offset += bytes[i] & 0xFF;
        }
    }

    @Benchmark
    public void nestConvolve() {
        for (int i = 0; i < length; i++) {
            float sum = 0;
            for (int tap = 0; tap < TAPS; tap++) {
                sum += floats[i + tap] * otherFloats[tap];
            }
            outFloats[i] = sum;
        }
    }
}
