package dev.lanewise.transforms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.text.IrParser;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;

/** A loop over {@code i32} that has been vectorized, and compared with its scalar form. */
record Subject(Remark.Gain gain, Map<String, String> stages) {
    /** Besides the last element, the room that a body may use. */
    private static final int SPARE = 64;

    /**
     * The body has {@code %x}, which is {@code a[i]}, and the address {@code %to} of {@code b[i]}.
     * Its phis come from {@code %entry} and {@code %latch}. What comes after may store to {@code
     * %b}.
     */
    static Function loop(String phis, String body, String after) {
        String text =
                """
                define void @f(ptr %%a, ptr %%b, i64 %%n) {
                entry:
                  br label %%loop
                loop:
                  %%i = phi i64 [ 0, %%entry ], [ %%next, %%latch ]
                  %s
                  %%from = getelementptr inbounds i32, ptr %%a, i64 %%i
                  %%to = getelementptr inbounds i32, ptr %%b, i64 %%i
                  %%x = load i32, ptr %%from
                  %s
                  br label %%latch
                latch:
                  %%next = add nuw nsw i64 %%i, 1
                  %%done = icmp eq i64 %%next, %%n
                  br i1 %%done, label %%exit, label %%loop
                exit:
                  %s
                  ret void
                }
                """
                        .formatted(phis, body, after);
        return IrParser.parse(text).definitions().getFirst().function();
    }

    static Subject check(Function scalar, MadeUpTarget target, Options options) {
        Map<String, String> stages = new HashMap<>();
        Trace trace = (stage, _, text) -> stages.merge(stage, text.get(), String::concat);
        VectorizedFunction result =
                new Vectorizer(target, options.withVerify(true), trace).function(scalar);
        Remark.Gain gain = result.remarks().getFirst().outcome().orElseThrow();
        for (int n : new int[] {1, 5, 16, 37, 300}) {
            for (int distance : new int[] {0, 1, 3, 11, n + SPARE}) {
                assertArrayEquals(
                        run(scalar, n, distance, 1, false),
                        run(result.function(), n, distance, 1 << (n % 3), n == 300 && distance > n),
                        "n = " + n + ", distance " + distance);
            }
        }
        return new Subject(gain, stages);
    }

    /** Both pointers are into one array, whose final contents this returns. */
    private static int[] run(Function function, int n, int distance, int vscale, boolean isVector) {
        int[] array = new SplittableRandom(n).ints(distance + n + SPARE).toArray();
        Memory memory = new Memory();
        long a = memory.map(MemorySegment.ofArray(array));
        long vectorOperations =
                new Interpreter(function, vscale)
                        .run(memory, a, a + (long) Integer.BYTES * distance, n)
                        .vectorOperations();
        assertTrue(!isVector || vectorOperations > n / SPARE, "no vector code ran");
        return array;
    }

    boolean has(String stage, String text) {
        return Objects.requireNonNull(stages.get(stage), stage).contains(text);
    }
}
