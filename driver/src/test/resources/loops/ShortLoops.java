/** Inner loops with a few iterations, which are unrolled into the loop around them. */
class ShortLoops {
    // run: span 3
    // outer remark: vectorized
    // remark: too short for a call
    static void channels(byte[] rgb, int n) {
        for (int i = 0; i < n; i++) {
            for (int c = 0; c < 3; c++) rgb[3 * i + c] = (byte) ((rgb[3 * i + c] & 0xFF) * 3 >> 2);
        }
    }

    // outer remark: vectorized
    static void taps(float[] x, float[] table, float[] out, int n) {
        for (int i = 2; i < n - 2; i++) {
            float sum = 0;
            for (int k = -2; k <= 2; k++) sum += x[i + k] * table[k + 2];
            out[i] = sum;
        }
    }

    // outer remark: vectorized
    // outer remark: too short for a call
    static void threeByThree(short[] image, int[] table, int[] out, int p, int n) {
        for (int x = 0; x < n - 2 * p - 2; x++) {
            int sum = 0;
            for (int dy = 0; dy < 3; dy++) {
                for (int dx = 0; dx < 3; dx++) sum += image[x + dy * p + dx] * table[dy * 3 + dx];
            }
            out[x] = sum;
        }
    }

    // outer remark: vectorized
    static void overRows(int[][] planes, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            int most = 0;
            for (int plane = 2; plane >= 0; plane--) most = Math.max(most, planes[plane][i]);
            out[i] = most;
        }
    }

    // run: span 4
    // outer remark: vectorized
    static void inSequence(float[] rgba, int n) {
        for (int i = 0; i < n; i++) {
            float total = 0;
            for (int c = 0; c < 4; c++) total += rgba[4 * i + c];
            for (int c = 0; c != 4; c++) rgba[4 * i + c] /= total;
        }
    }

    // run: span 8
    // outer remark: vectorized
    static int bytesOfLongs(long[] a, byte[] out, int n) {
        int cursor = 0;
        for (int i = 0; i < n; i++) {
            for (int shift = 56; shift >= 0; shift -= 8) out[cursor++] = (byte) (a[i] >> shift);
        }
        return cursor;
    }

    // outer remark: vectorized
    static void testedLast(int[] a, int n) {
        for (int i = 0; i < n; i++) {
            int crc = a[i], bit = 0;
            do {
                crc = (crc & 1) == 0 ? crc >>> 1 : crc >>> 1 ^ 0xEDB88320;
                bit = bit + 1;
            } while (bit < 8);
            a[i] = crc;
        }
    }

    // outer remark: vectorized
    static void leftEarly(int[] a, int[] table, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            int level = 0;
            for (; level < 4; level++) if (a[i] < table[level]) break;
            out[i] = level;
        }
    }

    // outer remark: vectorized
    static int continuesOuter(byte[] text, byte[] table, int n) {
        next:
        for (int i = 0; i < n - 1; i++) {
            for (int k = 0; k < 2; k++) if ((text[i + k] & 7) != (table[k] & 7)) continue next;
            return i;
        }
        return -1;
    }

    // The counter seems to take three steps, but an odd element holds it back.
    // outer remark: either
    static void longerThanItLooks(int[] a, int n) {
        for (int i = 0; i < n; i++) {
            int v = a[i];
            for (int k = 0; k < 3; v >>>= 1) if ((v & 1) == 0) k++;
            a[i] = v;
        }
    }

    // outer remark: either
    static void besideALongLoop(int[] a, int[] b, int[] out, int p, int n) {
        for (int i = 0; i < n - p - 2; i++) {
            int sum = 0;
            for (int k = 0; k < 2; k++) sum += a[i + k];
            for (int k = 0; k < p; k++) sum ^= b[i + k];
            out[i] = sum;
        }
    }

    // outer remark: from row to row
    static void points(float[][] points, float[] out) {
        for (int i = 0; i < points.length; i++) {
            for (int axis = 0; axis < 3; axis++) out[i] += points[i][axis];
        }
    }
}
