/** Each operator on each element type. */
class Arithmetic {
    // after narrow: xor i8
    // not after narrow: mul i32
    // remark: vectorized
    static void bytes(byte[] a, byte[] b, byte[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (byte) (a[i] * b[i] + (a[i] ^ ~b[i]));
    }

    // remark: vectorized
    static void shorts(short[] a, short[] b, short[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (short) (a[i] * b[i] - (a[i] | b[i]));
    }

    // remark: vectorized
    static void chars(char[] a, char[] b, char[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (char) (a[i] * b[i] >> 9 & -b[i]);
    }

    // remark: vectorized
    static void ints(int[] a, int[] b, int[] out, int k, int n) {
        for (int i = 0; i < n; i++) out[i] = a[i] * b[i] + (k - a[i] ^ b[i]);
    }

    // remark: vectorized
    static void longs(long[] a, long[] b, long[] out, long k, int n) {
        for (int i = 0; i < n; i++) out[i] = a[i] * b[i] - (a[i] & k);
    }

    // remark: vectorized
    static void floats(float[] x, float[] y, float alpha, int n) {
        for (int i = 0; i < n; i++) y[i] = (alpha * x[i] + y[i]) / -x[i] - 1;
    }

    // remark: vectorized
    static void doubles(double[] x, double[] y, double alpha, int n) {
        for (int i = 0; i < n; i++) y[i] = (alpha * x[i] + y[i]) / -x[i] - 1;
    }

    // remark: vectorized
    static void fill(short[] out, short value, int n) {
        for (int i = 0; i < n; i++) out[i] = value;
    }

    // remark: vectorized
    static void counterAsData(byte[] a, long[] b, float[] c, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = (byte) i;
            b[i] = 3L * i;
            c[i] = i;
        }
    }

    // remark: vectorized
    static void constantShifts(int[] a, long[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = a[i] << 3 ^ a[i] >> 5 ^ a[i] >>> 39;
            b[i] = b[i] << 33 ^ b[i] >> 45 ^ b[i] >>> -1;
        }
    }

    // remark: vectorized
    static void invariantShifts(int[] a, long[] b, int k, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = a[i] << k ^ a[i] >> k ^ a[i] >>> k + 1;
            b[i] = b[i] << k ^ b[i] >> k ^ b[i] >>> k + 1;
        }
    }

    // remark: vectorized
    static void varyingIntShifts(int[] a, int[] by, int n) {
        for (int i = 0; i < n; i++) a[i] = (a[i] << by[i]) + (a[i] >> by[i]) * 3 - (a[i] >>> by[i]);
    }

    // remark: vectorized
    static void varyingLongShifts(long[] a, int[] by, int n) {
        for (int i = 0; i < n; i++) a[i] = (a[i] << by[i]) + (a[i] >> by[i]) * 3 - (a[i] >>> by[i]);
    }

    // The bits that an unsigned shift brings down are those of the sign extension.
    // remark: vectorized
    static void narrowShifts(byte[] a, short[] b, int k, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = (byte) ((a[i] >>> 3) + (a[i] << 2) + ((a[i] & 0xFF) >> 1) + (a[i] >>> 28));
            b[i] = (short) ((b[i] >>> k) + (b[i] << k));
        }
    }

    // remark: vectorized
    static void intsByConstants(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[i] / 7 + a[i] / -3 + a[i] / 16 + a[i] % 10 + a[i] % -8;
    }

    // remark: vectorized
    static void intsByExtremes(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[i] / -1 ^ a[i] % -1 ^ a[i] / Integer.MIN_VALUE ^ a[i] % Integer.MAX_VALUE;
    }

    // remark: vectorized
    static void longsByConstants(long[] a, long[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[i] / 1000 + a[i] % 7 + a[i] / -64;
    }

    // remark: vectorized
    static void narrowByConstants(byte[] a, char[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = (byte) (a[i] / 3 + (a[i] & 0xFF) % 5);
            b[i] /= 255;
        }
    }

    // run: nan bits
    // remark: vectorized
    static void copiesKeepNaNs(float[] x, float[] y, double[] u, double[] v, int n) {
        for (int i = 0; i < n; i++) {
            y[i] = x[i] > 0 ? y[i] : x[i];
            v[i] = u[i];
        }
    }

    // More values are live than there are vector registers.
    // remark: vectorized
    static void spills(byte[] a, long[] out, long k, int n) {
        for (int i = 0; i < n; i++) {
            long a0 = a[i] + k, a1 = a0 * 3, a2 = a1 ^ 11, a3 = a2 + a0, a4 = a3 << 2, a5 = a4 - a1;
            long b0 = a5 ^ 13, b1 = b0 + a2, b2 = b1 >>> 1, b3 = b2 - a3, b4 = b3 ^ 17, b5 = b4 + a4;
            long c0 = b5 * 5, c1 = c0 - a5, c2 = c1 ^ 19, c3 = c2 + b0, c4 = c3 >> 3, c5 = c4 - b1;
            long x = (((c5 ^ c4) + c3 ^ c2) + c1 ^ c0) + b5 ^ b4;
            out[i] = ((((x + b3 ^ b2) + b1 ^ b0) + a5 ^ a4) + a3 ^ a2) + a1 ^ a0;
        }
    }

    // options: cost-model
    // remark: vectorized
    static void paysItsWay(byte[] a, byte[] b, byte[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (byte) Math.abs((a[i] & 0xFF) - (b[i] & 0xFF));
    }

    // remark: floating-point `%`
    static void floatRemainder(float[] x, int n) {
        for (int i = 0; i < n; i++) x[i] %= 3;
    }
}
