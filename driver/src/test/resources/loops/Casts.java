/** Conversions, and loops that mix widths. */
class Casts {
    // remark: vectorized
    static void widenBytes(byte[] a, short[] s, char[] c, int[] w, long[] l, int n) {
        for (int i = 0; i < n; i++) {
            s[i] = a[i];
            c[i] = (char) (a[i] & 0xFF);
            w[i] = a[i];
            l[i] = a[i] & 0xFFL;
        }
    }

    // remark: vectorized
    static void widenHalves(short[] s, char[] c, int[] w, long[] l, int n) {
        for (int i = 0; i < n; i++) {
            w[i] = s[i] + c[i];
            l[i] = (long) s[i] * c[i];
        }
    }

    // remark: vectorized
    static void narrowLongs(long[] l, int[] w, short[] s, byte[] b, int n) {
        for (int i = 0; i < n; i++) {
            w[i] = (int) l[i];
            s[i] = (short) (l[i] >> 20);
            b[i] = (byte) (l[i] >>> 56);
        }
    }

    // remark: vectorized
    static void intsToReals(int[] a, float[] x, double[] y, int n) {
        for (int i = 0; i < n; i++) {
            x[i] = a[i];
            y[i] = a[i];
        }
    }

    // remark: vectorized
    static void longsToReals(long[] a, float[] x, double[] y, int n) {
        for (int i = 0; i < n; i++) {
            x[i] = a[i];
            y[i] = a[i];
        }
    }

    // remark: vectorized
    static void floatsToIntegers(float[] x, int[] a, long[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = (int) x[i];
            b[i] = (long) x[i];
        }
    }

    // remark: vectorized
    static void doublesToIntegers(double[] x, int[] a, long[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = (int) x[i];
            b[i] = (long) x[i];
        }
    }

    // The cast saturates to an int, and only then wraps.
    // remark: vectorized
    static void realsToNarrow(float[] x, double[] y, byte[] a, char[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = (byte) x[i];
            b[i] = (char) y[i];
        }
    }

    // remark: vectorized
    static void betweenReals(float[] x, double[] y, int n) {
        for (int i = 0; i < n; i++) {
            double kept = y[i];
            y[i] = x[i];
            x[i] = (float) kept;
        }
    }

    // remark: vectorized
    static void pixelsToFloats(byte[] pixels, float[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (pixels[i] & 0xFF) / 255f;
    }

    // remark: vectorized
    static void allSeven(byte[] b, short[] s, char[] c, int[] w, long[] l, float[] x, double[] y, int n) {
        for (int i = 0; i < n; i++) y[i] = b[i] * s[i] + (c[i] ^ w[i]) + l[i] + x[i];
    }

    // after idioms: uadd.sat(i8
    // remark: vectorized
    static void brighten(byte[] pixels, int n) {
        for (int i = 0; i < n; i++) pixels[i] = (byte) Math.min((pixels[i] & 0xFF) + 40, 255);
    }

    // after idioms: sadd.sat(i16
    // remark: vectorized
    static void saturatingAdd(short[] a, short[] b, int n) {
        for (int i = 0; i < n; i++) a[i] = (short) Math.max(-32768, Math.min(32767, a[i] + b[i]));
    }

    // remark: vectorized
    static void average(byte[] a, byte[] b, int n) {
        for (int i = 0; i < n; i++) a[i] = (byte) ((a[i] & 0xFF) + (b[i] & 0xFF) + 1 >> 1);
    }

    // remark: vectorized
    static void highHalf(short[] a, short[] b, int n) {
        for (int i = 0; i < n; i++) a[i] = (short) (a[i] * b[i] >> 16);
    }

    // The carry into the ninth bit decides, so the sum cannot be narrowed to a byte.
    // not after narrow: add i8
    // remark: vectorized
    static void compareWideSum(byte[] a, byte[] b, int n) {
        for (int i = 0; i < n; i++) a[i] = (byte) (a[i] + b[i] > 100 ? 1 : 2);
    }

    // remark: vectorized
    static void compareWithWideInvariant(byte[] a, int level, int n) {
        for (int i = 0; i < n; i++) a[i] = (byte) ((a[i] & 0xFF) <= level ? 1 : 0);
    }

    // run: nan bits
    // remark: vectorized
    static void rawBits(float[] x, double[] y, int[] a, long[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = Float.floatToRawIntBits(x[i]);
            b[i] = Double.doubleToRawLongBits(y[i]);
            x[i] = Float.intBitsToFloat(a[i] >>> 2);
            y[i] = Double.longBitsToDouble(b[i] >>> 2);
        }
    }

    // The high bits of each cast show only if its result is used as an int.
    // remark: vectorized
    static void narrowedAndWidenedAgain(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) b[i] = (char) a[i] + 3 * (short) b[i] + 5 * (byte) a[i];
    }

    // not after casts: fptosi.sat
    // remark: vectorized
    static void boundedProduct(short[] a, short[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (short) (a[i] * -0.8f);
    }

    // not after casts: fptosi.sat
    // remark: vectorized
    static void boundedLuminance(byte[] a, byte[] b, byte[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (byte) Math.min(255, (int) (0.7 * (a[i] & 0xFF) + 0.6 * (b[i] & 0xFF)));
    }

    // not after casts: fptosi.sat
    // remark: vectorized
    static void boundedRootOfAQuotient(char[] a, byte[] b, long[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (long) Math.sqrt(a[i] / (0.5 + Math.abs((double) b[i])));
    }

    // not after casts: fptosi.sat
    // remark: vectorized
    static void boundedFloor(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (int) Math.floor(a[i] / 3.0);
    }

    // after casts: fptosi.sat
    // remark: vectorized
    static void roundsUpToOverflow(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (int) (float) (a[i] & 0x7FFFFFF0);
    }

    // after casts: fptosi.sat
    // remark: vectorized
    static void productMayOverflow(short[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (int) (a[i] * -65536f);
    }

    // after casts: fptosi.sat
    // remark: vectorized
    static void quotientMayBeNan(byte[] a, byte[] b, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (int) ((float) a[i] / b[i]);
    }

    // after casts: fptosi.sat
    // remark: vectorized
    static void rootMayBeNan(byte[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (int) Math.sqrt(a[i]);
    }

    // after casts: fptosi.sat
    // remark: vectorized
    static void clampKeepsNan(float[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (int) Math.max(0f, Math.min(255f, a[i]));
    }
}
