/** Branches inside the body. */
class Conditions {
    // Text mostly takes the first path, where scalar code is cheap and vector code pays for all.
    // options: cost-model
    // run: span 3
    // remark: the same element of `out`
    static int encoder(char[] text, byte[] out, int n) {
        int end = 0;
        for (int i = 0; i < n; i++) {
            int c = text[i];
            if (c < 0x80) {
                out[end++] = (byte) c;
            } else if (c < 0x800) {
                out[end++] = (byte) (0xC0 | c >> 6);
                out[end++] = (byte) (0x80 | c & 0x3F);
            } else {
                out[end++] = (byte) (0xE0 | c >> 12);
                out[end++] = (byte) (0x80 | c >> 6 & 0x3F);
                out[end++] = (byte) (0x80 | c & 0x3F);
            }
        }
        return end;
    }

    // remark: vectorized
    static void ternary(float[] x, float[] out, float alpha, int n) {
        for (int i = 0; i < n; i++) out[i] = x[i] > 0 ? x[i] : alpha * x[i];
    }

    // remark: vectorized
    static void storeInEachArm(double[] x, double[] out, int n) {
        for (int i = 0; i < n; i++) {
            if (x[i] < -0.5) out[i] = -0.5;
            else if (x[i] > 0.5) out[i] = 0.5;
            else out[i] = x[i];
        }
    }

    // remark: vectorized
    static void conditionalIntStore(int[] a, int[] b, int[] out, int n) {
        for (int i = 0; i < n; i++) if (a[i] > b[i]) out[i] = a[i];
    }

    // remark: vectorized
    static void conditionalByteStore(byte[] a, int[] pick, int n) {
        for (int i = 0; i < n; i++) if (pick[i] > 0) a[i] = 1;
    }

    // remark: vectorized
    static void conditionalWideStore(short[] pick, double[] out, int n) {
        for (int i = 0; i < n; i++) if (pick[i] < 0) out[i] *= 2;
    }

    // remark: vectorized
    static void and(byte[] text, int n) {
        for (int i = 0; i < n; i++) {
            byte c = text[i];
            text[i] = c >= 'a' && c <= 'z' ? (byte) (c - 32) : c;
        }
    }

    // remark: vectorized
    static void or(int[] a, long[] b, float[] x, int n) {
        for (int i = 0; i < n; i++) a[i] = a[i] < 0 || b[i] > 3 && x[i] != 0 ? 1 : a[i];
    }

    // remark: vectorized
    static void skip(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            if (a[i] < 0) continue;
            out[i] += a[i];
            if ((a[i] & 1) == 0) continue;
            a[i] = 0;
        }
    }

    // remark: vectorized
    static void nested(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) {
            int x = a[i];
            if (x > 0) {
                if (b[i] > 0) x += b[i];
                else x -= 3;
                x *= 5;
            }
            a[i] = x;
        }
    }

    // remark: vectorized
    static void invariantCondition(int[] a, int[] b, boolean add, int n) {
        for (int i = 0; i < n; i++) a[i] = add ? a[i] + b[i] : -a[i];
    }

    // remark: vectorized
    static void onTheCounter(int[] a, int p, int n) {
        for (int i = 0; i < n; i++) a[i] = (i & 1) == 0 || i > p ? 4 : a[i];
    }

    // With a NaN, each of these differs from the negation of its opposite.
    // remark: vectorized
    static void unordered(float[] x, float[] y, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            float u = x[i], v = y[i];
            out[i] = (u < v ? 1 : 0) | (u <= v ? 2 : 0) | (u == v ? 4 : 0) | (!(u > v) ? 8 : 0) | (!(u >= v) ? 16 : 0);
        }
    }

    // Unlike Math.min, this keeps the second operand for a NaN or for two zeros.
    // remark: vectorized
    static void compareAndAssign(double[] x, double[] y, int n) {
        for (int i = 0; i < n; i++) x[i] = x[i] < y[i] ? x[i] : y[i];
    }

    // remark: vectorized
    static void cases(int[] a, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = switch (a[i] & 7) {
                case 0, 5 -> 11;
                case 1 -> a[i] * 2;
                case 2 -> -a[i];
                default -> 0;
            };
        }
    }

    // remark: vectorized
    static void optionalArray(float[] x, float[] bias, int n) {
        for (int i = 0; i < n; i++) x[i] += bias == null ? 1 : bias[i];
    }

    // The guard is all that keeps the access in bounds.
    // remark: vectorized
    static void guardedAccess(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) a[i] = i < b.length ? b[i] : -1;
    }

    // remark: vectorized
    static void guardedNeighbour(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = i > 0 ? a[i - 1] : 0;
    }

    // remark: vectorized
    static void guardedDivision(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) if (b[i] != 0) a[i] /= b[i];
    }

    // remark: chooses which array
    static void chosenArray(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) (a[i] > 0 ? a : b)[i] = 0;
    }
}
