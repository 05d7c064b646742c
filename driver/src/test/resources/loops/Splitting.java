/** Loops of which one part runs lane by lane, or once for all lanes. */
class Splitting {
    // after classify: in-turn
    // remark: vectorized
    static int hashBesideRoots(double[] x, double[] out, int[] a, int n) {
        int hash = 0x811C9DC5;
        for (int i = 0; i < n; i++) {
            out[i] = Math.sqrt(x[i]) / 3;
            hash = (hash ^ a[i]) * 16777619;
        }
        return hash;
    }

    // after classify: in-turn
    // remark: vectorized
    static float smoothedRatio(float[] x, float[] y, float[] out, float level, int n) {
        for (int i = 0; i < n; i++) {
            float before = level;
            level = level * 0.5f + x[i] / y[i];
            out[i] = level > before ? level * 2 : before;
        }
        return level;
    }

    // after classify: in-turn store
    // remark: vectorized
    static void histogramOfRatios(int[] a, int[] table, int n) {
        for (int i = 0; i < n; i++) table[(a[i] / 7) & 63]++;
    }

    // after classify: in-turn store
    // remark: vectorized
    static int ticketsForSome(int[] a, int[] table, int[] out, int n) {
        int total = 0;
        for (int i = 0; i < n; i++) {
            int ticket = a[i] > 0 ? table[a[i] % 5]++ : -1;
            out[i] = ticket;
            total += ticket;
        }
        return total;
    }

    // Too little else is done for a split to pay.
    // remark: `hash`
    static int hashAlone(int[] a, int n) {
        int hash = 1;
        for (int i = 0; i < n; i++) hash = (hash ^ a[i]) * 16777619;
        return hash;
    }

    // The exit would have to wait for the serial part.
    // remark: `level`
    static float untilLoud(float[] x, float[] y, float level, int n) {
        for (int i = 0; i < n && level < 4; i++) level = level * 0.5f + x[i] / y[i];
        return level;
    }

    // after words: shared-address
    // remark: vectorized
    static void packLongs(int[] a, long[] words, int limit, int n) {
        for (int i = 0; i < n; i++) words[i >> 6] |= (a[i] < limit ? 1L : 0L) << i;
    }

    // after words: shared-address
    // remark: vectorized
    static void packWhereSet(float[] x, int[] words, int n) {
        for (int i = 0; i < n; i++) if (x[i] > 0) words[i / 32] |= 1 << (i % 32);
    }

    // after words: shared-address
    // remark: vectorized
    static void packBytesFrom(short[] a, byte[] bits, int from, int n) {
        for (int i = from; i < n; i++) if (a[i] != 0) bits[i >>> 3] ^= (byte) (0x80 >> (i & 7));
    }

    // Each iteration sees the word as the one before left it.
    // remark: `words`
    static void packAndCopy(int[] a, int[] words, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = words[i >> 5] |= a[i];
    }
}
