class Recurrences {
    // The store sinks below the second load, which is then the same as the first.
    // after order: %first = load
    // not after reloads: %first = load
    // remark: vectorized
    static void readsAgainAfterStore(int[] a, int[] out, int previous, int n) {
        for (int i = 0; i < n; i++) {
            int first = a[i];
            out[i] = first - previous;
            int again = a[i];
            previous = again;
        }
    }

    // The store sinks below the load that gives the next value.
    // after classify: from-previous-lane
    // remark: vectorized
    static int thirdOrder(int[] a, int[] out, int x, int y, int z, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = x - 2 * y + z;
            x = y;
            y = z;
            z = a[i];
        }
        return x ^ y * 3 ^ z * 5;
    }

    // targets: x86-64-v4, armv9
    // options: tail explicit length
    // after widen: last-active
    // remark: vectorized
    static float recurrenceUnderMask(float[] a, float[] out, float previous, int p, int n) {
        for (int i = 0; i < n; i++) {
            float x = a[i];
            out[i + p] = x - previous;
            previous = x;
        }
        return previous;
    }

    // remark: is needed to compute the value that it takes next
    static int feedEachOther(int[] a, int x, int y, int n) {
        for (int i = 0; i < n; i++) {
            int t = x ^ a[i];
            x = y >> 1;
            y = t;
        }
        return x + y;
    }

    // after classify: polynomial
    // remark: vectorized
    static long hashByInvariant(byte[] a, long h, long m, int n) {
        for (int i = n - 1; i >= 0; i--) h = (h + a[i]) * m;
        return h;
    }

    // remark: vectorized
    static int hashUpToAnExit(char[] a, int[] out, int h, int n) {
        for (int i = 0; i < n && a[i] != 0; i++) {
            h = (h << 5) - h + a[i];
            out[i] = i;
        }
        return h;
    }

    // remark: depends on its previous value
    static int hashWithXor(byte[] a, int h, int n) {
        for (int i = 0; i < n; i++) h = (h ^ a[i]) * 16_777_619;
        return h;
    }

    // not after nested-sums: up-to-lane
    // remark: vectorized
    static long sumOfRunningSum(byte[] a, int low, int high, int n) {
        for (int i = 0; i < n; i++) {
            low += a[i] & 0xFF;
            high += low;
        }
        return (long) high << 32 ^ low;
    }

    // There are more lanes than a byte can count.
    // targets: x86
    // options: lanes 64, unroll 8
    // not after nested-sums: up-to-lane
    // remark: vectorized
    static int sumOfRunningBytes(byte[] a, byte low, byte high, int n) {
        for (int i = 0; i < n; i++) {
            low += a[i];
            high += low;
        }
        return high << 8 ^ low;
    }

    // The wide sum sees the narrow one wrap.
    // after nested-sums: up-to-lane add
    // remark: vectorized
    static long wideSumOfRunningSum(int[] a, int low, int n) {
        long high = 0;
        for (int i = 0; i < n; i++) high += low += a[i];
        return high;
    }

    // after classify: up-to-lane add
    // remark: vectorized
    static short conditionalExclusiveScan(short[] a, short[] out, short sum, int p, int n) {
        for (int i = 0; i < n; i++) {
            short x = a[i];
            out[i + p] = sum;
            if (x > 0) sum += x;
        }
        return sum;
    }

    // The scan moves ahead of the loop, where scalable vectors still lack it.
    // remark: vectorized
    static int scanOfInvariant(int[] out, int x, int key, int n) {
        for (int i = 0; i < n; i++) out[i] = x ^= key;
        return x;
    }

    // after classify: up-to-lane smax
    // remark: vectorized
    static void scanThroughMemoryGoingDown(long[] a, int n) {
        for (int i = n - 2; i >= 0; i--) a[i] = Math.max(a[i], a[i + 1]);
    }

    // remark: must keep its order
    static void floatScan(float[] a, float[] out, float sum, int n) {
        for (int i = 0; i < n; i++) out[i] = sum += a[i];
    }

    // Only some iterations store, so a register cannot stand in for the element.
    // remark: that the next or the previous one reads
    static void conditionalScanThroughMemory(int[] a, int n) {
        for (int i = 1; i < n; i++) if (a[i] > 0) a[i] += a[i - 1];
    }

    // targets: x86-64-v3, x86-64-v4
    // after classify: packed-address
    // remark: vectorized
    static int compressInPlace(int[] a, int from, int to, int n) {
        for (int i = from; i < n; i++) {
            int x = a[i];
            if (x > 0) a[to++] = x;
        }
        return to;
    }

    // targets: x86-64-v4
    // after classify: packed-address
    // remark: vectorized
    static int expandOrZero(byte[] absent, int[] a, int[] out, int from, int n) {
        for (int i = 0; i < n; i++) out[i] = absent[i] > 0 ? 0 : a[from++];
        return from;
    }

    // Every iteration stores, so lanes collide.
    // not after classify: packed-address
    // remark: vectorized
    static int compressWithoutBranch(byte[] keep, int[] out, int to, int n) {
        for (int i = 0; i < n; i++) {
            out[to] = i;
            if (keep[i] > 0) to++;
        }
        return to;
    }

    // not after cells: address inbounds ptr %total
    // after classify: across-lanes add
    // remark: vectorized
    static void sumInACell(int[] a, int[] total, int p, int n) {
        for (int i = 0; i < n; i++) total[p] += a[i];
    }

    // remark: vectorized
    static void cellThatMayStayUnwritten(int[] a, long[] found, int n) {
        for (int i = 0; i < n; i++) if (a[i] < 0) found[1] = i;
    }

    // Whichever store came last wins.
    // remark: vectorized
    static void cellWrittenTwice(int[] a, long[] cell, int p, int n) {
        for (int i = 0; i < n; i++) {
            if (i > 5) cell[p] = a[i];
            if (a[i] > 3) cell[p] = -i;
        }
    }

    // remark: depends on
    static void cellThatFeedsItself(int[] a, long[] state, int n) {
        for (int i = 0; i < n; i++) state[0] = state[0] >>> 3 ^ a[i];
    }

    // A long loop takes several calls, and each must hand over all that the loop carries.
    // targets: x86-64-v3
    // run: exact arrays
    // remark: vectorized
    // remark: vectorized
    static Object[] acrossChunks(int seed, int n) {
        int[] a = new int[1_500_000 + n];
        for (int i = 0; i < a.length; i++) a[i] = (i + seed) * (i ^ 0x9E3779B9);
        int hash = 1, sum = 0, max = 0, at = -1, previous = 0;
        for (int i = 0; i < a.length; i++) {
            int x = a[i];
            hash = 31 * hash + (x - previous);
            previous = x;
            if (x > max) {
                max = x;
                at = i;
            }
            a[i] = sum += x;
        }
        return new Object[] {hash, sum, max, at, previous, java.util.Arrays.hashCode(a)};
    }
}
