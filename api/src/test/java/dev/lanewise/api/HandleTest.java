package dev.lanewise.api;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.invoke.MethodType.methodType;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.core.interpret.Interpreter;
import dev.lanewise.core.interpret.Memory;
import dev.lanewise.core.interpret.UndefinedBehaviour;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.IrModule;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.opt.Cleanup;
import dev.lanewise.core.text.IrParser;
import dev.lanewise.transforms.Options;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A handle is safe whatever its function does or declares, and whatever it is given. */
class HandleTest {
    private static final Lanewise HOST =
            Lanewise.host().withOptions(Options.DEFAULT.withForce(true).withVerify(true));

    /** A C loop over pointers, which promises more than its callers keep. */
    private static final String INCREMENT =
            """
            define void @f(ptr noalias dereferenceable(4096) %in, ptr noalias %out, i64 %n) {
            entry:
              %small = icmp slt i64 %n, 4
              call void @llvm.assume(i1 %small)
              %end = getelementptr inbounds i32, ptr %in, i64 %n
              br label %loop
            loop:
              %p = phi ptr [ %in, %entry ], [ %p1, %loop ]
              %q = phi ptr [ %out, %entry ], [ %q1, %loop ]
              %x = load i32, ptr %p
              %y = add nsw i32 %x, 1
              store i32 %y, ptr %q
              %p1 = getelementptr inbounds i8, ptr %p, i64 4
              %q1 = getelementptr inbounds i8, ptr %q, i64 4
              %more = icmp ult ptr %p1, %end
              br i1 %more, label %loop, label %done
            done:
              ret void
            }
            declare void @llvm.assume(i1)
            """;

    private static final MethodType ON_SEGMENTS =
            methodType(void.class, MemorySegment.class, MemorySegment.class, long.class);

    private static Function parse(String text) {
        return IrCase.function(IrParser.parse(text), "f");
    }

    private static MethodHandle link(String text, MethodType type) {
        return HOST.link(parse(text), type).orElseThrow().handle();
    }

    private static MethodHandle vectorized(Function function, MethodType type) {
        LinkedFunction linked = HOST.link(function, type).orElseThrow();
        linked.remarks().getLast().outcome().orElseThrow();
        return linked.handle();
    }

    @Test
    void wrongLengthThrowsAndNeighboursAreUntouched() throws Throwable {
        MethodHandle handle = vectorized(parse(INCREMENT), ON_SEGMENTS);
        for (long n : new long[] {101, 1000, 1L << 40}) {
            int[] around = new int[300];
            MemorySegment out = MemorySegment.ofArray(around).asSlice(400, 403);
            Exception thrown =
                    assertThrows(
                            IndexOutOfBoundsException.class,
                            () -> handle.invoke(MemorySegment.ofArray(new int[1000]), out, n));
            assertEquals("Index 100 out of bounds for length 100", thrown.getMessage());
            assertArrayEquals(
                    IntStream.range(0, 300).map(i -> i / 100 == 1 ? 1 : 0).toArray(), around);
        }
        assertThrows(
                IndexOutOfBoundsException.class,
                () -> handle.invoke(MemorySegment.NULL, MemorySegment.NULL, 1L));
    }

    @Test
    void argumentsThatOverlapDespiteNoaliasRunInOrder() throws Throwable {
        int[] chain = new int[201];
        MemorySegment all = MemorySegment.ofArray(chain);
        vectorized(parse(INCREMENT), ON_SEGMENTS).invokeExact(all, all.asSlice(4), 200L);
        assertArrayEquals(IntStream.range(0, 201).toArray(), chain);
    }

    @Test
    void pointerTakesAnArrayOfAnyType() throws Throwable {
        MethodHandle handle =
                vectorized(
                        parse(INCREMENT),
                        methodType(void.class, byte[].class, long[].class, long.class));
        long[] out = new long[2];
        assertThrows(IndexOutOfBoundsException.class, () -> handle.invoke(new byte[15], out, 4L));
        assertArrayEquals(new long[] {0x1_0000_0001L, 1}, out);
        assertThrows(NullPointerException.class, () -> handle.invoke(null, out, 1L));
    }

