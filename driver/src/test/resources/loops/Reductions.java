/** Values that accumulate over the iterations. */
class Reductions {
    // remark: vectorized
    static int sum(int[] a, int start, int n) {
        for (int i = 0; i < n; i++) start += a[i];
        return start;
    }

    // remark: vectorized
    static long difference(long[] a, long start, int n) {
        for (int i = 0; i < n; i++) start -= a[i];
        return start;
    }

    // remark: vectorized
    static int product(int[] a, int n) {
        int product = 1;
        for (int i = 0; i < n; i++) product *= a[i] | 1;
        return product;
    }

    // remark: vectorized
    static long[] bitwise(long[] a, int n) {
        long all = -1, any = 0, parity = 5;
        for (int i = 0; i < n; i++) {
            all &= ~(1L << a[i]) | i;
            any |= a[i] & 1L << i;
            parity ^= a[i];
        }
        return new long[] {all, any, parity};
    }

    // remark: vectorized
    static int[] intRange(int[] a, int low, int high, int n) {
        for (int i = 0; i < n; i++) {
            low = Math.min(low, a[i]);
            high = Math.max(high, a[i]);
        }
        return new int[] {low, high};
    }

    // remark: vectorized
    static long longMaximum(long[] a, int n) {
        long high = Long.MIN_VALUE;
        for (int i = 0; i < n; i++) high = Math.max(high, a[i]);
        return high;
    }

    // remark: vectorized
    static int unsignedByteMaximum(byte[] a, int high, int n) {
        for (int i = 0; i < n; i++) high = Math.max(high, a[i] & 0xFF);
        return high;
    }

    // remark: vectorized
    static int minimumByBranch(short[] a, int low, int n) {
        for (int i = 0; i < n; i++) if (a[i] < low) low = a[i];
        return low;
    }

    // remark: vectorized
    static float floatMaximum(float[] x, float high, int n) {
        for (int i = 0; i < n; i++) high = Math.max(high, x[i]);
        return high;
    }

    // remark: vectorized
    static double doubleMinimum(double[] x, double low, int n) {
        for (int i = 0; i < n; i++) low = Math.min(low, x[i]);
        return low;
    }

    // remark: vectorized
    static int byteSum(byte[] a, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += a[i] & 0xFF;
        return sum;
    }

    // remark: vectorized
    static long widenedSum(int[] a, int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum += a[i];
        return sum;
    }

    // remark: vectorized
    static int byteDot(byte[] a, byte[] b, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += (a[i] & 0xFF) * b[i];
        return sum;
    }

    // remark: vectorized
    static int shortDot(short[] a, short[] b, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += a[i] * b[i];
        return sum;
    }

    // remark: vectorized
    static int distances(byte[] a, byte[] b, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += Math.abs((a[i] & 0xFF) - (b[i] & 0xFF));
        return sum;
    }

    // remark: vectorized
    static int chain(int[] a, int[] b, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum = sum + a[i] - b[i] + 1;
        return sum;
    }

    // remark: vectorized
    static int count(byte[] a, int n) {
        int count = 0;
        for (int i = 0; i < n; i++) if (a[i] > 0) count++;
        return count;
    }

    // remark: vectorized
    static long filteredSum(int[] a, long[] b, int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) if (a[i] > 0 && b[i] < 0) sum += b[i] >> 20;
        return sum;
    }

    // remark: vectorized
    static int besideAStore(int[] a, int[] out, int n) {
        int sum = 0;
        for (int i = n - 1; i >= 0; i--) sum += out[i] = a[i] * 2;
        return sum;
    }

    // options: reassociate
    // remark: vectorized
    static float reorderedSum(float[] x, float[] y, int n) {
        float sum = 0;
        for (int i = 0; i < n; i++) sum += x[i] * y[i];
        return sum;
    }

    // Vector code must keep the order of this sum.
    // remark: vectorized
    static float orderedSum(float[] x, int n) {
        float sum = 0;
        for (int i = 0; i < n; i++) sum += x[i];
        return sum;
    }

    // A NaN never wins this comparison, and of two zeros the first stays.
    // remark: vectorized
    static float floatMinimumByBranch(float[] x, float low, int n) {
        for (int i = 0; i < n; i++) if (x[i] < low) low = x[i];
        return low;
    }

    // remark: vectorized
    static byte narrowAccumulator(byte[] a, byte sum, int n) {
        for (int i = 0; i < n; i++) sum += a[i];
        return sum;
    }

    // remark: vectorized
    static int alternating(int[] a, int n) {
        int value = 0;
        for (int i = 0; i < n; i++) value = a[i] - value;
        return value;
    }

    // remark: vectorized
    static int prefixSums(int[] a, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) a[i] = sum += a[i];
        return sum;
    }

    // remark: vectorized
    static int hash(byte[] a, int n) {
        int hash = 1;
        for (int i = 0; i < n; i++) hash = 31 * hash + a[i];
        return hash;
    }

    // remark: `mixed`
    static int mixedOperators(int[] a, int n) {
        int mixed = 0;
        for (int i = 0; i < n; i++) mixed = (mixed + a[i]) ^ i;
        return mixed;
    }

    // remark: `sum`
    static int cappedSum(int[] a, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) if (sum < 50) sum += a[i];
        return sum;
    }
}
