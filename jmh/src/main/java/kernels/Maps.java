package kernels;

/** One output for each input. */
public final class Maps {
    private Maps() {}

    public static void lerp(float[] x, float[] y, float[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = x[i] + (y[i] - x[i]) * 0.3f;
        }
    }

    public static void lastDigit(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = a[i] % 10;
        }
    }

    public static void mirror(short[] a, short[] out, int n) {
        for (int from = n - 1, to = 0; from >= 0; from--) {
            out[to++] = a[from];
        }
    }

    public static void parity(long[] a, long[] b, long[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = a[i] ^ b[i];
        }
    }

    public static void accumulate(double[] x, double[] out, double gain, int n) {
        for (int i = 0; i < n; i++) {
            out[i] += gain * x[i];
        }
    }

    public static void magnitude(double[] x, double[] y, double[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = Math.sqrt(x[i] * x[i] + y[i] * y[i]);
        }
    }

    public static void slope(float[] x, float[] out, int n) {
        for (int i = 1; i < n; i++) {
            out[i] = (x[i + 1] - x[i - 1]) * 0.5f;
        }
    }

    public static void scramble(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            int mixed = Integer.rotateLeft(a[i] * 0x2C1B3C6D, 13);
            out[i] = mixed ^ (mixed >>> 16);
        }
    }

    public static void pageOf(int[] positive, int[] out, int divisor, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = positive[i] / divisor;
        }
    }

    public static void ramp(int[] out, int from, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = from + 3 * i;
        }
    }
}
