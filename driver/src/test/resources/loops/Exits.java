/** Iterations that Java must run itself, because they leave the loop or throw. */
class Exits {
    // remark: vectorized
    static void secondStoreFails(int[] a, long[] b, int n) {
        for (int i = 0; i < n; i++) {
            a[i] += 1;
            b[i] += 2;
        }
    }

    // remark: vectorized
    static void unusedLoad(int[] a, int[] probe, int n) {
        for (int i = 0; i < n; i++) {
            int unused = probe[i];
            a[i] = 8;
        }
    }

    // remark: vectorized
    static long[] localsInHandler(int[] a, int[] b, int n) {
        int i = 0;
        long before = 0, after = 0;
        try {
            for (; i < n; i++) {
                before += a[i];
                after += b[i];
            }
        } catch (RuntimeException e) {
            i = ~i;
        }
        return new long[] {i, before, after};
    }

    // remark: vectorized
    static void handlerInside(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) {
            try {
                a[i] += b[i];
            } catch (ArrayIndexOutOfBoundsException e) {
                a[i] = -1;
            }
        }
    }

    // remark: vectorized
    static void invariantDivisor(int[] a, int[] seen, int divisor, int n) {
        for (int i = 0; i < n; i++) {
            seen[i] = 1;
            a[i] %= divisor;
        }
    }

    // remark: vectorized
    static void varyingDivisor(long[] a, long[] divisor, int[] seen, int n) {
        for (int i = 0; i < n; i++) {
            seen[i] = 1;
            a[i] /= divisor[i];
        }
    }

    // remark: vectorized
    static int search(byte[] a, int n) {
        for (int i = 0; i < n; i++) if (a[i] == 0) return i;
        return -1;
    }

    // remark: vectorized
    static void storeThenBreak(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = a[i];
            if (a[i] < 0) break;
        }
    }

    // remark: vectorized
    static int explicitThrow(int[] a, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            if (a[i] < 0) throw new IllegalArgumentException(i + " after " + sum);
            sum += a[i];
        }
        return sum;
    }

    // remark: vectorized
    static void exactArithmetic(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) a[i] = Math.addExact(a[i], b[i]);
    }
}
