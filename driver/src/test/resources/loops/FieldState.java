/** Cursors and accumulators that live in fields. */
class Tally {
    static long grandTotal;
    long sum;
    int max;
    int count;
    byte checksum;
    boolean negative;
    float last;
    volatile int shared;

    void accept(int value) {
        sum += value;
        if (value > max) max = value;
        count++;
    }

    // remark: vectorized
    static void throughACallee(Tally tally, int[] a, int n) {
        for (int i = 0; i < n; i++) tally.accept(a[i]);
    }

    // remark: vectorized
    static void staticAccumulator(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            grandTotal += a[i];
            out[i] = i;
        }
    }

    // remark: vectorized
    void narrowFields(byte[] a, int n) {
        for (int i = 0; i < n; i++) {
            checksum += a[i];
            if (a[i] < 0) negative = true;
        }
    }

    // remark: vectorized
    void lastValue(float[] a, int n) {
        for (int i = 0; i < n; i++) last = a[i];
    }

    // remark: vectorized
    void twoWritten(Tally other, int[] a, int n) {
        for (int i = 0; i < n; i++) {
            sum += a[i];
            other.sum ^= a[i];
        }
    }

    // remark: vectorized
    void readThroughAnother(Tally other, int[] a, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = other.count;
            count++;
        }
    }

    // remark: volatile field `shared`
    void volatileAccumulator(int[] a, int n) {
        for (int i = 0; i < n; i++) if (a[i] > 0) shared++;
    }
}

class Cursor {
    byte[] bytes;
    int[][] rows;
    int p;
    int size;

    int next() {
        return bytes[p++] & 0xFF;
    }

    boolean hasNext() {
        return p < size;
    }

    // The loop has no local that changes but the sum.
    // remark: vectorized
    static int drain(Cursor in) {
        int sum = 0;
        while (in.hasNext()) sum += in.next();
        return sum;
    }

    // remark: vectorized
    void pairs(short[] a, int n) {
        for (int i = 0; i < n / 2; i++) {
            bytes[p++] = (byte) (a[i] >> 8);
            bytes[p++] = (byte) a[i];
        }
    }

    // remark: vectorized
    void keepPositive(byte[] a, int n) {
        for (int i = 0; i < n; i++) if (a[i] > 0) bytes[p++] = a[i];
    }

    // remark: a row of `rows`
    void cursorPicksRow(int n) {
        for (int i = 0; i < n; i++) rows[p++][0] = i;
    }

    // remark: assigns a reference to the field `bytes`
    void referenceField(byte[] a, int n) {
        for (int i = 0; i < n; i++) {
            bytes[i] = 1;
            bytes = a;
        }
    }
}
