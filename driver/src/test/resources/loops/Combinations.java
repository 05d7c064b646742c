import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;

/** Loops in which two features meet. */
class Combinations {
    // remark: calls `IntBuffer.clear`
    static void clearsBuffer(IntBuffer buffer, int[] a, int n) {
        buffer.limit(buffer.limit() / 2);
        for (int i = 0; i < n; i++) {
            buffer.clear();
            a[i] = buffer.remaining();
        }
    }

    // outer remark: could fail or leave halfway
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

    // outer remark: could fail or leave halfway
    static void leavesAfterStoringCountedRow(int[] a, int[] b, int n) {
        for (int i = 0; i < 20; i++) {
            for (int j = 0; j < n; j++) a[j] += 1;
            if (b[i] < 0) break;
        }
    }

    // outer remark: vectorized
    static void shrinkingRows(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) {
            int sum = 0;
            for (int j = 0; j < n - i; j++) sum += a[i + j];
            b[i] = sum;
        }
    }

    // outer remark: vectorized
    static void shrinkingCells(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n - i; j++) b[i] += a[j];
        }
    }

    // outer remark: vectorized
    static void cellWithBreak(int[] a, int[] b, int[] c, int n) {
        for (int i = 0; i < n - 12; i++) {
            for (int j = 0; j < 12; j++) {
                if (a[i + j] < 0) break;
                b[i] += c[j];
            }
        }
    }

    // outer remark: vectorized
    static void textMatches(String text, String word, boolean[] found, int n) {
        for (int i = 0; i < n - 10; i++) {
            boolean same = true;
            for (int j = 0; j < 10; j++) same &= text.charAt(i + j) >= word.charAt(j);
            found[i] = same;
        }
    }

    // remark: changes other than by an index
    static void overlappingWords(MemorySegment words, int[] a, int n) {
        for (int i = 0; i < n; i++) {
            words.set(JAVA_INT_UNALIGNED, i >> 4, words.get(JAVA_INT_UNALIGNED, i >> 4) + a[i]);
        }
    }

    // remark: vectorized
    static int wordsUntilExit(int[] bits, int[] a, int n) {
        for (int i = 0; i < n; i++) {
            bits[i >> 5] += a[i];
            if (a[i] % 37 == 0) return i;
        }
        return -1;
    }

    // remark: vectorized
    static void packsIntoBuffer(IntBuffer in, IntBuffer out, int n) {
        for (int i = 0; i < n; i++) {
            int x = in.get(i);
            if (x > 0) out.put(x);
        }
    }

    // remark: vectorized
    static void textTable(String table, byte[] a, char[] b, int n) {
        for (int i = 0; i < n; i++) b[i] = table.charAt(a[i] & 15);
    }

    // outer remark: vectorized
    static void growingRows(float[] a, float[] b, float[] c, int n) {
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int j = 0; j <= i; j++) sum += a[i - j] * c[j];
            b[i] = sum;
        }
    }

    // outer remark: vectorized
    static void correlation(float[] a, float[] b, int n) {
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int j = 0; j < n - i; j++) sum += a[j] * a[i + j];
            b[i] = sum;
        }
    }

    // outer remark: vectorized
    static void failsAfterStoringRow(int[] a, int[] b, int[] c, int n) {
        for (int i = 0; i < 20; i++) {
            for (int j = 0; j < n; j++) a[j] += 1;
            c[i] = b[i];
        }
    }

    // outer remark: vectorized
    static void cellThenOtherStore(int[] a, int[] b, int[] c, int n) {
        for (int i = 0; i < n - 12; i++) {
            b[i] = 1;
            for (int j = 0; j < 12; j++) b[i] += a[i + j];
            c[i] = b[i] + a[i];
        }
    }

    // outer remark: may write an element
    static void cellReadByNeighbour(int[] b, int n) {
        for (int i = 0; i < n - 12; i++) {
            for (int j = 0; j < 12; j++) b[i] += b[i + j];
        }
    }

    // outer remark: vectorized
    static void cellReadAgain(int[] a, int[] b, int n) {
        for (int i = 0; i < n - 12; i++) {
            for (int j = 0; j < 12; j++) b[i] += a[i + j];
        }
    }

    // outer remark: vectorized
    static void dividesInInnerLoop(int[] a, int[] b, int n, int p) {
        for (int i = 0; i < n - 12; i++) {
            int sum = 0;
            for (int j = 0; j < 12; j++) sum += a[i + j] / (i + j - p);
            b[i] = sum;
        }
    }

    // remark: vectorized
    static void lowBytesOfText(String s, int[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = (byte) s.charAt(i);
    }

    // remark: vectorized
    static void unsignedLowBytesOfText(String s, int[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = Byte.toUnsignedInt((byte) s.charAt(i));
    }

    // remark: vectorized
    static void textToBytes(String s, byte[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = (byte) s.charAt(i);
    }

    // remark: vectorized
    static void startOfWideText(int[] a, int n) {
        String s = "\u0431";
        for (int i = 0; i < n; i++) a[i] += s.charAt(0);
    }
}
