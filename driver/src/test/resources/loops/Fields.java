/** Arrays, bounds and operands that the loop reaches through other objects. */
class Image {
    byte[] data;
    int offset;
    int size;
    short gain;
    boolean inverted;
    Image next;

    // remark: vectorized
    void ownFields() {
        for (int i = 0; i < size; i++) data[offset + i] *= gain;
    }

    // remark: vectorized
    static void otherObjects(Image in, Image out) {
        for (int i = 0; i < in.size; i++) {
            out.data[out.offset + i] = (byte) (in.inverted ? ~in.data[i] : in.data[i]);
        }
    }

    // remark: vectorized
    void chain() {
        for (int i = 0; i < size; i++) data[i] += next.next.data[i];
    }

    // remark: vectorized
    void throughALocal() {
        for (int i = 0; i < size; i++) {
            byte[] target = next.data;
            target[i] = data[i];
        }
    }

    // A null holder throws only after the first store.
    // remark: vectorized
    static void holderAfterStore(int[] a, Image holder, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = 2;
            a[i] += holder.gain;
        }
    }

    // remark: vectorized
    static void objectInArray(Image[] images, int row, int n) {
        for (int i = 0; i < n; i++) images[row].data[i]++;
    }

    // remark: vectorized
    void cursorInField(int n) {
        for (int i = 0; i < n; i++) data[offset++] = 1;
    }
}

class Statics {
    static final int[] SQUARES = java.util.stream.IntStream.range(0, 99).map(i -> i * i).toArray();
    static double[] values;
    static double scale;
    static int size;
    static volatile int shared;

    // remark: vectorized
    static void staticFields() {
        for (int i = 0; i < size; i++) values[i] *= scale;
    }

    // remark: vectorized
    static void constantTable(int[] a, int n) {
        for (int i = 0; i < n; i++) a[i] += SQUARES[i];
    }

    // remark: volatile
    static void volatileField(int[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = shared;
    }
}

class Rows {
    // remark: vectorized
    static void eachRow(int[][] m, int[] total, int n) {
        for (int r = 0; r < m.length; r++) {
            for (int i = 0; i < n; i++) total[i] += m[r][i];
        }
    }

    // remark: vectorized
    static void neighbouringRows(float[][] m, int n) {
        for (int r = 1; r < m.length; r++) {
            for (int i = 1; i < n; i++) m[r][i] += m[r - 1][i - 1];
        }
    }

    // remark: vectorized
    static long rowLength(long[][] m, int row) {
        long sum = 0;
        for (int i = 0; i < m[row].length; i++) sum += m[row][i] ^ m[0][i];
        return sum;
    }

    // The row is never used, but reading it may throw.
    // remark: vectorized
    static void unusedRow(int[][] m, int row, int[] a, int n) {
        for (int i = 0; i < n; i++) {
            int[] unused = m[row];
            a[i] = 1;
        }
    }

    // remark: a row of `m`
    static void column(int[][] m) {
        for (int i = 0; i < m.length; i++) m[i][0] = i;
    }
}
