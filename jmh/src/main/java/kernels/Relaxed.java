package kernels;

/** Floating-point sums that the checks of the cost model allow to be reordered. */
public final class Relaxed {
    private Relaxed() {}

    public static float energy(float[] x, int n) {
        float total = 0;
        for (int i = 0; i < n; i++) {
            total += x[i] * x[i];
        }
        return total;
    }

    public static double manhattan(double[] x, double[] y, int n) {
        double total = 0;
        for (int i = 0; i < n; i++) {
            total += Math.abs(x[i] - y[i]);
        }
        return total;
    }
}
