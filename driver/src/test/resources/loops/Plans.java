class Plans {
    // A load that loses its mask no longer gives zero where the mask is off.
    // remark: vectorized
    static void zeroOrLoad(int[] a, int[] b, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[i] > 0 ? 0 : b[i];
    }

    // after widen: reverse
    // options: tail scalar
    // not after lower: reverse
    // remark: vectorized
    static void reversalsCancel(float[] a, float[] b, float scale, int n) {
        for (int i = n - 1; i >= 0; i--) a[i] = a[i] * scale + b[i];
    }

    // after permute: reverse
    // remark: vectorized
    static void oneReversalStays(float[] a, float[] b, double[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[n - i] + b[n - i];
    }

    // run: span 8
    // after order: load-group i16 [0, 2, 5]
    // remark: vectorized
    static void groupWithGaps(short[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[8 * i + 1] + a[8 * i + 3] * a[8 * i + 6];
    }

    // run: span 9
    // not after order: load-group
    // remark: vectorized
    static void strideTooLongForAGroup(int[] a, float[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[9 * i] + a[9 * i + 1];
    }

    // The second load reads what the first store wrote, if the arrays are one.
    // run: span 2
    // after order: store-group [0, 1]
    // remark: vectorized
    static void groupsAtAnyDistance(int[] a, int[] out, int p, int q, int n) {
        for (int i = 0; i < n; i++) {
            out[2 * i + q] = a[2 * i + p + 1] + 1;
            out[2 * i + q + 1] = a[2 * i + p] - 1;
        }
    }

    // Both stores share one test for each lane.
    // targets: x86-64-v2, armv8-a
    // options: lanes 4, unroll 1, tail scalar
    // after replicate: replicate x 4
    // not after replicate: replicate.2
    // remark: vectorized
    static void storesLaneByLane(int[] a, int[] out, float[] other, int n) {
        for (int i = 0; i < n; i++) {
            int x = a[i];
            if (x > 0) {
                out[i] = x;
                other[i] = x;
            }
        }
    }

    // targets: x86-64-v4, armv9
    // not after replicate: replicate
    // remark: vectorized
    static void storesUnderAMask(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) if (a[i] > 0) out[i] = a[i];
    }

    // after widen: leave-at-lane
    // remark: vectorized
    static int searchStopsAtItsLane(int[] a, int n) {
        int i = 0;
        while (i < n && a[i] > 0) i++;
        return i;
    }

    // A vector that leaves must have stored nothing, so Java runs all of it.
    // not after widen: leave-at-lane
    // remark: vectorized
    static int copyStopsAtItsVector(int[] a, int[] out, int p, int n) {
        int last = 0;
        for (int i = 0; i < n; i++) {
            out[i + p] = last;
            last = a[i];
            if (last <= 0) break;
        }
        return last;
    }

    // options: unroll 1, tail scalar
    // not after stage: loop tail
    // not after stage: loop epilogue
    // remark: vectorized
    static void scalarTail(byte[] a, int n) {
        for (int i = 0; i < n; i++) a[i]++;
    }

    // options: lanes 16, unroll 1, tail epilogue
    // after stage: loop epilogue
    // remark: vectorized
    static void narrowerTail(byte[] a, int n) {
        for (int i = 0; i < n; i++) a[i]++;
    }

    // A short distance between the arrays shortens the step.
    // targets: x86-64-v3, x86-64-v4, armv9
    // options: tail masked
    // after order: lane-limit
    // after stage: loop tail
    // remark: vectorized
    static int maskedTail(int[] a, int[] out, int p, int q, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += out[i + q] = a[i + p] / (a[i + p] | 1) + i;
        return sum;
    }

    // targets: x86-64-v2, armv8-a
    // options: tail masked
    // remark: does not suit this loop
    static void tailWithoutMasks(byte[] a, int n) {
        for (int i = 0; i < n; i++) a[i]++;
    }

    // targets: x86
    // options: lanes 4, unroll 4
    // after stage: carried pooled <16 x i32>
    // remark: vectorized
    static int separateAccumulators(int[] a, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += a[i];
        return sum;
    }

    // options: lanes 4, unroll 2
    // remark: does not suit this loop
    static void unrolledPastTheDistance(int[] a, int n) {
        for (int i = 0; i < n; i++) a[i + 4] = a[i] + 1;
    }

    // after classify: add-in-order
    // remark: vectorized
    static float orderedSumUnderAMask(float[] a, float sum, int n) {
        for (int i = 0; i < n; i++) if (a[i] != 3) sum -= a[i];
        return sum;
    }

    // remark: must keep its order
    static float twoOrderedUpdates(float[] a, float[] b, float sum, int n) {
        for (int i = 0; i < n; i++) sum = sum + a[i] + b[i];
        return sum;
    }

    // targets: x86-64-v3, x86-64-v4, arm
    // remark: must keep its order
    static float fusedSum(float[] a, float[] b, float sum, int n) {
        for (int i = 0; i < n; i++) sum = Math.fma(a[i], b[i], sum);
        return sum;
    }

    // targets: x86-64-v3, x86-64-v4, arm
    // options: reassociate
    // after widen: llvm.fma
    // remark: vectorized
    static float reorderedFusedSum(float[] a, float[] b, float sum, int n) {
        for (int i = 0; i < n; i++) if (a[i] > 0) sum = Math.fma(a[i], b[i], sum);
        return sum;
    }

    // The product and the element are the same for all lanes.
    // not after widen: mul <VF
    // after widen: load i32
    // remark: vectorized
    static void uniformWork(int[] a, int[] out, int p, int x, int n) {
        for (int i = 0; i < n; i++) out[i] = a[p] * x + i;
    }

    // not after forward: load i32
    // remark: vectorized
    static void storedThenLoaded(int[] a, float[] between, long[] out, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = i;
            between[i] = 0;
            out[i] = a[i];
        }
    }

    // after forward: load i32
    // remark: vectorized
    static void maybeOverwrittenThenLoaded(int[] a, int[] between, long[] out, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = i;
            between[i] = 0;
            out[i] = a[i];
        }
    }

    // options: cost-model
    // targets: x86-64-v2, x86-64-v3
    // after replicate: alloca
    // remark: vectorized
    static void inactiveLanesGoToTheSink(byte[] a, byte[] out, int n) {
        for (int i = 0; i < n; i++) if (a[i] > 0) out[i] = a[i];
    }

    // targets: x86-64-v2, x86-64-v3, armv8-a
    // options: lanes 16, unroll 1, tail scalar
    // after replicate: some
    // remark: vectorized
    static int compressesLaneByLane(short[] a, short[] out, int to, int n) {
        for (int i = 0; i < n; i++) if (a[i] < -100) out[to++] = a[i];
        return to;
    }

    // remark: vectorized
    static int compressesTwoArraysLaneByLane(byte[] a, double[] b, byte[] out, double[] copy, int n) {
        int k = 0;
        for (int i = 0; i < n; i++) {
            if (a[i] > 0) {
                out[k] = a[i];
                copy[k++] = b[i];
            }
        }
        return k;
    }
}