    @Test
    void segmentsThatNativeCodeMustNotUseAreRejected(@TempDir Path folder) throws Throwable {
        MethodHandle handle = link(INCREMENT, ON_SEGMENTS);
        MemorySegment good = Arena.ofAuto().allocate(JAVA_INT, 8);
        handle.invokeExact(good.asReadOnly(), good, 8L);
        assertEquals(1, good.getAtIndex(JAVA_INT, 7));
        assertThrows(
                IllegalArgumentException.class, () -> handle.invoke(good, good.asReadOnly(), 8L));
        assertThrows(NullPointerException.class, () -> handle.invoke(good, null, 8L));

        MemorySegment confined;
        try (Arena arena = Arena.ofConfined();
                FileChannel file =
                        FileChannel.open(
                                Files.write(folder.resolve("data"), new byte[32]),
                                StandardOpenOption.READ)) {
            confined = arena.allocate(JAVA_INT, 8);
            CompletableFuture.runAsync(
                            () ->
                                    assertThrows(
                                            WrongThreadException.class,
                                            () -> handle.invoke(confined, good, 8L)))
                    .join();
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, 32, arena);
            assertThrows(IllegalArgumentException.class, () -> handle.invoke(mapped, good, 8L));
        }
        assertThrows(IllegalStateException.class, () -> handle.invoke(confined, good, 8L));
        assertEquals(1, good.getAtIndex(JAVA_INT, 7));
    }

    @Test
    @SuppressWarnings("restricted") // Only the size is looked at.
    void declaredLengthsComeFromTheArguments() throws Throwable {
        FunctionBuilder f = new FunctionBuilder("length", Scalar.I32);
        Function length = f.returning(f.array("a", Scalar.I16).length());
        MethodHandle handle =
                HOST.link(length, methodType(int.class, MemorySegment.class))
                        .orElseThrow()
                        .handle();
        assertEquals(3, (int) handle.invokeExact(MemorySegment.ofArray(new byte[7])));
        assertThrows(
                IllegalArgumentException.class,
                () -> handle.invoke(MemorySegment.NULL.reinterpret(1L << 32)));
        for (MethodType wrong :
                List.of(
                        methodType(int.class, short[].class, int.class),
                        methodType(int.class, int[].class),
                        methodType(int.class, String.class),
                        methodType(long.class, short[].class))) {
            assertThrows(IllegalArgumentException.class, () -> HOST.link(length, wrong));
        }
    }

    @Test
    void loadedIndexesAreChecked() throws Throwable {
        FunctionBuilder f = new FunctionBuilder("permute", Scalar.VOID);
        FunctionBuilder.Array indexes = f.array("indexes", Scalar.I32);
        FunctionBuilder.Array table = f.array("table", Scalar.F32);
        FunctionBuilder.Array out = f.array("out", Scalar.F32);
        f.forEach(indexes.length(), i -> out.set(i, table.get(indexes.get(i))));
        MethodHandle handle =
                vectorized(
                        f.returning(),
                        methodType(void.class, int[].class, float[].class, float[].class));
        for (int bad : new int[] {1, -1, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
            int[] at = new int[200];
            at[150] = bad;
            float[] copied = new float[200];
            assertThrows(
                    IndexOutOfBoundsException.class,
                    () -> handle.invoke(at, new float[] {7}, copied));
            assertEquals(List.of(7f, 0f), List.of(copied[149], copied[150]));
        }
    }

    /** The low half of the index is in range, and the condition keeps the load from running. */
    @Test
    void aWideIndexIsNotJudgedByItsLowHalf() throws Throwable {
        FunctionBuilder f = new FunctionBuilder("far", Scalar.VOID);
        FunctionBuilder.Array a = f.array("a", Scalar.I32);
        FunctionBuilder.Array out = f.array("out", Scalar.I32);
        f.forEach(
                a.length(),
                i -> {
                    Value near = a.get(i);
                    Value far =
                            f.add(
                                    f.mul(f.resize(i, Scalar.I64, true), f.i64((1L << 32) + 1)),
                                    f.i64(1L << 46));
                    f.when(f.compare(Relation.SLT, near, 0), () -> out.set(i, a.get(far)));
                });
        MethodHandle handle =
                vectorized(f.returning(), methodType(void.class, int[].class, int[].class));
        int[] values = new int[200];
        handle.invokeExact(values, new int[200]);
        values[150] = -1;
        assertThrows(IndexOutOfBoundsException.class, () -> handle.invoke(values, new int[200]));
    }

    /** The file is sparse, and its mapping only stands in for 16 GB of memory. */
    @Test
    @SuppressWarnings("restricted")
    void aStrideReachesPastTwoBillionElements(@TempDir Path folder) throws Throwable {
        Function column =
                parse(
                        """
                        define i32 @f(ptr %cells, i64 %rows) {
                        entry:
                          br label %loop
                        loop:
                          %i = phi i64 [ 0, %entry ], [ %next, %loop ]
                          %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
                          %p = getelementptr [33554432 x i32], ptr %cells, i64 %i
                          %x = load i32, ptr %p
                          %more = add i32 %sum, %x
                          %next = add i64 %i, 1
                          %again = icmp slt i64 %next, %rows
                          br i1 %again, label %loop, label %done
                        done:
                          ret i32 %more
                        }
                        """);
        MethodHandle handle =
                vectorized(column, methodType(int.class, MemorySegment.class, long.class));
        long rows = 128;
        try (Arena arena = Arena.ofConfined();
                FileChannel file =
                        FileChannel.open(
                                Files.createFile(folder.resolve("cells")),
                                StandardOpenOption.READ,
                                StandardOpenOption.WRITE)) {
            long start = file.map(FileChannel.MapMode.READ_WRITE, 0, rows << 27, arena).address();
            MemorySegment cells = MemorySegment.ofAddress(start).reinterpret(rows << 27);
            cells.set(JAVA_INT, 100L << 27, 7);
            assertEquals(7, (int) handle.invokeExact(cells, rows));
        }
    }

    @ParameterizedTest
    @CsvSource({"sdiv, -3, true", "srem, -1, true", "udiv, 2147483644, false", "urem, 1, false"})
    void divisionThrowsAndNeverTraps(String op, int expected, boolean overflows) throws Throwable {
        MethodHandle handle =
                link(
                        "define i32 @f(i32 %a, i32 %b) {\n%r = "
                                + op
                                + " i32 %a, %b\nret i32 %r\n}",
                        methodType(int.class, int.class, int.class));
        assertEquals(expected, (int) handle.invokeExact(-7, 2));
        assertThrows(ArithmeticException.class, () -> handle.invoke(1, 0));
        if (overflows) {
            assertThrows(ArithmeticException.class, () -> handle.invoke(Integer.MIN_VALUE, -1));
        }
    }

    @Test
    void unreachableThrows() throws Throwable {
        MethodHandle handle =
                link(
                        """
                        define i1 @f(ptr %p, i8 %x) {
                          %some = icmp ne ptr %p, null
                          %zero = icmp eq i8 %x, 0
                          br i1 %zero, label %never, label %done
                        never:
                          unreachable
                        done:
                          ret i1 %some
                        }
                        """,
                        methodType(boolean.class, byte[].class, byte.class));
        assertTrue((boolean) handle.invokeExact(new byte[0], (byte) 1));
        assertThrows(AbortException.class, () -> handle.invoke(new byte[0], (byte) 0));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "call void @outside()                                      | CALL      | `outside`",
                "call void @f(ptr %p, ptr %q, i64 0)                       | CALL      | `f`",
                "store i8 0, ptr @global                                   | ACCESS    | a global",
                "%s = alloca i64; store i64 0, ptr %s                      | ACCESS    | `alloca`",
                "%r = load ptr, ptr %p; store i8 0, ptr %r                 | ACCESS    | exactly one parameter",
                "%r = inttoptr i64 %n to ptr; store i8 0, ptr %r           | ACCESS    | a pointer and a number",
                "store i8 0, ptr null                                      | ACCESS    | exactly one parameter",
                "store ptr %p, ptr %q                                      | ACCESS    | stores a pointer",
                "%c = icmp eq i64 %n, 0; %r = select i1 %c, ptr %p, ptr %q; store i8 0, ptr %r | ACCESS | exactly one",
                "store <4 x i32> zeroinitializer, ptr %p                   | OPERATION | vector code"
            })
    void whatCannotBeCheckedIsRefused(String body, Refusal.Kind kind, String words) {
        String text =
                "@global = global i8 0\ndeclare void @outside()\ndefine void @f(ptr %p, ptr %q, i64 %n) {\n"
                        + body.replace(';', '\n')
                        + "\nret void\n}";
        Refusal refusal = Refusals.of(HOST.link(parse(text), ON_SEGMENTS));
        assertEquals(kind, refusal.kind());
        assertTrue(refusal.message().contains(words), refusal.message());
    }

    /** If the call held off the collector, it would count to its limit before the flag was set. */
    @Test
    void collectorRunsDuringAnEndlessCall() throws Exception {
        MethodHandle spin =
                link(
                        """
                        define i1 @f(ptr %flags) {
                        entry:
                          %started = getelementptr i32, ptr %flags, i64 1
                          br label %loop
                        loop:
                          %i = phi i64 [ 0, %entry ], [ %next, %again ]
                          %next = add i64 %i, 1
                          store i32 1, ptr %started
                          %at = lshr i64 %i, 62
                          %p = getelementptr i32, ptr %flags, i64 %at
                          %flag = load i32, ptr %p
                          %stop = icmp ne i32 %flag, 0
                          br i1 %stop, label %done, label %again
                        again:
                          %more = icmp ult i64 %i, 100000000000
                          br i1 %more, label %loop, label %done
                        done:
                          ret i1 %stop
                        }
                        """,
                        methodType(boolean.class, int[].class));
        int[] flags = new int[2];
        CompletableFuture<Object> stopped =
                CompletableFuture.supplyAsync(() -> assertDoesNotThrow(() -> spin.invoke(flags)));
        while ((int) MethodHandles.arrayElementVarHandle(int[].class).getVolatile(flags, 1) == 0
                && !stopped.isDone()) {
            Thread.sleep(1);
        }
        System.gc();
        flags[0] = 1;
        assertEquals(true, stopped.get());
    }

    /** Clang's kinds of loop, on arguments that are large enough and that are a byte short. */
    @Test
    void handlesAgreeWithTheInterpreterOnWhatIsOutOfBounds() throws Throwable {
        MethodType type =
                methodType(long.class, byte[].class, byte[].class, byte[].class, long.class);
        int vectorized = 0;
        int thrown = 0;
        for (String file : IrCase.FILES) {
            String text = IrCase.resource(file + ".ll");
            IrModule module = IrParser.parse(text);
            for (IrCase each : IrCase.in(text)) {
                Function function = IrCase.function(module, each.name());
                if (!(HOST.link(function, type) instanceof Outcome.Done(var linked))) {
                    continue;
                }
                vectorized += linked.remarks().getLast().outcome() instanceof Outcome.Done ? 1 : 0;
                for (int shortened = -1; shortened < 3; shortened++) {
                    byte[][] ours = arrays(each, shortened);
                    byte[][] theirs = arrays(each, shortened);
                    Optional<Long> expected = interpret(function, theirs);
                    if (expected.isPresent()) {
                        assertEquals(
                                expected.orElseThrow(),
                                (long) linked.handle().invokeExact(ours[0], ours[1], ours[2], 199L),
                                each.name());
                    } else {
                        assertThrows(
                                IndexOutOfBoundsException.class,
                                () -> linked.handle().invoke(ours[0], ours[1], ours[2], 199L),
                                each.name());
                        thrown++;
                    }
                    assertArrayEquals(theirs, ours, each.name());
                }
            }
        }
        assertTrue(
                vectorized >= 20 && thrown >= 20,
                vectorized + " vectorized, " + thrown + " thrown");
    }

    private static byte[][] arrays(IrCase each, int shortened) {
        Random random = new Random(1);
        byte[][] arrays = new byte[3][];
        for (int k = 0; k < 3; k++) {
            arrays[k] = new byte[Math.max(each.bytes().get(k) * 199 - (k == shortened ? 1 : 0), 0)];
            random.nextBytes(arrays[k]);
        }
        return arrays;
    }

    /** A load that nothing uses is dropped with its check, so it is dropped here too. */
    private static Optional<Long> interpret(Function function, byte[][] arrays) {
        Memory memory = new Memory();
        LongStream addresses =
                Stream.of(arrays).mapToLong(it -> memory.map(MemorySegment.ofArray(it)));
        try {
            return Optional.of(
                    new Interpreter(Cleanup.run(function), 1)
                            .run(memory, LongStream.concat(addresses, LongStream.of(199)).toArray())
                            .result());
        } catch (UndefinedBehaviour e) {
            return Optional.empty();
        }
    }
}
