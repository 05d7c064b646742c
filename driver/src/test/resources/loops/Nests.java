/** Loops around one other loop. Lanes come from either, and one call runs many rows. */
class Nests {
    // outer remark: vectorized
    static void fir(float[] x, float[] table, float[] out, int p, int n) {
        for (int i = 0; i < n - p; i++) {
            float sum = 0;
            for (int k = 0; k < p; k++) sum += x[i + k] * table[k];
            out[i] = sum;
        }
    }

    // outer remark: contains other loops
    // outer remark: vectorized
    static void matrixProduct(double[] x, double[] y, double[] out, int n) {
        int side = (int) Math.sqrt(n);
        for (int i = 0; i < side; i++) {
            for (int j = 0; j < side; j++) {
                double sum = 0;
                for (int k = 0; k < side; k++) sum += x[i * side + k] * y[k * side + j];
                out[i * side + j] = sum;
            }
        }
    }

    // outer remark: vectorized
    static void escapeTime(float[] x, float[] y, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            float re = 0, im = 0;
            int steps = 0;
            while (steps < 32 && re * re + im * im < 4f) {
                float next = re * re - im * im + x[i];
                im = 2f * re * im + y[i];
                re = next;
                steps++;
            }
            out[i] = steps;
        }
    }

    // outer remark: vectorized
    static void shortRows(byte[] a, byte[] out, int from, int to, int n) {
        int width = 11, height = n / 13;
        for (int y = 0; y < height; y++) {
            int p = from + y * 13, q = to + y * 12;
            for (int x = 0; x < width; x++) out[q++] = (byte) (a[p++] >> 1);
        }
    }

    // outer remark: vectorized
    static long sumOfRows(short[] a, int p, int n) {
        long sum = 0;
        for (int start = 0; start + p < n; start += 9) {
            for (int x = 0; x < p; x++) sum += a[start + x];
        }
        return sum;
    }

    // outer remark: vectorized
    static void rowTotals(int[] a, int[] out, int n) {
        for (int y = 0; y < n / 10; y++) {
            int sum = 0;
            for (int x = 0; x < 10; x++) sum += a[y * 10 + x];
            out[y] = sum;
        }
    }

    // outer remark: vectorized
    static long sumAfterTheInnerLoop(int[] a, int[] out, int n) {
        long total = 0;
        for (int i = 0; i < n - 10; i++) {
            int sum = 0;
            for (int k = 0; k < 10; k++) sum += a[i + k];
            out[i] = sum;
            total += sum;
        }
        return total;
    }

    // The last row runs past the array after some of its stores.
    // outer remark: vectorized
    static void failsInMidRow(int[] a) {
        for (int y = 0; y <= a.length / 12; y++) {
            for (int x = 0; x < 12; x++) a[y * 12 + x] += y;
        }
    }

    // The read that fails comes after those of other lanes' earlier taps.
    // outer remark: vectorized
    static void failsInMidWindow(float[] x, float[] out, int n) {
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int k = 0; k < 10; k++) sum += x[i + k];
            out[i] = sum;
        }
    }

    // Each row reads what the one before it wrote.
    // outer remark: either
    static void overlappingRows(int[] a, int p, int n) {
        for (int y = 1; y < n / 12; y++) {
            for (int x = 0; x < 12; x++) a[y * 12 + x] += a[y * 12 + x - p];
        }
    }

    // outer remark: either
    static void feedsBack(float[] x, float[] table, int p, int n) {
        for (int i = p; i < n; i++) {
            float sum = x[i];
            for (int k = 1; k <= p; k++) sum += x[i - k] * table[k];
            x[i] = sum;
        }
    }

    // outer remark: either
    static void scatteredSums(int[] a, int[] table, int[] out, int p, int n) {
        for (int i = 0; i < n - p; i++) {
            for (int k = 0; k < p; k++) out[i + k] += a[i] * table[k];
        }
    }

    // outer remark: either
    static void triangle(double[] x, double[] out, int n) {
        for (int i = 0; i < Math.min(n, 40); i++) {
            double sum = 0;
            for (int k = 0; k <= i; k++) sum += x[k];
            out[i] = sum;
        }
    }

    // outer remark: either
    static int returnsFromWithin(int[] a, int n) {
        for (int y = 0; y < n / 10; y++) {
            for (int x = 0; x < 10; x++) {
                if ((a[y * 10 + x] & 63) == 0) return y * 100 + x;
                a[y * 10 + x]--;
            }
        }
        return -1;
    }

    // outer remark: either
    static void storesAroundRows(int[] a, int[] out, int p, int n) {
        for (int y = 0; y < n / 16; y++) {
            out[y] = 0;
            for (int x = 0; x < p; x++) out[y] += a[y * 16 + x];
            a[y] ^= out[y];
        }
    }

    // outer remark: either
    static void rowsOfUnknownLength(int[] index, int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            int sum = 0;
            for (int k = 0; k < (index[i] & 7); k++) sum += a[k];
            out[i] = sum;
        }
    }

    // outer remark: from row to row
    // remark: vectorized
    static void jagged(int[][] rows, int n) {
        for (int y = 0; y < rows.length; y++) {
            for (int x = 0; x < n; x++) rows[y][x] += y;
        }
    }
}

/** Nests whose inner loop accumulates in memory, leaves by `break`, or reads across rows. */
class MoreNests {
    // after inner-loop: carried per-lane float
    // outer remark: vectorized
    static void accumulateInPlace(float[] x, float[] table, float[] out, int p, int n) {
        for (int i = 0; i < n; i++) {
            for (int k = 0; k < p; k++) out[i] += x[i + k] * table[k];
        }
    }

    // outer remark: vectorized
    static void clearAndAccumulate(double[] x, double[] y, double[] out, int p, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = 0;
            for (int k = 0; k < p; k++) out[i] = out[i] * y[i] + x[i + k];
        }
    }

    // outer remark: vectorized
    static void halvingsUntilSmall(float[] x, int[] out, int p, int n) {
        for (int i = 0; i < n; i++) {
            float value = x[i];
            int steps = 0;
            for (; steps < p + 20; steps++) {
                if (value < 1) break;
                value *= 0.5f;
            }
            out[i] = steps;
        }
    }

    // run: span 12
    // outer remark: vectorized
    static void matrixTimesVector(double[] matrix, double[] table, double[] out, int p, int n) {
        int columns = p & 7;
        for (int row = 0; row < n; row++) {
            double sum = 0;
            for (int k = 0; k < columns; k++) sum += matrix[row * columns + k] * table[k];
            out[row] = sum;
        }
    }

    // A lane whose row had ended would keep loading, past what has been checked for it.
    // outer remark: changes from row to row
    static void shrinkingRows(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            int hash = 1;
            for (int k = 0; k < n - i; k++) hash = (hash ^ a[i + k]) * 31;
            out[i] = hash;
        }
    }
}
