class Selections {
    // after classify: %when
    // remark: vectorized
    static int firstGreatest(int[] a, int max, int n) {
        int at = -1;
        for (int i = 0; i < n; i++) {
            if (a[i] > max) {
                max = a[i];
                at = i;
            }
        }
        return at * 31 + max;
    }

    // run: nan bits
    // options: unroll 4
    // remark: vectorized
    static Object[] lastLeastWithPayload(float[] keys, double[] values, float min, int n) {
        double value = 7;
        for (int i = 0; i < n; i++) {
            if (keys[i] <= min) {
                min = keys[i];
                value = values[i];
            }
        }
        return new Object[] {min, value};
    }

    // Of two zeros, the first stays.
    // after classify: undo-if
    // remark: vectorized
    static double greatestOfZeros(byte[] signs, int n) {
        double max = -1;
        for (int i = 0; i < n; i++) {
            double x = signs[i] * 0.0;
            if (x > max) max = x;
        }
        return max;
    }

    // A store cannot be undone, so here the lanes remember when they chose.
    // not after classify: undo-if
    // remark: vectorized
    static double greatestOfStoredZeros(byte[] signs, double[] out, int n) {
        double max = -1;
        for (int i = 0; i < n; i++) {
            double x = out[i] = signs[i] * 0.0;
            if (x >= max) max = x;
        }
        return max;
    }

    // Nor can a store that runs one lane after the other.
    // not after classify: undo-if
    // remark: vectorized
    static double greatestOfZerosBesideAHistogram(byte[] signs, int[] table, int n) {
        double max = -1;
        for (int i = 0; i < n; i++) {
            double x = signs[i] * 0.0;
            if (x > max) max = x;
            table[(int) Math.sqrt(signs[i]) & 15]++;
        }
        return max;
    }

    // A NaN takes over, and then loses to anything.
    // remark: vectorized
    static float negatedCompare(float[] a, float max, int n) {
        for (int i = 0; i < n; i++) if (!(a[i] <= max)) max = a[i];
        return max;
    }

    // The index that is found may equal the start, or wrap.
    // remark: vectorized
    static int lastIndexFromAnyStart(byte[] a, int at, int bias, int n) {
        for (int i = 0; i < n; i++) if (a[i] < 0) at = i + bias;
        return at;
    }

    // remark: vectorized
    static int firstIndexGoingDown(int[] a, int n) {
        int at = n;
        for (int i = n - 1; i >= 0; i--) if (a[i] < 0) at = i;
        return at;
    }

    // remark: vectorized
    static long firstUnsignedLeast(int[] a, int min, int n) {
        long at = 0;
        for (int i = 0; i < n; i++) {
            if (Integer.compareUnsigned(a[i], min) < 0) {
                min = a[i];
                at = i;
            }
        }
        return at << 32 ^ min;
    }

    // remark: vectorized
    static int countAndLastIndex(int[] a, int n) {
        int count = 0;
        int last = -1;
        for (int i = 0; i < n; i++) {
            if (a[i] > 0) {
                count++;
                last = i;
            }
        }
        return count * 10_000 + last;
    }

    // after classify: up-to-lane smax
    // remark: vectorized
    static int indexOfStoredMaximum(int[] a, int[] out, int max, int n) {
        int at = -1;
        for (int i = 0; i < n; i++) {
            if (a[i] > max) {
                max = a[i];
                at = i;
            }
            out[i] = max;
        }
        return at;
    }

    // remark: depends on
    static int lastTwoIndexes(int[] a, int n) {
        int last = -1;
        int previous = -1;
        for (int i = 0; i < n; i++) {
            if (a[i] > 0) {
                previous = last;
                last = i;
            }
        }
        return previous;
    }

    // remark: depends on
    static int keyOtherThanTheOneTested(int[] a, int max, int n) {
        for (int i = 0; i < n; i++) if (a[i] > max) max = a[i] - 3;
        return max;
    }

