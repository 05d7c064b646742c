package workload;

import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.CompilerControl;

/**
 * Entries that a kernel turns away, which should cost next to nothing. A short call's time is that
 * of {@code longThenShort}, less that of {@code longOnly}, over {@value #SHORT_CALLS}.
 */
public class Declines extends Workload {
    private static final int LONG = 2003;
    private static final int SHORT = 3;
    private static final int SHORT_CALLS = 8;

    private final int[] ints = new Random(1).ints(LONG + 1).toArray();
    private final int[] overlapped = ints.clone();
    private int result;

    @Override
    protected Object[] outputs() {
        return new Object[] {result, overlapped};
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static int sum(int[] values, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values[i];
        }
        return sum;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static int indexOf(int[] values, int wanted) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == wanted) {
                return i;
            }
        }
        return -1;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static void decay(int[] source, int from, int[] target, int to, int count) {
        for (int i = 0; i < count; i++) {
            target[to + i] = source[from + i] > 0 ? source[from + i] - 1 : 9;
        }
    }

    @Benchmark
    public void longOnly() {
        result = sum(ints, LONG);
    }

    @Benchmark
    public void longThenShort() {
        int total = sum(ints, LONG);
        for (int call = 0; call < SHORT_CALLS; call++) {
            total += sum(ints, SHORT);
        }
        result = total;
    }

    /** The loop looks long, and ends at once. */
    @Benchmark
    public void searchThatStopsEarly() {
        result = indexOf(ints, ints[SHORT]);
    }

    /** Each iteration reads what the one before has written. */
    @Benchmark
    public void overlapAlways() {
        decay(overlapped, 0, overlapped, 1, LONG);
    }
}
