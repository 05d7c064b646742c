class Narrow {
    // after idioms: xor i16
    // remark: vectorized
    static void halvedSignedSum(short[] a, short[] b, short[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (short) ((a[i] + b[i]) >>> 1);
    }

    // after idioms: xor i8
    // remark: vectorized
    static void halvedUnsignedSum(byte[] a, byte[] b, byte[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (byte) (((a[i] & 0xFF) + (b[i] & 0xFF)) >> 1);
    }

    // not after idioms: xor
    // remark: vectorized
    static void halvedMixedSum(short[] a, char[] b, short[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (short) ((a[i] + b[i]) >> 1);
    }

    // after narrow: mul i16
    // not after narrow: mul i32
    // remark: vectorized
    static void weightedBytes(byte[] a, byte[] b, byte[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (byte) ((a[i] & 0xFF) * 77 + (b[i] & 0xFF) * 179 >> 8);
    }

    // The sum needs 17 bits, and the top one is stored.
    // after narrow: add i32
    // remark: vectorized
    static void oneBitTooWide(byte[] a, byte[] b, byte[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (byte) ((a[i] & 0xFF) * 77 + (b[i] & 0xFF) * 181 >> 9);
    }

    // after narrow: i8 %v
    // remark: vectorized
    static void againstWideInvariant(byte[] a, byte[] out, int limit, int n) {
        for (int i = 0; i < n; i++) out[i] = (byte) (limit < a[i] ? Math.min(limit, a[i]) : 3);
    }

    // In narrow lanes, the operand that varies turns out to be a constant.
    // remark: vectorized
    static void invariantAgainstVanishingBit(byte[] a, byte[] out, int limit, int n) {
        for (int i = 0; i < n; i++) {
            out[i] = (byte) (limit < ((a[i] & 0xFF) >> 1 & 0x100) ? 1 : a[i]);
        }
    }

    // after idioms: uadd.sat
    // after idioms: ssub.sat
    // remark: vectorized
    static void saturating(byte[] a, short[] x, short[] y, int n) {
        for (int i = 0; i < n; i++) {
            a[i] = (byte) Math.min((a[i] & 0xFF) + 40, 255);
            x[i] = (short) Math.max(-32768, Math.min(x[i] - y[i], 32767));
        }
    }

    // not after idioms: .sat
    // remark: vectorized
    static void clampedShortOfTheRange(byte[] a, int n) {
        for (int i = 0; i < n; i++) a[i] = (byte) Math.min((a[i] & 0xFF) + 40, 254);
    }

    // after idioms: uavg
    // after idioms: umulh
    // remark: vectorized
    static void averageAndHighProduct(char[] a, char[] b, char[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (char) ((a[i] + b[i] + 1 >> 1) ^ a[i] * b[i] >>> 16);
    }

    // The product overflows, and the shift copies its sign.
    // not after idioms: mulh
    // not after idioms: uavg
    // remark: vectorized
    static void neitherAverageNorHighProduct(char[] a, char[] b, short[] c, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = (a[i] * b[i] >> 16) + (a[i] + c[i] + 1 >> 1);
    }

    // run: span 4
    // after bytes: bswap
    // after bytes: load i32
    // remark: vectorized
    static void bigEndianWords(byte[] a, int[] out, int p, int n) {
        for (int i = 0; i < n; i++, p += 4) {
            out[i] = a[p] << 24 | (a[p + 1] & 255) << 16 | (a[p + 2] & 255) << 8 | a[p + 3] & 255;
        }
    }

    // The low byte's sign spills over the high one.
    // run: span 2
    // not after bytes: load i16
    // remark: vectorized
    static void unmaskedLowByte(byte[] a, int[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[2 * i + 1] << 8 | a[2 * i];
    }

    // The load between the two stores may read the first.
    // run: span 2
    // not after bytes: store i16
    // remark: vectorized
    static void loadBetweenTheBytes(short[] a, byte[] b, byte[] out, int[] seen, int n) {
        for (int i = 0; i < n; i++) {
            short x = a[i];
            out[2 * i] = (byte) x;
            seen[i] = b[2 * i];
            out[2 * i + 1] = (byte) (x >> 8);
        }
    }

    // targets: x86-64-v4, armv8-a
    // after tables: from-table
    // remark: vectorized
    static void zeroOrSmallTable(byte[] a, byte[] table, byte[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = a[i] > 3 ? 0 : table[a[i] & 15];
    }

    // not after tables: from-table
    // remark: vectorized
    static void tableByUnboundedIndex(int[] index, int[] table, float[] out, int n) {
        for (int i = 0; i < n; i++) out[i] = table[index[i]];
    }

    // targets: x86-64-v3, x86-64-v4, armv9
    // after partial: accumulate ss
    // after widen: <VF/
    // remark: vectorized
    static int dotProductOfBytes(byte[] a, byte[] b, int sum, int n) {
        for (int i = 0; i < n; i++) sum += a[i] * b[i];
        return sum;
    }

    // Each product wraps before it is extended.
    // not after widen: i16>, <VF x i16>
    // remark: vectorized
    static long sumOfWrappedProducts(char[] a, char[] b, int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum += a[i] * b[i];
        return sum;
    }

    // after count-masks: lanes-where
    // remark: vectorized
    static long countOfBytes(byte[] a, byte wanted, int n) {
        long count = 0;
        for (int i = 0; i < n; i++) if (a[i] == wanted) count++;
        return count;
    }

    // after classify: carried pooled i8
    // remark: vectorized
    static int sumInBytes(byte[] a, int sum, int n) {
        for (int i = 0; i < n; i++) sum = sum + a[i] & 0xFF;
        return sum;
    }

    // A maximum does not commute with dropping bits.
    // remark: depends on its previous value
    static int truncatedMaximum(int[] a, int max, int n) {
        for (int i = 0; i < n; i++) max = (byte) Math.max(max, a[i]);
        return max;
    }

    // A shift to the right brings down bits that a byte would have lost.
    // remark: vectorized
    static void middleBits(byte[] a, byte[] b, byte[] c, int n) {
        for (int i = 0; i < n; i++) {
            int x = a[i], y = b[i];
            b[i] = (byte) (x * y >>> 4);
            c[i] = (byte) (x + y >> 1);
        }
    }
}
