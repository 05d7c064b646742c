package kernels;

/** Loops that mix element widths, or whose int arithmetic fits narrower lanes. */
public final class Widths {
    private Widths() {}

    public static void brighten(byte[] a, byte[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = (byte) Math.min((a[i] & 0xFF) + 40, 255);
        }
    }

    public static void volume(short[] a, short[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = (short) (a[i] * 0.8f);
        }
    }

    public static void mix(short[] a, short[] b, short[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = (short) Math.max(-32768, Math.min(a[i] + b[i], 32767));
        }
    }

    public static void multiplyLayers(byte[] a, byte[] b, byte[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = (byte) (((a[i] & 0xFF) * (b[i] & 0xFF)) >> 8);
        }
    }

    public static void inflate(byte[] text, char[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = (char) (text[i] & 0xFF);
        }
    }

    public static void normalize(short[] a, float[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = a[i] * 0x1p-15f;
        }
    }

    public static void toSingle(double[] x, float[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = (float) x[i];
        }
    }
}
