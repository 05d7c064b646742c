/** Bodies that do the same to several neighbouring elements, which need no shuffle. */
class UnrolledByHand {
    // not after re-roll: zip
    // remark: vectorized
    static int byTwo(float[] x, float[] y, float scale, int n) {
        int i = 0;
        for (; i < n - 1; i += 2) {
            y[i] += scale * x[i];
            y[i + 1] += scale * x[i + 1];
        }
        return i;
    }

    // not after re-roll: zip
    // remark: vectorized
    static void byFourWithCursors(byte[] a, int p, short[] out, int q, int n) {
        for (int end = p + n - 3; p < end; ) {
            out[q++] = (short) Math.max(a[p++] * 3, -9);
            out[q++] = (short) Math.max(a[p++] * 3, -9);
            out[q++] = (short) Math.max(a[p++] * 3, -9);
            out[q++] = (short) Math.max(a[p++] * 3, -9);
        }
    }

    // not after re-roll: zip
    // remark: vectorized
    static void byEight(long[] a, long[] b, int n) {
        for (int i = 0; i + 8 <= n; i += 8) {
            a[i] ^= b[i]; a[i + 1] ^= b[i + 1]; a[i + 2] ^= b[i + 2]; a[i + 3] ^= b[i + 3];
            a[i + 4] ^= b[i + 4]; a[i + 5] ^= b[i + 5]; a[i + 6] ^= b[i + 6]; a[i + 7] ^= b[i + 7];
        }
    }

    // not after re-roll: zip
    // remark: vectorized
    static void downByTwo(int[] a, int n) {
        for (int i = n - 1; i > 0; i -= 2) {
            a[i] = a[i] < 0 ? 7 : a[i] * 3;
            a[i - 1] = a[i - 1] < 0 ? 7 : a[i - 1] * 3;
        }
    }

    // not after re-roll: unzip
    // run: span 3
    // remark: vectorized
    static void gainPerChannel(float[] rgb, float red, float green, float blue, int n) {
        for (int i = 0; i < n; i++) {
            rgb[3 * i] *= red;
            rgb[3 * i + 1] *= green;
            rgb[3 * i + 2] *= blue;
        }
    }

    // not after re-roll: unzip
    // run: span 2
    // remark: vectorized
    static void sharedFactor(float[] stereo, float[] envelope, int n) {
        for (int i = 0; i < n; i++) {
            float gain = envelope[i];
            stereo[2 * i] *= gain;
            stereo[2 * i + 1] *= gain;
        }
    }

    // after re-roll: unzip
    // remark: vectorized
    static void swappedPairs(int[] a, int[] out, int n) {
        for (int i = 0; i < n - 1; i += 2) {
            out[i] = a[i + 1] + 1;
            out[i + 1] = a[i] + 1;
        }
    }

    // not after re-roll: zip
    // remark: vectorized
    static int oneAccumulator(int[] a, int[] b, int sum, int n) {
        for (int i = 0; i < n - 3; i += 4) {
            sum += a[i] * b[i] + a[i + 1] * b[i + 1] + a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3];
        }
        return sum;
    }

    // not after re-roll: zip
    // remark: vectorized
    static int byteProducts(byte[] a, byte[] b, int n) {
        int sum = 0;
        for (int i = 0; i < n - 3; i += 4) {
            sum += a[i] * b[i];
            sum += a[i + 1] * b[i + 1];
            sum += a[i + 2] * b[i + 2];
            sum += a[i + 3] * b[i + 3];
        }
        return sum;
    }

    // not after re-roll: zip
    // remark: vectorized
    static long largestOfPairs(long[] a, long most, int n) {
        for (int i = 0; i < n - 1; i += 2) most = Math.max(Math.max(most, a[i]), a[i + 1]);
        return most;
    }

    // remark: vectorized
    static int alternatingSum(int[] a, int n) {
        int sum = 0;
        for (int i = 0; i < n - 1; i += 2) sum += a[i] - a[i + 1];
        return sum;
    }

    // Each accumulator comes back with its own value.
    // remark: vectorized
    static int[] fourAccumulators(int[] a, int s0, int s1, int s2, int s3, int n) {
        for (int i = 0; i < n - 3; i += 4) {
            s0 += a[i] >> 1;
            s1 += a[i + 1] >> 1;
            s2 += a[i + 2] >> 1;
            s3 += a[i + 3] >> 1;
        }
        return new int[] {s0, s1, s2, s3};
    }

    // options: reassociate
    // remark: vectorized
    static float[] floatAccumulators(float[] x, float[] y, int n) {
        float even = 0, odd = 0;
        for (int i = 0; i < n - 1; i += 2) {
            even += x[i] * y[i];
            odd += x[i + 1] * y[i + 1];
        }
        return new float[] {even, odd};
    }

    // run: span 2
    // remark: vectorized
    static int[] rangePerChannel(short[] stereo, int n) {
        int lowLeft = 99, lowRight = 99, highLeft = -99, highRight = -99;
        for (int i = 0; i < n; i++) {
            lowLeft = Math.min(lowLeft, stereo[2 * i]);
            highLeft = Math.max(highLeft, stereo[2 * i]);
            highRight = Math.max(highRight, stereo[2 * i + 1]);
            lowRight = Math.min(lowRight, stereo[2 * i + 1]);
        }
        return new int[] {lowLeft, lowRight, highLeft, highRight};
    }
}
