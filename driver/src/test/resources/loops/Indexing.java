/** Accesses that are not consecutive, and values that pass between neighbouring iterations. */
class Indexing {
    // run: span 2
    // remark: vectorized
    static void rotatePairs(float[] z, float c, float s, int n) {
        for (int i = 0; i < n; i++) {
            float re = z[2 * i], im = z[2 * i + 1];
            z[2 * i] = re * c - im * s;
            z[2 * i + 1] = re * s + im * c;
        }
    }

    // run: span 3
    // remark: vectorized
    static void triples(byte[] rgb, byte[] gray, int n) {
        for (int i = 0; i < n; i++) gray[i] = (byte) (rgb[3 * i] + 2 * rgb[3 * i + 1] + rgb[3 * i + 2] >> 2);
    }

    // run: span 4
    // remark: vectorized
    static void trailingGap(short[] a, short[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[4 * i];
    }

    // remark: vectorized
    static void everyOther(int[] a, int n) {
        for (int i = 0; i < n; i += 2) a[i] = i;
    }

    // run: span 3
    // remark: vectorized
    static void runtimeStride(int[] a, int from, int stride, int[] b, int n) {
        for (int i = 0; i < n; i++) a[from + i * stride] += b[i];
    }

    // remark: vectorized
    static void gather(long[] a, int[] index, long[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[index[i]];
    }

    // remark: vectorized
    static void lookUp(byte[] table, byte[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = table[a[i] & 0xFF];
    }

    // remark: vectorized
    static void scatter(int[] out, int[] index, int[] a, int n) {
        for (int i = 0; i < n; i++) out[index[i]] = a[i];
    }

    // remark: element of `table`
    static void histogram(int[] table, byte[] a, int n) {
        for (int i = 0; i < n; i++) table[a[i] & 0xFF]++;
    }

    // remark: element of `table`
    static void ring(int[] table, int from, int[] a, int n) {
        for (int i = 0; i < n; i++) table[from + i & 63] ^= a[i];
    }

    // remark: vectorized
    static int compress(int[] a, int[] out, int n) {
        int kept = 0;
        for (int i = 0; i < n; i++) if (a[i] > 0) out[kept++] = a[i];
        return kept;
    }

    // remark: vectorized
    static int deltas(int[] a, int previous, int n) {
        for (int i = 0; i < n; i++) {
            int current = a[i];
            a[i] = current - previous;
            previous = current;
        }
        return previous;
    }

    // remark: vectorized
    static int lastNegative(int[] a, int n) {
        int last = -1;
        for (int i = 0; i < n; i++) if (a[i] < 0) last = i;
        return last;
    }

    // remark: vectorized
    static boolean anyZero(short[] a, int n) {
        boolean found = false;
        for (int i = 0; i < n; i++) if (a[i] == 0) found = true;
        return found;
    }
}
