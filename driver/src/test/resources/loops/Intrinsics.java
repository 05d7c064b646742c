/** The methods of Math and of the boxes. */
class Intrinsics {
    // remark: vectorized
    static void intMinMaxAbs(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) a[i] = Math.max(Math.abs(a[i]), b[i]) - Math.min(a[i], b[i]);
    }

    // remark: vectorized
    static void longMinMaxAbs(long[] a, long[] b, int n) {
        for (int i = 0; i < n; i++) a[i] = Math.max(Math.abs(a[i]), b[i]) - Math.min(a[i], b[i]);
    }

    // remark: vectorized
    static void floatMinMax(float[] x, float[] y, float[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = Math.min(x[i], y[i]);
            y[i] = Math.max(x[i], y[i]);
        }
    }

    // remark: vectorized
    static void doubleMinMax(double[] x, double[] y, double[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = Math.min(x[i], y[i]);
            y[i] = Math.max(x[i], y[i]);
        }
    }

    // remark: vectorized
    static void roots(float[] x, double[] y, int n) {
        for (int i = 0; i < n; i++) {
            x[i] = (float) Math.sqrt(Math.abs(x[i]));
            y[i] = Math.sqrt(y[i]) + Math.abs(y[i]);
        }
    }

    // targets: x86-64-v3, x86-64-v4, arm
    // remark: vectorized
    static void fused(float[] x, float[] y, double[] u, double[] v, int n) {
        for (int i = 0; i < n; i++) {
            y[i] = Math.fma(x[i], x[i], y[i]);
            v[i] = Math.fma(u[i], 0.1, v[i]);
        }
    }

    // remark: vectorized
    static void roundings(double[] x, double[] down, double[] up, int n) {
        for (int i = 0; i < n; i++) {
            down[i] = Math.floor(x[i]);
            up[i] = Math.ceil(x[i]);
            x[i] = Math.rint(x[i]);
        }
    }

    // remark: vectorized
    static void round(float[] x, double[] y, long[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = Math.round(x[i]) ^ Math.round(y[i]);
    }

    // remark: vectorized
    static void classify(float[] x, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = Float.isNaN(x[i]) ? 7 : Float.isInfinite(x[i]) ? 9 : (int) Math.signum(x[i]);
    }

    // remark: vectorized
    static void floorDivision(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = Math.floorDiv(a[i], 12) + Math.floorMod(a[i], -7);
    }

    // remark: vectorized
    static void intCounts(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = Integer.bitCount(a[i]) | Integer.numberOfLeadingZeros(a[i]) << 8 | Integer.numberOfTrailingZeros(a[i]) << 16;
    }

    // remark: vectorized
    static void longCounts(long[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = Long.bitCount(a[i]) | Long.numberOfLeadingZeros(a[i]) << 8 | Long.numberOfTrailingZeros(a[i]) << 16;
    }

    // remark: vectorized
    static void reversals(int[] a, long[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = Integer.reverse(a[i]) + Integer.reverseBytes(a[i]);
            b[i] = Long.reverse(b[i]) + Long.reverseBytes(b[i]);
        }
    }

    // remark: vectorized
    static void swappedHalves(short[] a, char[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = Short.reverseBytes(a[i]);
            b[i] = Character.reverseBytes(b[i]);
        }
    }

    // remark: vectorized
    static void rotations(int[] a, long[] b, int k, int n) {
        for (int i = 0; i < n; i++) {
            b[i] = Long.rotateLeft(b[i], a[i]) + Long.rotateRight(b[i], 13);
            a[i] = Integer.rotateLeft(a[i], k) + Integer.rotateRight(a[i], a[i]);
        }
    }

    // remark: vectorized
    static void singleBits(int[] a, long[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = Integer.highestOneBit(a[i]) + Integer.lowestOneBit(a[i]) + Long.signum(b[i]);
            b[i] = Long.highestOneBit(b[i]) + Long.lowestOneBit(b[i]);
        }
    }

    // remark: vectorized
    static void orderings(int[] a, long[] b, int k, int n) {
        for (int i = 0; i < n; i++) a[i] = Integer.compareUnsigned(a[i], k) < 0 ? Long.compare(b[i], k) : 5;
    }

    // remark: vectorized
    static void unsignedViews(byte[] a, int[] b, long[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = Byte.toUnsignedInt(a[i]) * Integer.toUnsignedLong(b[i]);
    }

    // remark: vectorized
    static void toHalves(float[] x, short[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = Float.floatToFloat16(x[i] * 0x1p-14f);
    }

    // remark: vectorized
    static void fromHalves(short[] a, float[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = Float.float16ToFloat(a[i]);
    }

    // remark: vectorized
    static void totalOrder(float[] x, double[] y, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = Float.compare(x[i], 0f) + 3 * Double.compare(y[i], x[i]);
    }

    // remark: vectorized
    static void clampFloats(float[] x, float low, float high, int n) {
        for (int i = 0; i < n; i++) x[i] = Math.clamp(x[i], low, high);
    }

    // remark: vectorized
    static void checkedSteps(int[] a, int size, int n) {
        for (int i = 0; i < n; i = Math.incrementExact(i)) {
            a[java.util.Objects.checkIndex(i, size)] = Math.absExact(a[i]) + Math.ceilDiv(a[i], 7);
        }
    }

    // remark: calls `Math.sin`
    static void sine(double[] x, int n) {
        for (int i = 0; i < n; i++) x[i] = Math.sin(x[i]);
    }
}
