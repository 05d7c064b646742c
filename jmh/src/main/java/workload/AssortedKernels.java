package workload;

import java.util.Random;
import kernels.Assorted;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The loops of {@link Assorted}, on random data. Every search runs to its end. */
public class AssortedKernels extends Workload {
    @Param("2003")
    int length;

    @Param("7")
    int divisor;

    @Param("13")
    int taps;

    private int side;
    private byte[] bytes;
    private double[] doubles;
    private float[] floats;
    private int[] ints;
    private byte[] otherBytes;
    private float[] otherFloats;
    private short[] otherShorts;
    private byte[] outBytes;
    private double[] outDoubles;
    private float[] outFloats;
    private int[] outInts;
    private long[] outLongs;
    private short[] outShorts;
    private int[] positiveInts;
    private short[] positiveShorts;
    private short[] shorts;
    private int[] sortedInts;
    private byte[] textBytes;
    private char[] textChars;
    private long result;
    private double fraction;

    @Setup
    public void fill() {
        int size = 4 * length + 256;
        side = (int) Math.ceil(Math.sqrt(length));
        bytes = new byte[size];
        doubles = new double[size];
        floats = new float[size];
        ints = new int[size];
        otherBytes = new byte[size];
        otherFloats = new float[size];
        otherShorts = new short[size];
        outBytes = new byte[size];
        outDoubles = new double[size];
        outFloats = new float[size];
        outInts = new int[size];
        outLongs = new long[size];
        outShorts = new short[size];
        positiveInts = new int[size];
        positiveShorts = new short[size];
        shorts = new short[size];
        sortedInts = new int[size];
        textBytes = new byte[size];
        textChars = new char[size];
        Random random = new Random(1);
        for (int i = 0; i < size; i++) {
            bytes[i] = (byte) random.nextInt();
            doubles[i] = random.nextDouble(-1, 1);
            floats[i] = random.nextFloat(-1, 1);
            ints[i] = random.nextInt();
            otherBytes[i] = (byte) random.nextInt();
            otherFloats[i] = random.nextFloat(-1, 1);
            otherShorts[i] = (short) random.nextInt();
            positiveInts[i] = random.nextInt(1, 30_000);
            positiveShorts[i] = (short) random.nextInt(1, 30_000);
            shorts[i] = (short) random.nextInt();
            sortedInts[i] = 3 * i;
            textBytes[i] = (byte) random.nextInt(32, 127);
            textChars[i] = (char) random.nextInt(32, 127);
        }
    }

    @Override
    protected Object[] outputs() {
        return new Object[] {
            outBytes, outDoubles, outFloats, outInts, outLongs, outShorts, result, fraction
        };
    }

    @Benchmark
    public void crossFade() {
        Assorted.crossFade(floats, otherFloats, outFloats, 0.125f, length);
    }

    @Benchmark
    public void splitMinutes() {
        Assorted.splitMinutes(positiveInts, outInts, divisor, length);
    }

    @Benchmark
    public void centralSlope() {
        Assorted.centralSlope(doubles, outDoubles, length);
    }

    @Benchmark
    public void scrambleKeys() {
        Assorted.scrambleKeys(ints, outInts, 3, length);
    }

    @Benchmark
    public void deadZone() {
        Assorted.deadZone(floats, outFloats, 0.125f, length);
    }

    @Benchmark
    public void rotateLetters() {
        Assorted.rotateLetters(textBytes, outBytes, length);
    }

    @Benchmark
    public void sumOutside() {
        result = Assorted.sumOutside(shorts, 3, 5, length);
    }

    @Benchmark
    public void darken() {
        Assorted.darken(bytes, outBytes, length);
    }

    @Benchmark
    public void mixSamples() {
        Assorted.mixSamples(shorts, otherShorts, outShorts, length);
    }

    @Benchmark
    public void samplesToUnit() {
        Assorted.samplesToUnit(shorts, outDoubles, length);
    }

    @Benchmark
    public void sampleEnergy() {
        result = Assorted.sampleEnergy(shorts, length);
    }

    @Benchmark
    public void darkestPixel() {
        result = Assorted.darkestPixel(bytes, length);
    }

    @Benchmark
    public void peakLevel() {
        fraction = Assorted.peakLevel(floats, length);
    }

    @Benchmark
    public void countChanges() {
        result = Assorted.countChanges(textChars, length);
    }

    @Benchmark
    public void swapRedBlue() {
        Assorted.swapRedBlue(bytes, outBytes, length);
    }

    @Benchmark
    public void downmix() {
        Assorted.downmix(floats, outFloats, length);
    }

    @Benchmark
    public void writeShorts() {
        Assorted.writeShorts(shorts, outBytes, length);
    }

    @Benchmark
    public void sextets() {
        Assorted.sextets(bytes, otherBytes, outBytes, length);
    }

    @Benchmark
    public void firstControl() {
        result = Assorted.firstControl(textBytes, length);
    }

    @Benchmark
    public void firstDescent() {
        result = Assorted.firstDescent(sortedInts, length);
    }

    @Benchmark
    public void lastIndexOf() {
        result = Assorted.lastIndexOf(positiveShorts, -1, length);
    }

    @Benchmark
    public void nearest() {
        result = Assorted.nearest(doubles, 0.125, length);
    }

    @Benchmark
    public void shiftHash() {
        result = Assorted.shiftHash(textChars, length);
    }

    @Benchmark
    public void runningParity() {
        Assorted.runningParity(ints, outInts, length);
    }

    @Benchmark
    public void undoDeltas() {
        Assorted.undoDeltas(bytes, outBytes, length);
    }

    @Benchmark
    public void dropBlanks() {
        result = Assorted.dropBlanks(textBytes, outBytes, length);
    }

    @Benchmark
    public void signBitmap() {
        Assorted.signBitmap(ints, outLongs, length);
    }

    @Benchmark
    public void movingMean() {
        Assorted.movingMean(doubles, outDoubles, taps, length);
    }

    @Benchmark
    public void columnNorms() {
        Assorted.columnNorms(floats, outFloats, side);
    }

    @Benchmark
    public void newtonSteps() {
        Assorted.newtonSteps(floats, outInts, length);
    }
}
