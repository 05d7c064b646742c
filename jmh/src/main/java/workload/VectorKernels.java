package workload;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.I2L;
import static jdk.incubator.vector.VectorOperators.I2S;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.MIN;
import static jdk.incubator.vector.VectorOperators.SUADD;
import static jdk.incubator.vector.VectorOperators.SUSUB;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;
import kernels.Branches;
import kernels.Maps;
import kernels.Nests;
import kernels.Recurrences;
import kernels.Reductions;
import kernels.Searches;
import kernels.Strides;
import kernels.Widths;

/**
 * Ten of the {@link Kernels}, one or two of each kind, written for speed with the Vector API. They
 * take their outputs to be apart from their inputs, and so may finish with a vector that overlaps
 * the one before it. That is cheaper than a mask, and needs no masked instructions.
 */
public final class VectorKernels {
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Short> SHORTS = ShortVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;

    private static final VectorShape HALF = VectorShape.forBitSize(INTS.vectorBitSize() / 2);
    private static final VectorSpecies<Short> HALF_SHORTS = SHORTS.withShape(HALF);
    private static final VectorSpecies<Integer> HALF_INTS = INTS.withShape(HALF);
    private static final VectorShuffle<Short> REVERSE =
            VectorShuffle.fromOp(SHORTS, lane -> SHORTS.length() - 1 - lane);

    /** The elements whose minimum is taken in lanes before it is compared with the best so far. */
    private static final int BLOCK = 16 * INTS.length();

    private VectorKernels() {}

    public static void lerp(float[] x, float[] y, float[] out, int n) {
        int last = n - FLOATS.length();
        if (last < 0) {
            Maps.lerp(x, y, out, n);
            return;
        }
        for (int i = 0; i < last; i += FLOATS.length()) {
            lerpAt(x, y, out, i);
        }
        lerpAt(x, y, out, last);
    }

    private static void lerpAt(float[] x, float[] y, float[] out, int i) {
        FloatVector from = FloatVector.fromArray(FLOATS, x, i);
        FloatVector.fromArray(FLOATS, y, i).sub(from).mul(0.3f).add(from).intoArray(out, i);
    }

    public static void mirror(short[] a, short[] out, int n) {
        int last = n - SHORTS.length();
        if (last < 0) {
            Maps.mirror(a, out, n);
            return;
        }
        for (int i = 0; i < last; i += SHORTS.length()) {
            ShortVector.fromArray(SHORTS, a, last - i).rearrange(REVERSE).intoArray(out, i);
        }
        ShortVector.fromArray(SHORTS, a, 0).rearrange(REVERSE).intoArray(out, last);
    }

    public static void softThreshold(float[] x, float[] out, int n) {
        int last = n - FLOATS.length();
        if (last < 0) {
            Branches.softThreshold(x, out, n);
            return;
        }
        for (int i = 0; i < last; i += FLOATS.length()) {
            softThresholdAt(x, out, i);
        }
        softThresholdAt(x, out, last);
    }

    private static void softThresholdAt(float[] x, float[] out, int i) {
        FloatVector v = FloatVector.fromArray(FLOATS, x, i);
        FloatVector.zero(FLOATS)
                .blend(v.add(0.25f), v.compare(LT, -0.25f))
                .blend(v.sub(0.25f), v.compare(GT, 0.25f))
                .intoArray(out, i);
    }

    public static void brighten(byte[] a, byte[] out, int n) {
        int last = n - BYTES.length();
        if (last < 0) {
            Widths.brighten(a, out, n);
            return;
        }
        for (int i = 0; i < last; i += BYTES.length()) {
            ByteVector.fromArray(BYTES, a, i).lanewise(SUADD, (byte) 40).intoArray(out, i);
        }
        ByteVector.fromArray(BYTES, a, last).lanewise(SUADD, (byte) 40).intoArray(out, last);
    }

    public static long total(int[] a, int n) {
        int lanes = LONGS.length();
        LongVector first = LongVector.zero(LONGS);
        LongVector second = first;
        LongVector third = first;
        LongVector fourth = first;
        int i = 0;
        for (; i <= n - 4 * lanes; i += 4 * lanes) {
            first = first.add(widened(a, i));
            second = second.add(widened(a, i + lanes));
            third = third.add(widened(a, i + 2 * lanes));
            fourth = fourth.add(widened(a, i + 3 * lanes));
        }
        for (; i <= n - lanes; i += lanes) {
            first = first.add(widened(a, i));
        }
        long total = first.add(second).add(third.add(fourth)).reduceLanes(ADD);
        for (; i < n; i++) {
            total += a[i];
        }
        return total;
    }

    private static LongVector widened(int[] a, int i) {
        return (LongVector) IntVector.fromArray(HALF_INTS, a, i).convertShape(I2L, LONGS, 0);
    }

    /** A distance's square fits 16 bits, so even and odd lanes widen in place, with no shuffle. */
    public static int squaredError(byte[] a, byte[] b, int n) {
        int last = n - BYTES.length();
        if (last < 0) {
            return Reductions.squaredError(a, b, n);
        }
        IntVector total = IntVector.zero(INTS);
        int i = 0;
        for (; i < last; i += BYTES.length()) {
            total = total.add(squares(distances(a, b, i)));
        }
        VectorMask<Byte> counted = BYTES.indexInRange(0, i - last);
        return total.add(squares(distances(a, b, last).blend(0, counted))).reduceLanes(ADD);
    }

