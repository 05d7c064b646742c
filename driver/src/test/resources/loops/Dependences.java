/** Accesses that may touch the same elements. */
class Dependences {
    // remark: vectorized
    static void shiftedCopy(byte[] a, int from, byte[] out, int to, int n) {
        for (int i = 0; i < n; i++) out[to + i] = a[from + i];
    }

    // remark: vectorized
    static void shiftedDown(short[] a, int from, short[] out, int to, int n) {
        for (int i = n - 1; i >= 0; i--) out[to + i] = (short) (a[from + i] + 7);
    }

    // remark: vectorized
    static void crossing(int[] a, int from, int[] out, int to, int n) {
        for (int i = 0; i < n; i++) out[to + n - 1 - i] = a[from + i] + 1;
    }

    // remark: vectorized
    static void laterStoreWins(int[] a, int p, int[] b, int q, int n) {
        for (int i = 0; i < n; i++) {
            a[p + i] = i;
            b[q + i] = ~i;
        }
    }

    // remark: vectorized
    static long reloadAfterStore(int[] a, int p, int[] b, int q, int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            b[q + i] = a[p + i] + 5;
            sum += a[p + i];
        }
        return sum;
    }

    // remark: vectorized
    static void withinOneArray(long[] a, int p, int q, int n) {
        for (int i = 0; i < n; i++) a[q + i] += a[p + i];
    }

    // remark: vectorized
    static void readsAhead(int[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = a[i + 1] * 3;
    }

    // remark: vectorized
    static void distanceOfSeventeen(int[] a, int n) {
        for (int i = 0; i < n; i++) a[i + 17] += a[i];
    }

    // remark: vectorized
    static void invariantLoad(int[] a, int[] b, int p, int n) {
        for (int i = 0; i < n; i++) a[i] += b[p];
    }

    // remark: vectorized
    static void distanceOfThree(long[] a, int n) {
        for (int i = 0; i < n; i++) a[i + 3] += a[i];
    }

    // remark: vectorized
    static void acrossArms(int[] a, int p, int q, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            if (out[i] > 0) out[i] = a[p + i];
            else a[q + i] = i;
        }
    }

    // remark: vectorized
    static void accumulatorInMemory(int[] total, int p, int[] a, int n) {
        for (int i = 0; i < n; i++) total[p] += a[i];
    }

    // remark: vectorized
    static int boundInMemory(int[] a, int[] bound, int n) {
        bound[0] = n;
        int i = 0;
        for (; i < bound[0]; i++) a[i] = 3;
        return i;
    }

    // remark: `a
    static void distanceOfOne(int[] a, int n) {
        for (int i = 0; i < n; i++) a[i + 1] = a[i] * a[i] + 1;
    }
}
