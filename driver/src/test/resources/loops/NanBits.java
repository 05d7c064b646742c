import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

// Copies and selects keep the bits of every NaN, quiet or signalling.
class NanBits {
    float chosen;
    static double latest;

    // run: nan bits
    // remark: vectorized
    static void copyAndFill(float[] a, float[] b, double[] c, double x, int n) {
        for (int i = 0; i < n; i++) {
            b[i] = a[i];
            c[i] = x;
        }
    }

    // run: nan bits
    // remark: vectorized
    static void reverseAndFill(double[] a, double[] b, float[] c, float x, int n) {
        for (int i = 0; i < n; i++) {
            b[i] = a[n - 1 - i];
            c[i] = x;
        }
    }

    // run: nan bits
    // remark: vectorized
    static void lesserAndGreaterFloats(float[] a, float[] b, float[] low, float[] high, int n) {
        for (int i = 0; i < n; i++) {
            float x = a[i], y = b[i];
            low[i] = x < y ? x : y;
            high[i] = x <= y ? y : x;
        }
    }

    // run: nan bits
    // remark: vectorized
    static void clampAndZeroFloats(float[] a, float[] b, float[] c, int n) {
        for (int i = 0; i < n; i++) {
            float x = a[i];
            b[i] = x < -1 ? -1 : x > 2 ? 2 : x;
            c[i] = x > 0 ? 0 : x;
        }
    }

    // run: nan bits
    // remark: vectorized
    static void lesserAndGreaterDoubles(double[] a, double[] b, double[] low, double[] high, int n) {
        for (int i = 0; i < n; i++) {
            double x = a[i], y = b[i];
            low[i] = x < y ? x : y;
            high[i] = x <= y ? y : x;
        }
    }

    // run: nan bits
    // remark: vectorized
    static void clampAndZeroDoubles(double[] a, double[] b, double[] c, int n) {
        for (int i = 0; i < n; i++) {
            double x = a[i];
            b[i] = x < -1 ? -1 : x > 2 ? 2 : x;
            c[i] = x > 0 ? 0 : x;
        }
    }

    // run: nan bits
    // remark: vectorized
    static void selectByOtherWidth(byte[] flags, double[] a, double[] b, float[] c, float x, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = flags[i] > 0 ? a[i] : b[i];
            c[i] = flags[i] < 0 ? x : c[i];
        }
    }

    // run: nan bits
    // remark: vectorized
    static void storeOnlyNans(float[] a, float[] b, double[] c, double[] d, int n) {
        for (int i = 0; i < n; i++) {
            if (a[i] != a[i]) b[i] = a[i];
            if (!(c[i] < 1)) d[i] = c[i];
        }
    }

    // run: nan bits, span 3
    // remark: vectorized
    static void swapMembers(float[] a, float[] b, int n) {
        for (int i = 0; i < n; i++) {
            b[3 * i] = a[3 * i + 2];
            b[3 * i + 1] = a[3 * i];
            b[3 * i + 2] = a[3 * i + 1];
        }
    }

    // run: nan bits
    // remark: vectorized
    static void gatherAndLookUp(double[] a, int[] index, float[] table, double[] b, float[] c, int n) {
        for (int i = 0; i < n; i++) {
            b[i] = a[index[i]];
            c[i] = table[index[i] & 7];
        }
    }

    // run: nan bits
    // remark: vectorized
    static void scatter(float[] a, int[] index, float[] b, int n) {
        for (int i = 0; i < n; i++) b[index[i]] = a[i];
    }

    // run: nan bits
    // targets: x86-64-v3, x86-64-v4, armv9
    // remark: vectorized
    static int compressNans(float[] a, float[] b, int n) {
        int k = 0;
        for (int i = 0; i < n; i++) if (!(a[i] > 0)) b[k++] = a[i];
        return k;
    }

    // run: nan bits
    // remark: vectorized
    static void rawBits(float[] a, int[] b, long[] c, double[] d, int n) {
        for (int i = 0; i < n; i++) {
            b[i] = Float.floatToRawIntBits(a[i]);
            d[i] = Double.longBitsToDouble(c[i] | 0x7FF0_0000_0000_0000L);
        }
    }

    // run: nan bits
    // remark: vectorized
    static void throughBuffers(FloatBuffer a, DoubleBuffer b, float[] c, double[] d, int n) {
        for (int i = 0; i < n; i++) {
            c[i] = a.get(i);
            b.put(i, d[i]);
        }
    }

    // run: nan bits
    // remark: vectorized
    static float lastValuePacked(float[] a, float[] b, float last, int n) {
        for (int i = 0; i < n; i++) b[i] = last = a[i];
        return last;
    }

    // run: nan bits
    // remark: vectorized
    static Object[] delay(double[] a, float[] b, double x, float y, int n) {
        for (int i = 0; i < n; i++) {
            double nextX = a[i];
            float nextY = b[i];
            a[i] = x;
            b[i] = y;
            x = nextX;
            y = nextY;
        }
        return new Object[] {x, y};
    }

    // run: nan bits
    // remark: vectorized
    static Object[] lastChosen(int[] keys, float[] a, double[] b, float x, double y, int n) {
        for (int i = 0; i < n; i++) {
            if (keys[i] > 2) {
                x = a[i];
                y = b[i];
            }
        }
        return new Object[] {x, y};
    }

    // run: nan bits
    // remark: vectorized
    static float greatestKeepsItsStart(float[] a, float max, int n) {
        for (int i = 0; i < n; i++) if (a[i] > max) max = a[i];
        return max;
    }

    // run: nan bits
    // remark: vectorized
    void intoFields(int[] keys, float[] a, double[] b, int n) {
        for (int i = 0; i < n; i++) {
            if (keys[i] > 2) chosen = a[i];
            latest = b[i];
        }
    }

    // run: nan bits
    // remark: vectorized
    void outOfFields(int[] keys, float[] a, double[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = keys[i] > 0 ? chosen : a[i];
            double next = b[i];
            b[i] = latest;
            latest = next;
        }
    }

    // run: nan bits
    // remark: vectorized
    static void intoCell(int[] keys, float[] a, float[] cell, int n) {
        for (int i = 0; i < n; i++) if (keys[i] > 2) cell[0] = a[i];
    }

    // run: nan bits
    // remark: either
    static Object[] sumOfNothing(int[] keys, float[] a, float sum, double max, int n) {
        for (int i = 0; i < n; i++) {
            if (keys[i] * keys[i] == -1) {
                sum += a[i];
                max = Math.max(max, a[i]);
            }
        }
        return new Object[] {sum, max};
    }
}
