package kernels;

/** Interleaved and indexed accesses. */
public final class Strides {
    private Strides() {}

    public static void stereoToMono(short[] a, short[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = (short) ((a[2 * i] + a[2 * i + 1]) >> 1);
        }
    }

    public static void palette(byte[] a, int[] colours, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = colours[a[i] & 7];
        }
    }

    public static void interleave(float[] x, float[] y, float[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[2 * i] = x[i];
            out[2 * i + 1] = y[i];
        }
    }

    public static void brightestChannel(byte[] rgb, byte[] out, int n) {
        for (int i = 0; i < n; i++) {
            int redOrGreen = Math.max(rgb[3 * i] & 0xFF, rgb[3 * i + 1] & 0xFF);
            out[i] = (byte) Math.max(redOrGreen, rgb[3 * i + 2] & 0xFF);
        }
    }

    public static void readShorts(byte[] a, short[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = (short) ((a[2 * i] << 8) | (a[2 * i + 1] & 0xFF));
        }
    }

    public static void permute(double[] x, int[] index, double[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = x[index[i]];
        }
    }
}
