package kernels;

/** Loops of every group, in spellings that neither the passes nor the cost model were tuned on. */
public final class Assorted {
    private Assorted() {}

    public static void crossFade(float[] x, float[] y, float[] out, float t, int n) {
        int i = n;
        while (--i >= 0) out[i] = x[i] + t * (y[i] - x[i]);
    }

    public static void splitMinutes(int[] positive, int[] out, int divisor, int n) {
        for (int i = 0; i != n; ++i) out[i] = positive[i] / divisor * 100 + positive[i] % 60;
    }

    public static void centralSlope(double[] x, double[] out, int n) {
        for (int i = 2; i <= n; i++) out[i - 1] = (x[i] - x[i - 2]) / 2;
    }

    public static void scrambleKeys(int[] a, int[] out, int from, int n) {
        for (int i = 0, p = from; i < n; i++) {
            out[p++] = Integer.rotateLeft(a[i] * 0x2E2AC13, 15) ^ (a[i] >>> 13);
        }
    }

    public static void deadZone(float[] x, float[] out, float limit, int n) {
        for (int i = 0; i < n; i++) {
            if (x[i] > -limit && x[i] < limit) continue;
            out[i] = x[i];
        }
    }

    public static void rotateLetters(byte[] text, byte[] out, int n) {
        for (int i = 0; i < n; i++) {
            int c = text[i];
            if (c >= 'a' && c <= 'm') c += 13;
            else if (c >= 'n' && c <= 'z') c -= 13;
            out[i] = (byte) c;
        }
    }

    public static int sumOutside(short[] a, int from, int to, int n) {
        int total = 0;
        for (int i = 0; i < n; i++) total += a[i] < from || a[i] > to ? a[i] : 0;
        return total;
    }

    public static void darken(byte[] a, byte[] out, int n) {
        for (int i = 0; i < n; i++) {
            int v = (a[i] & 255) - 40;
            out[i] = (byte) (v < 0 ? 0 : v);
        }
    }

    public static void mixSamples(short[] a, short[] b, short[] out, int n) {
        for (int i = 0; i < n; i++) {
            int mixed = a[i] + b[i];
            if (mixed > 32767) mixed = 32767;
            if (mixed < -32768) mixed = -32768;
            out[i] = (short) mixed;
        }
    }

    public static void samplesToUnit(short[] a, double[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[i] / 32768.0;
    }

    public static long sampleEnergy(short[] a, int n) {
        long energy = 0;
        for (int i = n - 1; i >= 0; i--) energy += a[i] * a[i];
        return energy;
    }

    public static int darkestPixel(byte[] a, int n) {
        int least = 255;
        for (int i = 0; i < n; i++) if ((a[i] & 0xFF) < least) least = a[i] & 0xFF;
        return least;
    }

    public static float peakLevel(float[] x, int n) {
        float peak = 0;
        for (int i = 0; i < n; i++) {
            float level = Math.abs(x[i]);
            peak = level > peak ? level : peak;
        }
        return peak;
    }

    public static int countChanges(char[] text, int n) {
        int changes = 0;
        for (int i = 1; i < n; i++) changes += text[i] != text[i - 1] ? 1 : 0;
        return changes;
    }

    public static void swapRedBlue(byte[] a, byte[] out, int n) {
        for (int p = 0; p < 3 * n; p += 3) {
            byte red = a[p];
            byte green = a[p + 1];
            byte blue = a[p + 2];
            out[p] = blue;
            out[p + 1] = green;
            out[p + 2] = red;
        }
    }

    public static void downmix(float[] x, float[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (x[2 * i] + x[2 * i + 1]) * 0.5f;
    }

    public static void writeShorts(short[] a, byte[] out, int n) {
        for (int i = 0, p = 0; i < n; i++) {
            int v = a[i];
            out[p++] = (byte) (v >> 8);
            out[p++] = (byte) v;
        }
    }

    public static void sextets(byte[] a, byte[] table, byte[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = table[(a[i] >>> 2) & 63];
    }

    public static int firstControl(byte[] text, int n) {
        int i = 0;
        while (i < n && text[i] >= 32 && text[i] != 127) i++;
        return i;
    }

    public static int firstDescent(int[] sorted, int n) {
        for (int i = 1; i < n; i++) if (sorted[i - 1] > sorted[i]) return i;
        return 0;
    }

    public static int lastIndexOf(short[] positive, int absent, int n) {
        int i = n - 1;
        for (; i >= 0; i--) if (positive[i] == absent) break;
        return i;
    }

    public static int nearest(double[] x, double target, int n) {
        int at = -1;
        double closest = 1e300;
        for (int i = 0; i < n; i++) {
            double distance = Math.abs(x[i] - target);
            if (distance <= closest) {
                at = i;
                closest = distance;
            }
        }
        return at;
    }

    public static long shiftHash(char[] text, int n) {
        long hash = 5381;
        for (int i = 0; i < n; i++) hash = (hash << 5) + hash + text[i];
        return hash;
    }

    public static void runningParity(int[] a, int[] out, int n) {
        int parity = 0;
        for (int i = 0; i < n; i++) {
            out[i] = parity;
            parity ^= a[i];
        }
    }

    public static void undoDeltas(byte[] a, byte[] out, int n) {
        byte value = 0;
        for (int i = 0; i < n; i++) {
            value = (byte) (value + a[i]);
            out[i] = value;
        }
    }

    public static int dropBlanks(byte[] text, byte[] out, int n) {
        int kept = 0;
        for (int i = 0; i < n; i++) {
            if (text[i] == ' ') continue;
            out[kept] = text[i];
            kept += 1;
        }
        return kept;
    }

    public static void signBitmap(int[] a, long[] out, int n) {
        for (int i = 0; i < n; i++) if (a[i] < 0) out[i >> 6] |= 1L << (i & 63);
    }

    public static void movingMean(double[] x, double[] out, int taps, int n) {
        for (int i = 0; i < n; i++) {
            double total = 0;
            for (int j = taps - 1; j >= 0; j--) total = total + x[i + j];
            out[i] = total / taps;
        }
    }

    public static void columnNorms(float[] x, float[] out, int side) {
        for (int column = 0; column < side; column++) {
            float squares = 0;
            for (int row = 0, p = column; row < side; row++, p += side) squares += x[p] * x[p];
            out[column] = squares;
        }
    }

    public static void newtonSteps(float[] x, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            float goal = Math.abs(x[i]) + 1;
            float root = goal;
            int steps = 0;
            for (; steps < 20; steps++) {
                if (root * root - goal < 0.00001f) break;
                root = 0.5f * (root + goal / root);
            }
            out[i] = steps;
        }
    }
}
