package kernels;

/** Loops within loops. */
public final class Nests {
    private Nests() {}

    public static void convolve(float[] x, float[] weights, float[] out, int taps, int n) {
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int tap = 0; tap < taps; tap++) {
                sum += x[i + tap] * weights[tap];
            }
            out[i] = sum;
        }
    }

    public static void addRows(float[] x, float[] out, int taps, int n) {
        for (int row = 0; row < taps; row++) {
            for (int i = 0; i < n; i++) {
                out[i] += x[row * 16 + i];
            }
        }
    }
}
