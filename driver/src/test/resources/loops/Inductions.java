class Inductions {
    // The unused loads share the start of their index with `i`.
    // remark: either
    static Object[] startSharedWithDeadLoads(int n, int q, char[] a, char[] b, short[] c) {
        int i = 0;
        long count = 31;
        for (long wide = 0; wide < n; wide++) {
            i = (int) wide;
            count += a[q + i] >= 0 || (double) b[i] == (double) c[i] ? 0 : 1;
        }
        return new Object[] {i, count};
    }

    // The counts of both exits and of the bounds checks become one limit.
    // not after count: exit-if
    // after count: llvm.smin
    // remark: vectorized
    static int severalCountedExits(int[] a, int[] out, int p, int n) {
        int i = 0;
        for (; i < n; i++) {
            if (2 * i + p > 150) break;
            out[i] = a[i + p];
        }
        return i;
    }

    // A square is no recurrence, so its exit is tested in the loop.
    // after count: exit-if
    // remark: vectorized
    static int uncountedExit(int[] out, int n) {
        int i = 0;
        for (; i < n && i * i < 5000; i++) out[i] = i;
        return i;
    }

    // The sum wraps within the loop, and the exit is taken only then.
    // remark: vectorized
    static int exitByWrapping(int[] out, int n) {
        int x = Integer.MAX_VALUE - 300;
        for (int i = 0; i < n && x > 0; i++, x += 3) out[i] = x;
        return x;
    }

    // A byte that counts to 200 wraps, and the index goes out of range.
    // remark: vectorized
    static void byteIndex(int[] out, int n) {
        for (byte b = 0; b < n; b++) out[b] = b;
    }

    // after count: guard
    // after count: stride 4
    // remark: vectorized
    static void guessedStride(int[] a, int[] out, int stride, int n) {
        for (int i = 0; i < n; i++) out[i] = a[i * stride];
    }

    // not after count: carried
    // remark: vectorized
    static long invariantSteps(long[] out, int x, int dx, long y, long dy, int n) {
        for (int i = 0; i < n; i++, x -= dx, y += dy) out[i] = x + y + (short) y;
        return x ^ y;
    }

    // The step is no invariant, so this is a scan.
    // after classify: up-to-lane add
    // remark: vectorized
    static void growingStep(int[] out, int x, int n) {
        for (int i = 0; i < n; i++) out[i] = x += i;
    }

    // not after count: carried
    // remark: vectorized
    static float exactFloatStep(float[] out, float x, int n) {
        for (int i = 0; i < n; i++, x += 0.25f) out[i] = x;
        return x;
    }

    // From 2 to the 24th on, an odd sum is rounded.
    // remark: vectorized
    static float floatStepThatComesToRound(float[] out, int n) {
        float x = 4_000_000;
        for (int i = 0; i < n; i++, x += 16_383) out[i] = x;
        return x;
    }

    // remark: must keep its order
    static void roundedFloatStep(float[] out, float x, int n) {
        for (int i = 0; i < n; i++, x += 0.1f) out[i] = x;
    }

    // options: reassociate
    // not after count: carried
    // remark: vectorized
    static void reorderedFloatStep(float[] out, float x, float dx, int n) {
        for (int i = 0; i < n; i++, x += dx) out[i] = x + 100_000;
    }

    // The casts do nothing until the value passes 32767, and there the kernel stops.
    // not after count: carried
    // not after count: i16
    // remark: vectorized
    static int throughRedundantCasts(int[] out, int p, int n) {
        int x = 32_600 + p;
        for (int i = 0; i < n; i++) {
            out[i] = (short) x;
            x = (short) x + 2;
        }
        return x;
    }

    // not after count: carried
    // remark: vectorized
    static int throughMaskAndShifts(int[] out, int x, int y, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = x + y;
            x = (x & 0xFFFF) + 1;
            y = (y << 24 >> 24) - 1;
        }
        return x ^ y;
    }

    // not after count: carried
    // remark: vectorized
    static short wrapsAround(int[] out, short x, int n) {
        for (int i = 0; i < n; i++, x += 1000) out[i] = x;
        return x;
    }

    // This mask drops low bits, which no guard makes harmless.
    // remark: depends on earlier iterations
    static void throughLossyMask(int[] out, int x, int n) {
        for (int i = 0; i < n; i++) out[i] = x = (x & 0xFFFE) + 3;
    }

    // A division that a branch guards may be computed ahead of the loop, and must not trap there.
    // remark: vectorized
    static int guardedInvariantDivision(int[] a, int x, int d, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += d != 0 ? a[i] + x / d : 1;
        return sum;
    }
}
