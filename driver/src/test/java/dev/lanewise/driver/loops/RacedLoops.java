package dev.lanewise.driver.loops;

import java.lang.invoke.VarHandle;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Loops whose inputs another thread keeps changing, for {@link Races}. Whatever they may read is
 * {@link #LEGAL}, and every array is followed by one that no loop may touch.
 */
@SuppressWarnings({"NullAway", "unused"}) // Nulls are part of the race; reflection runs the loops.
public final class RacedLoops implements IntConsumer, Runnable {
    private static final int N = 256;
    private static final int LEGAL = 7;
    private static final int FORBIDDEN = 0x55;
    private static final int[] BAD_INDEXES = {N + 8, Integer.MAX_VALUE, -1, Integer.MIN_VALUE, -N};

    private final int[][] fences = new int[16][];
    private int fenceCount;

    private final int[] table = filled(N, LEGAL);
    private final int[] tiny = filled(9, LEGAL);
    private final int[] out = filled(N, LEGAL);
    private final int[] indexes = filled(N, 1);
    private final int[] divisors = filled(N, 1);
    private final byte[] smallIndexes = new byte[N];
    private final short[] shorts = new short[N];
    private final int[][] rows = {table};
    private final IntBuffer whole = IntBuffer.wrap(table);
    private final IntBuffer part = IntBuffer.wrap(tiny);

    private int @Nullable [] source = table;
    private int @Nullable [] target = out;
    private static int @Nullable [] shared;
    private IntBuffer buffer = whole;
    private int size = N;
    private int cursor;

    public RacedLoops() {
        Arrays.fill(shorts, (short) LEGAL);
        share(table);
    }

    private int[] filled(int length, int value) {
        int[] array = new int[length];
        Arrays.fill(array, value);
        fences[fenceCount] = new int[2 * N];
        Arrays.fill(fences[fenceCount++], FORBIDDEN);
        return array;
    }

    private static void share(int @Nullable [] array) {
        shared = array;
    }

    void gather() {
        for (int i = 0; i < N; i++) {
            out[i] = table[indexes[i]];
        }
    }

    void gatherUnderMask() {
        for (int i = 0; i < N; i++) {
            out[i] = indexes[i] != 0 ? table[indexes[i]] : LEGAL;
        }
    }

    void gatherOfShorts() {
        for (int i = 0; i < N; i++) {
            out[i] = shorts[indexes[i]];
        }
    }

    void gatherByBytes() {
        for (int i = 0; i < N; i++) {
            out[i] = tiny[smallIndexes[i]];
        }
    }

    void scatter() {
        for (int i = 0; i < N; i++) {
            out[indexes[i]] = table[i];
        }
    }

    void offsetFromMemory() {
        for (int i = 0; i < N - 1; i++) {
            out[i] = table[i + indexes[N / 2]];
        }
    }

    void divide() {
        for (int i = 0; i < N; i++) {
            out[i] = table[i] / divisors[i];
        }
    }

    void betweenFields() {
        for (int i = 0; i < size; i++) {
            target[i] = source[i];
        }
    }

    void fromStaticField() {
        for (int i = 0; i < N; i++) {
            out[i] = shared[i];
        }
    }

    void fromRow() {
        for (int i = 0; i < N; i++) {
            out[i] = rows[0][i];
        }
    }

    void fromBuffer() {
        for (int i = 0; i < N; i++) {
            out[i] = buffer.get(i);
        }
    }

    /** Were the cursor reset ahead of the loop, C2 would never read another thread's value. */
    void atCursor() {
        try {
            for (int i = 0; i < N; i++) {
                out[cursor++] = table[i];
            }
        } finally {
            cursor = 0;
        }
    }

    /** One step of the other thread: makes some input bad, and then good again. */
    @Override
    public void accept(int step) {
        int choice = step >>> 1;
        boolean bad = (step & 1) == 0;
        int index = bad ? BAD_INDEXES[choice % BAD_INDEXES.length] : 1;
        int[] other = choice % 8 == 0 ? null : tiny;
        switch (choice >>> 10 & 7) {
            case 0, 1, 2 -> indexes[N / 2] = index;
            case 3 -> {
                smallIndexes[N / 2] = (byte) (bad ? 20 : 1);
                divisors[N / 2] = bad ? 0 : 1;
            }
            case 4 -> {
                source = bad ? other : table;
                share(source);
                rows[0] = source;
            }
            case 5 -> target = bad ? other : out;
            case 6 -> {
                size = bad ? Integer.MAX_VALUE : N;
                cursor = bad ? index : 0;
            }
            default -> buffer = bad ? part : whole;
        }
        VarHandle.fullFence();
    }

    /** Fails if a loop has read or written outside its arrays. */
    @Override
    public void run() {
        for (int[] written : List.of(out, tiny, table)) {
            require(written, LEGAL);
        }
        for (int fence = 0; fence < fenceCount; fence++) {
            require(fences[fence], FORBIDDEN);
        }
    }

    private static void require(int[] array, int value) {
        int[] expected = new int[array.length];
        Arrays.fill(expected, value);
        if (!Arrays.equals(array, expected)) {
            throw new AssertionError("a stray access has left " + Arrays.toString(array));
        }
    }
}
