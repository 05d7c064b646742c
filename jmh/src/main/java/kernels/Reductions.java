package kernels;

/** One result from many inputs. */
public final class Reductions {
    private Reductions() {}

    public static long total(int[] a, int n) {
        long total = 0;
        for (int i = 0; i < n; i++) {
            total += a[i];
        }
        return total;
    }

    public static int squaredError(byte[] a, byte[] b, int n) {
        int total = 0;
        for (int i = 0; i < n; i++) {
            int error = (a[i] & 0xFF) - (b[i] & 0xFF);
            total += error * error;
        }
        return total;
    }

    public static int cardinality(long[] a, int n) {
        int count = 0;
        for (int i = 0; i < n; i++) {
            count += Long.bitCount(a[i]);
        }
        return count;
    }

    public static int checksum(int[] a, int n) {
        int bits = 0;
        for (int i = 0; i < n; i++) {
            bits ^= a[i];
        }
        return bits;
    }

    public static int peak(short[] a, int n) {
        int peak = 0;
        for (int i = 0; i < n; i++) {
            peak = Math.max(peak, Math.abs(a[i]));
        }
        return peak;
    }

    public static double lowest(double[] x, int n) {
        double lowest = 1;
        for (int i = 0; i < n; i++) {
            lowest = Math.min(lowest, x[i]);
        }
        return lowest;
    }

    public static int correlation(short[] a, short[] b, int n) {
        int total = 0;
        for (int i = 0; i < n; i++) {
            total += a[i] * b[i];
        }
        return total;
    }

    public static int commas(byte[] text, int n) {
        int count = 0;
        for (int i = 0; i < n; i++) {
            if (text[i] == ',') {
                count++;
            }
        }
        return count;
    }

    public static double orderedTotal(double[] x, int n) {
        double total = 0;
        for (int i = 0; i < n; i++) {
            total += x[i];
        }
        return total;
    }
}