    // remark: vectorized
    static int bestLoadedAgain(int[] a, int p, int n) {
        int best = p;
        for (int i = 0; i < n; i++) if (a[i] < a[best]) best = i;
        return best;
    }

    // remark: vectorized
    static int lastOfEqualBests(byte[] a, int p, int n) {
        int best = p;
        for (int i = n - 1; i >= 0; i--) if ((a[best] & 0xFF) <= (a[i] & 0xFF)) best = i;
        return best;
    }

    // remark: vectorized
    static int pivot(double[] a, int offset, int p, int n) {
        int best = p;
        for (int i = 1; i < n; i++) {
            if (Math.abs(a[offset + i]) > Math.abs(a[offset + best])) best = i;
        }
        return best;
    }

    // remark: vectorized
    static int bestOfTwoArraysUntilZero(short[] a, short[] b, byte[] more, int n) {
        int best = 0;
        for (int i = 0; i < n && more[i] != 0; i++) if (a[i] - b[i] > a[best] - b[best]) best = i;
        return best;
    }

    // Only the loop's own exits make the load of the centre safe.
    // remark: depends on
    static int nearestToALoadedCentre(int[] a, int[] index, int p, int n) {
        int best = 0;
        for (int i = 0; i < n; i++) {
            int centre = a[index[p]];
            if (Math.abs(a[i] - centre) < Math.abs(a[best] - centre)) best = i;
        }
        return best;
    }

    // remark: depends on
    static int bestOfAnotherArray(int[] a, int[] b, int n) {
        int best = 0;
        for (int i = 0; i < n; i++) if (a[i] < b[best]) best = i;
        return best;
    }

    // remark: depends on
    static int bestThatMayBeOverwritten(int[] a, int[] out, int n) {
        int best = 0;
        for (int i = 0; i < n; i++) {
            if (a[i] < a[best]) best = i;
            out[i] = i;
        }
        return best;
    }

    // remark: depends on
    static int bestThatIndexesMore(int[] a, int[] b, int n) {
        int best = 0;
        int sum = 0;
        for (int i = 0; i < n; i++) {
            sum += b[best];
            if (a[i] < a[best]) best = i;
        }
        return sum;
    }

    // remark: vectorized
    static long placesOfBothExtremes(int[] a, int n) {
        int low = 0;
        int high = 0;
        for (int i = 1; i < n; i++) {
            if (a[i] < a[low]) low = i;
            if (a[i] > a[high]) high = i;
        }
        return (long) low << 32 | high;
    }

    // remark: vectorized
    static float ternaryMaximum(float[] a, float max, int n) {
        for (int i = 0; i < n; i++) max = max > a[i] ? max : a[i];
        return max;
    }

    // remark: vectorized
    static Object[] ternaryMinimumAndItsPlace(double[] a, double min, int n) {
        int at = -1;
        for (int i = 0; i < n; i++) {
            if (a[i] >= min) continue;
            min = a[i];
            at = i;
        }
        return new Object[] {min, at};
    }

    // remark: vectorized
    static Object[] extremesWithElse(double[] a, double min, double max, int n) {
        for (int i = 0; i < n; i++) {
            if (a[i] < min) min = a[i];
            else if (a[i] > max) max = a[i];
        }
        return new Object[] {min, max};
    }

    // not after classify: up-to-lane
    // remark: vectorized
    static Object[] extremesAndPlacesWithElse(int[] a, int min, int max, int n) {
        int low = -1;
        int high = -1;
        for (int i = 0; i < n; i++) {
            if (a[i] > max) {
                max = a[i];
                high = i;
            } else if (a[i] <= min) {
                min = a[i];
                low = i;
            }
        }
        return new Object[] {min, max, low, high};
    }

    // A tie with both goes to the first alone, so the else matters.
    // remark: depends on
    static Object[] tiesWithElse(float[] a, float min, float max, int n) {
        for (int i = 0; i < n; i++) {
            if (a[i] <= min) min = a[i];
            else if (a[i] >= max) max = a[i];
        }
        return new Object[] {min, max};
    }
}
