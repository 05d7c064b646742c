import java.nio.ByteBuffer;
import java.nio.IntBuffer;

/** Loops in which two features meet. */
class Combinations {
    int position;
    byte small;
    float total;

    // remark: either
    static void movesLimit(IntBuffer buffer, int[] a, int n) {
        for (int i = 0; i < n; i++) {
            buffer.limit(i);
            a[i] = buffer.limit();
        }
    }

    // remark: either
    static void clearsBuffer(IntBuffer buffer, int[] a, int n) {
        buffer.limit(buffer.limit() / 2);
        for (int i = 0; i < n; i++) {
            buffer.clear();
            a[i] = buffer.remaining();
        }
    }

    // outer remark: either
    static void leavesAfterStoringRow(int[] a, int[] b, int n) {
        for (int i = 0; i < 20; i++) {
            int j = 0;
            while (true) {
                if (j >= n) break;
                a[j] += 1;
                j++;
            }
            if (b[i] < 0) break;
        }
    }

    // outer remark: either
    static void leavesAfterStoringCountedRow(int[] a, int[] b, int n) {
        for (int i = 0; i < 20; i++) {
            for (int j = 0; j < n; j++) a[j] += 1;
            if (b[i] < 0) break;
        }
    }

    // outer remark: either
    static void shrinkingRows(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) {
            int sum = 0;
            for (int j = 0; j < n - i; j++) sum += a[i + j];
            b[i] = sum;
        }
    }

    // outer remark: either
    static void shrinkingCells(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n - i; j++) b[i] += a[j];
        }
    }

    // outer remark: either
    static void cellWithBreak(int[] a, int[] b, int[] c, int n) {
        for (int i = 0; i < n - 12; i++) {
            for (int j = 0; j < 12; j++) {
                if (a[i + j] < 0) break;
                b[i] += c[j];
            }
        }
    }

    // outer remark: either
    static void acceleratingRows(int[] a, int[] b, int n) {
        for (int i = 0, start = 0; i < n; start += i, i++) {
            for (int j = 0; j < 10; j++) a[start + j] += b[j];
        }
    }

    // outer remark: either
    void fieldsInNest(float[] a, float[] b, int n) {
        position = 0;
        for (int i = 0; i < n - 12; i++) {
            total = 0;
            for (int j = 0; j < 12; j++) total += a[i + j];
            small++;
            b[position++] = total;
        }
    }

    // outer remark: either
    static void bufferFilter(ByteBuffer in, IntBuffer out, int n) {
        for (int i = 0; i < n / 4 - 12; i++) {
            int sum = 0;
            for (int j = 0; j < 12; j++) sum += in.getInt(4 * (i + j));
            out.put(sum);
        }
    }

    // outer remark: either
    static void textMatches(String text, String word, boolean[] found, int n) {
        for (int i = 0; i < n - 10; i++) {
            boolean same = true;
            for (int j = 0; j < 10; j++) same &= text.charAt(i + j) >= word.charAt(j);
            found[i] = same;
        }
    }

    // remark: either
    static void overlappingWords(ByteBuffer bits, ByteBuffer in, int n) {
        for (int i = 0; i < n; i++) bits.putInt(i >> 3, bits.getInt(i >> 3) + in.get(i));
    }

    // remark: either
    static int wordsUntilExit(int[] bits, int[] a, int n) {
        for (int i = 0; i < n; i++) {
            bits[i >> 5] += a[i];
            if (a[i] % 37 == 0) return i;
        }
        return -1;
    }

    // remark: either
    static void packsIntoBuffer(IntBuffer in, IntBuffer out, int n) {
        for (int i = 0; i < n; i++) {
            int x = in.get(i);
            if (x > 0) out.put(x);
        }
    }

    // remark: either
    static void textTable(String table, byte[] a, char[] b, int n) {
        for (int i = 0; i < n; i++) b[i] = table.charAt(a[i] & 15);
    }

    // remark: either
    static void bufferTable(ByteBuffer table, int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) b[i] = table.getInt(a[i] & 7);
    }

    // outer remark: either
    static void growingRows(float[] a, float[] b, float[] c, int n) {
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int j = 0; j <= i; j++) sum += a[i - j] * c[j];
            b[i] = sum;
        }
    }

    // outer remark: either
    static void suffixSums(float[] a, float[] b, int n) {
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int j = i; j < n; j++) sum += a[j];
            b[i] = sum;
        }
    }

    // outer remark: either
    static void correlation(float[] a, float[] b, int n) {
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int j = 0; j < n - i; j++) sum += a[j] * a[i + j];
            b[i] = sum;
        }
    }

    // outer remark: either
    static void prefixSums(float[] a, float[] b, int n) {
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int j = 0; j < i; j++) sum += a[j];
            b[i] = sum;
        }
    }

    // outer remark: either
    static void failsAfterStoringRow(int[] a, int[] b, int[] c, int n) {
        for (int i = 0; i < 20; i++) {
            for (int j = 0; j < n; j++) a[j] += 1;
            c[i] = b[i];
        }
    }

    // outer remark: either
    static void cellThenOtherStore(int[] a, int[] b, int[] c, int n) {
        for (int i = 0; i < n - 12; i++) {
            b[i] = 1;
            for (int j = 0; j < 12; j++) b[i] += a[i + j];
            c[i] = b[i] + a[i];
        }
    }

    // outer remark: either
    static void cellReadByNeighbour(int[] b, int n) {
        for (int i = 0; i < n - 12; i++) {
            for (int j = 0; j < 12; j++) b[i] += b[i + j];
        }
    }

    // outer remark: either
    static void cellReadAgain(int[] a, int[] b, int n) {
        for (int i = 0; i < n - 12; i++) {
            for (int j = 0; j < 12; j++) b[i] += a[i + j];
        }
    }

    // outer remark: either
    static void testedAtBottom(float[] a, float[] b, int n) {
        for (int i = 0; i < n - 12; i++) {
            int j = 0;
            do {
                b[i] += a[i + j];
            } while (++j < 12);
        }
    }

    // outer remark: either
    static void dividesInInnerLoop(int[] a, int[] b, int n, int p) {
        for (int i = 0; i < n - 12; i++) {
            int sum = 0;
            for (int j = 0; j < 12; j++) sum += a[i + j] / (i + j - p);
            b[i] = sum;
        }
    }
}
