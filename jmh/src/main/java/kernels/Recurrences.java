package kernels;

/** Loops that carry a value from one iteration to the next. */
public final class Recurrences {
    private Recurrences() {}

    public static void deltas(int[] a, int[] out, int n) {
        int previous = 0;
        for (int i = 0; i < n; i++) {
            out[i] = a[i] - previous;
            previous = a[i];
        }
    }

    public static void offsets(byte[] a, int[] out, int n) {
        int offset = 0;
        for (int i = 0; i < n; i++) {
            out[i] = offset;
            offset += a[i] & 0xFF;
        }
    }

    public static int hash(char[] text, int n) {
        int hash = 5381;
        for (int i = 0; i < n; i++) {
            hash = 33 * hash + text[i];
        }
        return hash;
    }

    public static int keepPositive(float[] x, float[] out, int n) {
        int kept = 0;
        for (int i = 0; i < n; i++) {
            if (x[i] > 0) {
                out[kept++] = x[i];
            }
        }
        return kept;
    }
}
