/** Iterations that only Java can run, among ones that a kernel can. */
class Encoder {
    byte[] buffer;
    int p;
    int escapes;

    static int escape(char c, byte[] out, int at) {
        for (byte digit : Integer.toHexString(c).getBytes()) out[at] ^= digit;
        return at + 1;
    }

    // remark: vectorized
    static String logger(int[] a, int n) {
        StringBuilder log = new StringBuilder();
        for (int i = 0; i < n; i++) {
            if ((a[i] & 31) == 7) log.append(i).append(' ');
            a[i] *= 3;
        }
        throw new IllegalStateException(log.toString());
    }

    // remark: vectorized
    static int slowCase(char[] text, byte[] out, int to, int n) {
        for (int i = 0; i < n; i++) {
            char c = text[i];
            if (c % 16 != 3) out[to++] = (byte) c;
            else to = escape(c, out, to);
        }
        return to;
    }

    // remark: vectorized
    static int[] growingLocal(int[] a, int n) {
        int[] out = new int[4];
        for (int i = 0; i < n; i++) {
            if (i == out.length) out = java.util.Arrays.copyOf(out, 2 * i);
            out[i] = a[i] + 1;
        }
        return out;
    }

    // remark: vectorized
    void growingField(byte[] a, int n) {
        buffer = new byte[p & 63];
        for (int i = 0; i < n; i++) {
            if (p == buffer.length) buffer = java.util.Arrays.copyOf(buffer, 2 * p + 1);
            buffer[p++] = a[i];
        }
    }

    void write(int b) {
        if (p == buffer.length) buffer = java.util.Arrays.copyOf(buffer, 2 * p + 1);
        buffer[p++] = (byte) b;
    }

    // remark: vectorized
    static void growingInCallee(Encoder out, int[] a, int n) {
        for (int i = 0; i < n; i++) out.write(a[i]);
    }

    // The copy of the tail keeps its handler, its line and its branches.
    // remark: vectorized
    int tailInTry(int[] a, int[] b, int n) {
        int i = 0;
        try {
            for (; i < n; i++) {
                if ((a[i] & 15) == 1) escapes += new int[i].length;
                int t = b[i];
                if (t == 77) break;
                b[i] = t < 0 ? -t : t + 1;
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            return ~e.getStackTrace()[0].getLineNumber();
        }
        return i;
    }

    // remark: vectorized
    static int straightBack(int[] a, int n) {
        int i = 0;
        int length = 0;
        while (i < n) {
            if ((a[i++] & 15) == 0) length += String.valueOf(i).length();
        }
        return length;
    }

    // remark: vectorized
    static void underALock(int[] a, int n) {
        synchronized (Encoder.class) {
            for (int i = 0; i < n; i++) {
                switch (a[i] & 31) {
                    case 1 -> a[i] = Integer.toString(i).length();
                    case 2 -> a[i] = new int[i].length;
                    default -> a[i]++;
                }
            }
        }
    }

    // remark: calls `Integer.toString`
    static void noPathAvoidsIt(int[] a, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = a[i] > 0 ? Integer.toString(i).length() : Integer.toString(-i).length();
        }
    }
}
