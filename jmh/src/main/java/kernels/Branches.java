package kernels;

/** Loops with conditions in their bodies. */
public final class Branches {
    private Branches() {}

    public static void softThreshold(float[] x, float[] out, int n) {
        for (int i = 0; i < n; i++) {
            float v = x[i];
            out[i] = v > 0.25f ? v - 0.25f : v < -0.25f ? v + 0.25f : 0;
        }
    }

    public static void colourKey(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            if (a[i] >>> 24 >= 0x80) {
                out[i] = a[i];
            }
        }
    }

    public static void hideDigits(byte[] text, byte[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = text[i] >= '0' && text[i] <= '9' ? (byte) '#' : text[i];
        }
    }

    public static void noiseGate(double[] x, double[] out, double level, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = Math.abs(x[i]) < level ? 0 : x[i];
        }
    }

    public static long credits(long[] a, int n) {
        long total = 0;
        for (int i = 0; i < n; i++) {
            if (a[i] > 0) {
                total += a[i];
            }
        }
        return total;
    }

    public static boolean hasNegative(int[] positive, int n) {
        boolean found = false;
        for (int i = 0; i < n; i++) {
            if (positive[i] < 0) {
                found = true;
            }
        }
        return found;
    }
}
