package dev.lanewise.api;

import java.util.Objects;

/** Methods to be read whole. Each of {@link Vectorized} has a loop that gets vector code. */
final class Samples {
    private Samples() {}

    static short toHalf(float x) {
        return Float.floatToFloat16(x);
    }

    static final class Vectorized {
        private Vectorized() {}

        static long filteredSum(int[] price, int[] quantity, int n) {
            long sum = 0;
            for (int i = 0; i < n; i++) {
                if (quantity[i] < 24) {
                    sum += price[i];
                }
            }
            return sum;
        }

        static void scale(double[] in, double[] out, double factor, int n) {
            for (int i = n - 1; i >= 0; i--) {
                out[i] = in[i] * factor;
            }
        }

        static int gather(int[] table, byte[] indexes, int n) {
            int sum = 0;
            for (int i = 0; i < n; i++) {
                sum += table[indexes[i] & 63];
            }
            return sum;
        }

        static int indexOf(char[] text, char wanted, int n) {
            for (int i = 0; i < n; i++) {
                if (text[i] == wanted) {
                    return i;
                }
            }
            return -1;
        }

        static void divide(int[] a, int[] b, int n) {
            for (int i = 0; i < n; i++) {
                a[i] /= b[i] >> 22;
            }
        }

        /** Values of every type are alive across all three loops. */
        static float rows(short[] cells, float[] totals, boolean negate, int n) {
            float last = 0.5f;
            long seen = n;
            for (int pass = 0; pass < 3; pass++) {
                boolean flips = negate && cells[pass] > 0;
                for (int row = 0; row < 4; row++) {
                    int total = pass;
                    for (int column = row * (n / 4); column < (row + 1) * (n / 4); column++) {
                        total += cells[column];
                    }
                    totals[row] = flips ? -total : total + last;
                    seen = seen * 31 + total;
                }
                last = totals[pass];
            }
            return last + (int) seen;
        }

        /** The sum must keep its order, so the lanes come from the outer loop. */
        static void filter(float[] in, float[] out, int n) {
            int taps = 5 + n % 7;
            for (int i = 0; i < n; i++) {
                float sum = 0;
                for (int tap = 0; tap < taps; tap++) {
                    sum += in[i + tap] * tap;
                }
                out[i] = sum;
            }
        }

        static byte twoPasses(byte[] pixels, byte floor, int n) {
            byte brightest = (byte) greatest(pixels, floor, n);
            for (int i = 0; i < n; i++) {
                pixels[i] = saturated(pixels[i] + brightest);
            }
            return brightest;
        }

        private static int greatest(byte[] values, int start, int n) {
            int greatest = start;
            for (int i = 0; i < n; i++) {
                greatest = Math.max(greatest, values[i]);
            }
            return greatest;
        }

        private static byte saturated(int value) {
            return (byte) (value > 127 ? 127 : value < -128 ? -128 : value);
        }

        static boolean chooses(long[] a, int n) {
            assert n >= 0;
            long sum = 0;
            switch (n % 3) {
                case 0 -> sum = 7;
                case 1 -> sum = a[0];
                default -> {}
            }
            for (int i = 0; i < n; i++) {
                sum ^= a[i] >>> i;
            }
            return sum > 0;
        }
    }

    static final class Failing {
        private Failing() {}

        static int exact(int x) {
            return Math.addExact(x, Integer.MAX_VALUE);
        }

        static int floor(int x) {
            return Math.floorDiv(7, x - 1);
        }

        static int range(int x) {
            return Objects.checkIndex(x, 1);
        }

        static int clamp(int x) {
            return Math.clamp(5, x, 0);
        }

        static int explicit(int x) {
            if (x > 0) {
                throw new IllegalStateException("positive: " + x);
            }
            return x;
        }
    }

    static final class Refused {
        private static final int[] TABLE = {1, 2};

        int instance() {
            return hashCode();
        }

        static int field(int i) {
            return TABLE[i];
        }

        static int allocates(int n) {
            return new int[n].length;
        }

        static int[] returnsArray(int[] a) {
            return a;
        }

        static int takesRows(int[][] rows) {
            return rows.length;
        }

        static double sine(double x) {
            return Math.sin(x);
        }

        static int recursive(int n) {
            return n <= 0 ? 0 : recursive(n - 1) + 1;
        }

        static int catches(int[] a) {
            try {
                return a[0];
            } catch (IndexOutOfBoundsException e) {
                return 0;
            }
        }

        static int swaps(int[] a, int[] b, int n) {
            return (n > 0 ? a : b)[0];
        }

        static synchronized int locks(int n) {
            return n;
        }

        static int flags(boolean[] flags) {
            return flags.length;
        }
    }
}
