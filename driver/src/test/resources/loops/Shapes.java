/** The forms of a loop, its counters and its bounds. */
class Shapes {
    // remark: vectorized
    static void toLength(int[] a) {
        for (int i = 0; i < a.length; i++) a[i] += 3;
    }

    // remark: vectorized
    static int between(int[] a, int from, int n) {
        int i = from;
        for (; i < n; i++) a[i] += i;
        return i;
    }

    // remark: vectorized
    static void inclusive(long[] a, int n) {
        for (int i = 0; i <= n; i++) a[i] -= i;
    }

    // remark: vectorized
    static void untilEqual(short[] a, int from, int n) {
        for (int i = from; i != n; i++) a[i] ^= 5;
    }

    // remark: vectorized
    static void down(char[] a, int n) {
        for (int i = n - 1; i >= 0; i--) a[i] += i;
    }

    // remark: vectorized
    static void downPastZero(byte[] a, int to, int n) {
        for (int i = n; i > to - 2; i--) a[i] = (byte) (a[i] * 3);
    }

    // remark: vectorized
    static int decrementInTest(long[] a, int n) {
        while (n-- > 0) a[n] += n;
        return n;
    }

    // remark: vectorized
    static int whileLoop(float[] x, int n) {
        int i = 0;
        while (i < n) x[i++] *= 2;
        return i;
    }

    // remark: vectorized
    static int doLoop(int[] a, int n) {
        int i = 0;
        do a[i] += 4;
        while (++i < n);
        return i;
    }

    // remark: vectorized
    static int forEach(short[] a) {
        int sum = 0;
        for (short value : a) sum += value;
        return sum;
    }

    // remark: vectorized
    static void testInTheMiddle(int[] a, int[] b, int n) {
        for (int i = 0; ; i++) {
            a[i] = 1;
            if (i >= n) break;
            b[i] = 2;
        }
    }

    // remark: vectorized
    static void twoBounds(int[] a, int[] b, int n) {
        for (int i = 0; i < n && i < b.length; i++) a[i] = b[i];
    }

    // remark: vectorized
    static long longCounter(int[] a, int n) {
        long i = 0;
        for (; i < n; i++) a[(int) i] = (int) (i * i);
        return i;
    }

    // remark: vectorized
    static void offsets(double[] x, int from, double[] out, int to, int n) {
        for (int i = 0; i < n; i++) out[to + i] += 0.5 * x[from + i];
    }

    // remark: vectorized
    static int[] cursors(byte[] a, int p, int[] out, int q, int n) {
        for (int end = p + n; p < end; ) out[q++] = a[p++] & 0xFF;
        return new int[] {p, q};
    }

    // remark: vectorized
    static void opposedCursors(int[] a, int[] out, int n) {
        for (int i = 0, j = n - 1; i < n; i++, j--) out[i] = a[j];
    }

    // remark: vectorized
    static void reversedMixedWidths(byte[] a, long[] out, int n) {
        for (int i = 0; i < n; i++) if (a[i] > 0) out[n - 1 - i] = a[i];
    }

    // remark: vectorized
    static void stencil(float[] x, float[] out, int n) {
        for (int i = 1; i < n - 1; i++) out[i] = x[i - 1] + 2 * x[i] + x[i + 1];
    }

    // remark: vectorized
    static long invariantStep(long[] a, long start, long step, int n) {
        for (int i = 0; i < n; i++) a[i] = start += step;
        return start;
    }

    // The counter starts so high that a careless trip count overflows.
    // remark: vectorized
    static int nearOverflow(int[] a, int n) {
        int start = Integer.MAX_VALUE - n, i = start;
        for (; i < Integer.MAX_VALUE; i++) a[i - start] = i;
        return i;
    }

    // The bound always holds, so the counter wraps and only the bounds check ends the loop.
    // remark: vectorized
    static void wrapsAround(int[] a, int n) {
        int start = Integer.MAX_VALUE - n;
        for (int i = start; i <= Integer.MAX_VALUE; i++) a[i - start] = i;
    }

    // remark: vectorized
    static float lastValue(float[] x, int n) {
        float last = -1;
        for (int i = 0; i < n; i++) x[i] = last = x[i] * 3;
        return last;
    }

    // remark: vectorized
    static void innerOfNest(int[] a, int[] out, int n) {
        for (int row = 0; row < 3; row++) {
            for (int i = 0; i < n; i++) out[i + row] += a[i] * row;
        }
    }

    // remark: vectorized
    static void underLock(int[] a, int n) {
        synchronized (Shapes.class) {
            for (int i = 0; i < n; i++) a[i] = a[i] * 5 + 1;
        }
    }

    // remark: vectorized
    static int caught(int[] a, int[] b, int n) {
        int i = 0;
        try {
            for (; i < n; i++) a[i] += b[i];
        } catch (ArrayIndexOutOfBoundsException e) {
            return ~i;
        } finally {
            if (a != null && a.length > 0) a[0] = i;
        }
        return i;
    }

    // remark: vectorized
    static int caughtInEachIteration(int[] a, int[] b, int n) {
        int misses = 0;
        for (int i = 0; i < n; i++) {
            try {
                a[i] += b[i];
            } catch (ArrayIndexOutOfBoundsException e) {
                misses++;
            }
        }
        return misses;
    }

    // remark: vectorized
    static void computedRows(int[][] rows, int row, int n) {
        for (int i = 0; i < n; i++) rows[2 - row][i] += rows[row * row & 1][i] + rows[row >> 1][i];
    }

    // Scala has no increment instruction, and both it and Kotlin test before they enter.
    // remark: vectorized
    static void testedBeforeTheStep(int[] a, int from, int n) {
        int i = from;
        if (i <= n) {
            while (true) {
                a[i] ^= i;
                if (i == n) break;
                i = i + 1;
            }
        }
    }

    // remark: vectorized
    static long operandsWait(int[] a, long base, int n) {
        return base + switch (n) {
            case 0 -> 1;
            default -> {
                int sum = 0;
                for (int i = 0; i < n; i++) sum += a[i];
                yield sum;
            }
        };
    }

    // remark: vectorized
    // remark: vectorized
    static void twoLoops(int[] a, int n) {
        int i = 0;
        for (; i < n / 2; i++) a[i] = 1;
        for (; i < n; i++) a[i] += 2;
    }

    // There are more pointers than general registers.
    // remark: vectorized
    static void manyArrays(int[] a, int[] b, int[] c, int[] d, int[] e, int[] f, int[] g, int[] h, long[] j, long[] k, long[] l, short[] m, short[] o, byte[] r, byte[] s, char[] t, float[] out, int n) {
        for (int i = 0; i < n; i++) {
            int low = a[i] + b[i] * c[i] - d[i] + (e[i] ^ f[i]) + g[i] * h[i];
            out[i] = low + (int) (j[i] + k[i] - l[i]) + m[i] * o[i] + (r[i] | s[i]) + t[i];
        }
    }

    // remark: reference in `a` changes
    static void swappedArrays(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = b[i] + 1;
            int[] kept = a;
            a = b;
            b = kept;
        }
    }
}
