/** Callees that become part of the loop, and near misses that stay calls. */
class Helpers {
    static final boolean CHECKED = Boolean.getBoolean("never.set");
    static final int SHIFT = Integer.parseInt("3");
    static int total;

    static int clamp(int x, int low, int high) {
        if (x < low) return low;
        if (x > high) return high;
        return x;
    }

    private static byte toPixel(int x) {
        return (byte) clamp(x, 0, 255);
    }

    // remark: vectorized
    static void severalReturns(int[] a, byte[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = toPixel(a[i]);
    }

    static long mix(double scale, long x, int by) {
        x ^= x >>> by;
        return scale > 0 ? x : ~x;
    }

    // The caller's operands wait on the stack, and its locals keep their values.
    // remark: vectorized
    static void wideArguments(long[] a, double scale, int n) {
        for (int i = 0; i < n; i++) {
            long x = a[i];
            a[i] += 3 * mix(scale, x, 7) + x;
        }
    }

    static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    // remark: vectorized
    static int predicate(byte[] text, int n) {
        int digits = 0;
        for (int i = 0; i < n; i++) if (isDigit(text[i])) digits++;
        return digits;
    }

    static int checked(int x) {
        if (x == 0) throw new IllegalArgumentException("zero among " + total);
        return x;
    }

    // remark: vectorized
    static void throwingCallee(int[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = checked(a[i]);
    }

    static int at(int[] a, int i) {
        return a[java.util.Objects.checkIndex(i, a.length)];
    }

    // remark: vectorized
    static int arrayOnlyInCallee(int[] a, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum += at(a, i);
        return sum;
    }

    // remark: vectorized
    // after read: , 3
    // not after read: CHECKED
    static void constantsFold(int[] a, int n) {
        for (int i = 0; i < n; i++) {
            if (CHECKED) total += a[i];
            a[i] >>= SHIFT;
        }
    }

    static int one(int x) { return two(x) + 1; }
    static int two(int x) { return three(x) + 2; }
    static int three(int x) { return four(x) + 3; }
    static int four(int x) { return five(x) + 4; }
    static int five(int x) { return six(x) + 5; }
    static int six(int x) { return x ^ 6; }
    static int zero(int x) { return one(x); }

    // remark: vectorized
    static void sixDeep(int[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = one(a[i]);
    }

    // remark: over 6 calls deep
    static void sevenDeep(int[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = zero(a[i]);
    }

    static synchronized int locked(int x) {
        return x + 1;
    }

    // remark: calls `Helpers.locked`, which takes a lock
    static void synchronizedCallee(int[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = locked(a[i]);
    }

    static int digits(int x) {
        int count = 0;
        do count++; while ((x /= 10) != 0);
        return count;
    }

    // remark: calls `Helpers.digits`, which contains a loop
    static void loopInCallee(int[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = digits(a[i]);
    }

    // HotSpot's sine need not be that of the method's bytecode.
    // remark: calls `Math.sin`
    static void intrinsic(double[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = Math.sin(a[i]) > 2 ? 1 : 0;
    }

    static int guarded(int x, int y) {
        try {
            return x / y;
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    // remark: vectorized
    static void calleeCatches(int[] a, int[] b, int n) {
        for (int i = 0; i < n; i++) a[i] = guarded(a[i], b[i]);
    }
}

interface Samples {
    int get(int i);

    default int doubled(int i) {
        return 2 * get(i);
    }
}

class Plain implements Samples {
    private short[] data;
    private int size;
    private int offset;

    short[] getData() {
        return data;
    }

    int size() {
        return size;
    }

    @Override
    public int get(int i) {
        return data[offset + i];
    }

    void set(int i, int value) {
        data[offset + i] = (short) value;
    }
}

class Negated extends Plain {
    @Override
    public int get(int i) {
        return -super.get(i);
    }
}

class Box<T> {
    T content;

    T get() {
        return content;
    }
}

class Accessors {
    // remark: vectorized
    static void getterOnTheWay(Plain image) {
        for (int i = 0; i < image.size(); i++) image.getData()[i]++;
    }

    // remark: vectorized
    static void getAndSet(Plain in, Plain out) {
        for (int i = 0; i < in.size(); i++) out.set(i, in.get(i) >> 1);
    }

    // remark: vectorized
    static int defaultMethod(Plain plain, int n) {
        Samples samples = plain;
        int sum = 0;
        for (int i = 0; i < n; i++) sum += samples.doubled(i);
        return sum;
    }

    // remark: vectorized
    static int receiverChanges(Plain plain, Plain source, int n) throws Exception {
        Plain chosen = plain;
        if (n % 3 == 2 && source != null) {
            chosen = new Negated();
            var data = Plain.class.getDeclaredField("data");
            data.setAccessible(true);
            data.set(chosen, source.getData());
        }
        int sum = 0;
        for (int i = 0; i < n; i++) sum += chosen.get(i);
        return sum;
    }

    // remark: vectorized
    static void listAsBound(int[] a, int n) {
        java.util.List<String> list = new java.util.ArrayList<>(java.util.Collections.nCopies(n, ""));
        for (int i = 0; i < list.size(); i++) a[i] = i;
    }

    // remark: vectorized
    static void castOnTheWay(int[] a, float[] other, int n) {
        Box<Object> box = new Box<>();
        box.content = n % 7 == 6 ? other : a;
        for (int i = 0; i < n; i++) ((int[]) box.get())[i] = i;
    }

    // remark: vectorized
    static void optionalArray(int[] a, int[] weights, int n) {
        for (int i = 0; i < n; i++) a[i] += weights == null ? 1 : weights[i];
    }

    // remark: vectorized
    static void listOfRows(int[] a, int[] b, int row, int n) {
        java.util.List<int[]> rows = new java.util.ArrayList<>(java.util.Arrays.asList(b, a));
        for (int i = 0; i < n; i++) rows.get(row)[i] += i;
    }

    // remark: vectorized
    static void castOfAnArrayOfObjects(Plain[] images, int row, int n) {
        Box<Plain[]> box = new Box<>();
        box.content = images;
        for (int i = 0; i < n; i++) box.get()[row].set(i, i);
    }

    // remark: an object from `images`
    static void receiverVaries(Plain[] images, int[] out) {
        for (int i = 0; i < images.length; i++) out[i] = images[i].size();
    }
}