    private static ByteVector distances(byte[] a, byte[] b, int i) {
        ByteVector x = ByteVector.fromArray(BYTES, a, i);
        ByteVector y = ByteVector.fromArray(BYTES, b, i);
        return x.lanewise(SUSUB, y).or(y.lanewise(SUSUB, x));
    }

    private static IntVector squares(ByteVector distances) {
        ShortVector pairs = distances.reinterpretAsShorts();
        ShortVector even = pairs.and((short) 0xFF);
        ShortVector odd = pairs.lanewise(LSHR, 8);
        return halvesAdded(even.mul(even).reinterpretAsInts())
                .add(halvesAdded(odd.mul(odd).reinterpretAsInts()));
    }

    private static IntVector halvesAdded(IntVector pairs) {
        return pairs.and(0xFFFF).add(pairs.lanewise(LSHR, 16));
    }

    public static void stereoToMono(short[] a, short[] out, int n) {
        int last = n - INTS.length();
        if (last < 0) {
            Strides.stereoToMono(a, out, n);
            return;
        }
        for (int i = 0; i < last; i += INTS.length()) {
            monoAt(a, out, i);
        }
        monoAt(a, out, last);
    }

    private static void monoAt(short[] a, short[] out, int i) {
        IntVector frames = ShortVector.fromArray(SHORTS, a, 2 * i).reinterpretAsInts();
        IntVector sums =
                frames.lanewise(LSHL, 16).lanewise(ASHR, 16).add(frames.lanewise(ASHR, 16));
        ((ShortVector) sums.lanewise(ASHR, 1).convertShape(I2S, HALF_SHORTS, 0)).intoArray(out, i);
    }

    /** Finds the first block that holds the minimum, and then searches only that. */
    public static int smallest(int[] a, int n) {
        int lanes = INTS.length();
        if (n < lanes) {
            return Searches.smallest(a, n);
        }
        int smallest = Integer.MAX_VALUE;
        int best = 0;
        for (int start = 0; start < n; start += BLOCK) {
            int least = leastOf(a, start, Math.min(start + BLOCK, n));
            if (least < smallest) {
                smallest = least;
                best = start;
            }
        }
        for (int i = best; ; i += lanes) {
            int at = Math.min(i, n - lanes);
            VectorMask<Integer> found = IntVector.fromArray(INTS, a, at).eq(smallest);
            if (found.anyTrue()) {
                return at + found.firstTrue();
            }
        }
    }

    /** A block that is shorter than a vector takes in some of the one before it. */
    private static int leastOf(int[] a, int start, int end) {
        int lanes = INTS.length();
        IntVector even = IntVector.fromArray(INTS, a, end - lanes);
        IntVector odd = even;
        int i = start;
        for (; i <= end - 2 * lanes; i += 2 * lanes) {
            even = even.min(IntVector.fromArray(INTS, a, i));
            odd = odd.min(IntVector.fromArray(INTS, a, i + lanes));
        }
        return even.min(odd)
                .min(IntVector.fromArray(INTS, a, Math.min(i, end - lanes)))
                .reduceLanes(MIN);
    }

    public static void deltas(int[] a, int[] out, int n) {
        int last = n - INTS.length();
        if (last < 1) {
            Recurrences.deltas(a, out, n);
            return;
        }
        out[0] = a[0];
        for (int i = 1; i < last; i += INTS.length()) {
            deltasAt(a, out, i);
        }
        deltasAt(a, out, last);
    }

    private static void deltasAt(int[] a, int[] out, int i) {
        IntVector.fromArray(INTS, a, i).sub(IntVector.fromArray(INTS, a, i - 1)).intoArray(out, i);
    }

    /**
     * Each lane keeps one output's sum, in Java's order, and four vectors hide the additions'
     * latency.
     */
    public static void convolve(float[] x, float[] weights, float[] out, int taps, int n) {
        int lanes = FLOATS.length();
        if (n < lanes) {
            Nests.convolve(x, weights, out, taps, n);
            return;
        }
        int i = 0;
        for (; i <= n - 4 * lanes; i += 4 * lanes) {
            FloatVector first = FloatVector.zero(FLOATS);
            FloatVector second = first;
            FloatVector third = first;
            FloatVector fourth = first;
            for (int tap = 0; tap < taps; tap++) {
                FloatVector weight = FloatVector.broadcast(FLOATS, weights[tap]);
                first = first.add(FloatVector.fromArray(FLOATS, x, i + tap).mul(weight));
                second = second.add(FloatVector.fromArray(FLOATS, x, i + tap + lanes).mul(weight));
                third =
                        third.add(
                                FloatVector.fromArray(FLOATS, x, i + tap + 2 * lanes).mul(weight));
                fourth =
                        fourth.add(
                                FloatVector.fromArray(FLOATS, x, i + tap + 3 * lanes).mul(weight));
            }
            first.intoArray(out, i);
            second.intoArray(out, i + lanes);
            third.intoArray(out, i + 2 * lanes);
            fourth.intoArray(out, i + 3 * lanes);
        }
        for (; i < n; i += lanes) {
            int at = Math.min(i, n - lanes);
            FloatVector sum = FloatVector.zero(FLOATS);
            for (int tap = 0; tap < taps; tap++) {
                sum = sum.add(FloatVector.fromArray(FLOATS, x, at + tap).mul(weights[tap]));
            }
            sum.intoArray(out, at);
        }
    }
}
