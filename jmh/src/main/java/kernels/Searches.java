package kernels;

/** Loops that look for a position. */
public final class Searches {
    private Searches() {}

    public static int firstClipped(float[] x, int n) {
        int i = 0;
        while (i < n && Math.abs(x[i]) <= 1) {
            i++;
        }
        return i;
    }

    public static int smallest(int[] a, int n) {
        int best = 0;
        int smallest = Integer.MAX_VALUE;
        for (int i = 0; i < n; i++) {
            if (a[i] < smallest) {
                smallest = a[i];
                best = i;
            }
        }
        return best;
    }

    public static int endOfLine(byte[] text, int n) {
        for (int i = 0; i < n; i++) {
            if (text[i] == '\n') {
                return i;
            }
        }
        return n;
    }

    public static boolean isSorted(int[] sorted, int n) {
        for (int i = 1; i < n; i++) {
            if (sorted[i - 1] > sorted[i]) {
                return false;
            }
        }
        return true;
    }

    public static int lastSpace(char[] text, int n) {
        int last = -1;
        for (int i = 0; i < n; i++) {
            if (text[i] == ' ') {
                last = i;
            }
        }
        return last;
    }
}
