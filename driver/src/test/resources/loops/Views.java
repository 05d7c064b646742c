import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.*;

class Buffers {
    // remark: vectorized
    static int findNewline(ByteBuffer text, int n) {
        for (int i = 0; i < n; i++) if (text.get(i) <= 0) return i;
        return -1;
    }

    // remark: vectorized
    static void xorBytes(ByteBuffer from, ByteBuffer to, int p, int n) {
        for (int i = 0; i < n; i++) to.put(p + i, (byte) (from.get(i) ^ 0x5A));
    }

    // run: span 4
    // remark: vectorized
    static long sumInts(ByteBuffer b) {
        long sum = 0;
        for (int i = b.position(); i + 4 <= b.limit(); i += 4) sum += b.getInt(i);
        return sum;
    }

    // run: span 8
    // remark: vectorized
    static int findNegativeLong(ByteBuffer b, int p, int n) {
        for (int i = 0; i < n; i++) if (b.getLong(p + 8 * i) < 0) return i;
        return -1;
    }

    // run: span 2
    // remark: vectorized
    static void shortsOverBytes(ByteBuffer b, byte[] a, int n) {
        for (int i = 0; i < n; i++) b.putShort(2 * i, (short) (a[i] * 257 + 1));
    }

    // run: span 8
    // run: nan bits
    // remark: vectorized
    static void readDoubles(ByteBuffer b, double[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = b.getDouble(8 * i);
    }

    // run: span 4
    // remark: vectorized
    static void chainedPuts(ByteBuffer b, char[] a, int n) {
        for (int i = 0; i < n; i++) b.putChar(4 * i, a[i]).putChar(4 * i + 2, (char) i);
    }

    // remark: vectorized
    static void scaleFloats(FloatBuffer b, float[] a, float k) {
        for (int i = 0; i < b.capacity(); i++) b.put(i, a[i] * k);
    }

    // remark: vectorized
    static void everyElementType(ShortBuffer s, CharBuffer c, LongBuffer l, DoubleBuffer d, int n) {
        for (int i = 0; i < n; i++) d.put(i, s.get(i) + c.get(i) + l.get(i));
    }

    // remark: vectorized
    static void putSometimes(IntBuffer b, int[] a) {
        for (int i = 0; i < b.remaining(); i++) if (a[i] > 0) b.put(i, a[i] + 1);
    }

    // remark: vectorized
    static void gatherFromBuffer(IntBuffer table, int[] index, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = table.get(index[i]);
    }

    // Each window overlaps the next.
    // remark: uses a pointer
    static void slidingWindows(ByteBuffer b, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = b.getInt(i);
    }

    // remark: uses a pointer
    static void overlappingPuts(ByteBuffer b, int n) {
        for (int i = 0; i < n; i++) b.putInt(i, b.getInt(i) + 1);
    }

    // The byte lies inside the int that was just stored.
    // run: span 4
    // remark: either
    static void mixedWidths(ByteBuffer b, byte[] out, int n) {
        for (int i = 0; i < n; i++) {
            b.putInt(4 * i, i * 0x01020304);
            out[i] = (byte) (b.get(4 * i) + b.getShort(4 * i + 2) + b.getFloat(4 * i));
        }
    }

    // remark: vectorized
    static int drain(ByteBuffer b) {
        int sum = 0;
        while (b.hasRemaining()) sum += b.get();
        return sum;
    }

    // remark: vectorized
    static boolean skipToNewline(ByteBuffer b) {
        while (b.position() < b.limit()) if (b.get() <= 0) return true;
        return false;
    }

    // run: span 8
    // remark: vectorized
    static long drainLongs(ByteBuffer b) {
        long mixed = 0;
        while (b.remaining() >= 8) mixed ^= b.getLong();
        return mixed;
    }

    // run: span 2
    // remark: vectorized
    static void widenInto(ByteBuffer from, ByteBuffer to, int n) {
        for (int i = 0; i < n; i++) to.putShort((short) (from.get() << 4));
    }

    // remark: vectorized
    static void appendFloats(int[] a, FloatBuffer to, int n) {
        for (int i = 0; i < n; i++) to.put(a[i] / 3f);
    }

    // run: span 2
    // remark: vectorized
    static void appendTwice(byte[] a, ByteBuffer to, int n) {
        for (int i = 0; i < n; i++) to.put(a[i]).put((byte) i);
    }

    // remark: either
    static void appendPositive(IntBuffer from, IntBuffer to) {
        while (from.hasRemaining()) {
            int value = from.get();
            if (value > 0) to.put(value);
        }
    }

    // remark: ByteBuffer.order
    static void changesOrder(ByteBuffer b, int n) {
        for (int i = 0; i < n; i++) b.order(ByteOrder.BIG_ENDIAN).put(i, (byte) 1);
    }
}

class Handles {
    static final VarHandle LONGS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INTS =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle BIG_INTS =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle FLOATS =
            MethodHandles.byteBufferViewVarHandle(float[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);

    // run: span 8
    // not after read: select
    // remark: vectorized
    static void bigLongs(byte[] a, long[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (long) LONGS.get(a, 8 * i) ^ Long.MIN_VALUE;
    }

    // run: span 4
    // remark: vectorized
    static void littleInts(byte[] a, byte[] b, int p, int q, int n) {
        for (int i = 0; i < 4 * n; i += 4) INTS.set(b, q + i, (int) INTS.get(a, p + i) + 1);
    }

    // run: span 4
    // run: nan bits
    // remark: vectorized
    static void floatsToBuffer(float[] a, ByteBuffer b, int n) {
        for (int i = 0; i < n; i++) FLOATS.set(b, 4 * i, a[i]);
    }

    // run: span 4
    // remark: vectorized
    static void chosenHandle(byte[] a, int[] out, int p, int n) {
        VarHandle view = p % 3 == 0 ? INTS : p % 3 == 1 ? BIG_INTS : SHORTS;
        for (int i = 0; i < n; i++) out[i] = (int) view.get(a, 4 * i);
    }

    // The handle reads shorts, which the call converts.
    // run: span 4
    // remark: `SHORTS` is no plain view of ints
    static void convertingCall(byte[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (int) SHORTS.get(a, 4 * i);
    }

    // run: span 4
    // remark: VarHandle.getVolatile
    static void volatileMode(byte[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (int) INTS.getVolatile(a, 4 * i);
    }
}

class Segments {
    static final OfInt BIG = JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    static final OfLong LOOSE = JAVA_LONG.withByteAlignment(2);
    static final OfShort STRICT = JAVA_SHORT.withByteAlignment(8);

    // remark: vectorized
    static long sumBytes(MemorySegment a) {
        long sum = 0;
        for (long i = 0; i < a.byteSize(); i++) sum += a.get(JAVA_BYTE, i) & 0xFF;
        return sum;
    }

    // run: span 4
    // remark: vectorized
    static void addAtIndex(MemorySegment a, MemorySegment b, int n) {
        for (int i = 0; i < n; i++) b.setAtIndex(JAVA_INT, i, a.getAtIndex(JAVA_INT, i) + i);
    }

    // run: span 4
    // remark: vectorized
    static long findAtIndex(MemorySegment a, int n) {
        for (long i = 0; i < n; i++) if (a.getAtIndex(JAVA_INT_UNALIGNED, i) <= 0) return i;
        return -1;
    }

    // run: span 8
    // not after widen: leave
    // remark: vectorized
    static void alignedOffsets(MemorySegment a, double[] from, int p, int n) {
        long offset = p;
        for (int i = 0; i < n; i++, offset += 8) a.set(JAVA_DOUBLE, offset, from[i]);
    }

    // run: span 4
    // remark: vectorized
    static void chosenLayout(MemorySegment a, int[] out, int p, int q, int n) {
        OfInt layout = (p % 2 == 0 ? BIG : JAVA_INT).withByteAlignment(1L << (n & 3));
        for (int i = 0; i < n; i++) out[i] = a.get(layout, q + 4L * i);
    }

    // Every other offset is misaligned.
    // run: span 6
    // remark: uses a pointer
    static void driftingOffsets(MemorySegment a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a.get(JAVA_INT, 6L * i);
    }

    // run: span 4
    // remark: vectorized
    static void ownLayout(MemorySegment a, int[] out, int p, int n) {
        for (int i = 0; i < n; i++) out[i] = a.get(BIG, p + 4L * i);
    }

    // run: span 8
    // remark: vectorized
    static void looseAlignment(MemorySegment a, int p, int n) {
        for (int i = 0; i < n; i++) a.set(LOOSE, p + 8L * i, i);
    }

    // run: span 2
    // remark: aligned beyond its size
    static void alignedBeyondItsSize(MemorySegment a, short[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a.getAtIndex(STRICT, i);
    }
}

class Texts {
    // remark: vectorized
    static int countLetters(String s) {
        int count = 0;
        for (int i = 0; i < s.length(); i++) if (s.charAt(i) > 'a') count++;
        return count;
    }

    // remark: vectorized
    static int encodeAscii(CharSequence s, byte[] out, int p, int n) {
        int i = 0;
        for (char c; i < n && (c = s.charAt(i)) < 0x80; i++) out[p + i] = (byte) c;
        return i;
    }

    // remark: vectorized
    static int firstDifference(String a, String b, int n) {
        for (int i = 0; i < n; i++) if (a.charAt(i) != b.charAt(i)) return i;
        return -1;
    }

    // remark: vectorized
    static long wideState(String s, int n) {
        long sum = 0;
        for (int i = n - 1; i >= 0; i--) sum += s.charAt(i);
        return sum;
    }
}

class Booleans {
    // remark: vectorized
    static void mask(int[] a, boolean[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[i] > 0;
    }

    // remark: vectorized
    static void setSometimes(float[] a, boolean[] out, int n) {
        for (int i = 0; i < n; i++) if (a[i] > 0) out[i] = true;
    }

    // remark: vectorized
    static int combine(boolean[] a, boolean[] b, int p, int n) {
        int count = 0;
        for (int i = 0; i < n; i++) {
            b[p + i] ^= !a[i];
            if (a[i]) count++;
        }
        return count;
    }
}
