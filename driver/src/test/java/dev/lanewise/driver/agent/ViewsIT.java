package dev.lanewise.driver.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which memory the packaged agent lets a kernel touch, in JVMs that a mistake would crash. */
class ViewsIT {
    private static final String LOOPS =
            """
            class Views {
                static final int N = 1 << 16;
                // A site would wait for the program to initialize the class.
                static final Object INITIALIZED = ValueLayout.JAVA_BYTE;
                static long bytes(ByteBuffer b) {
                    long sum = 0;
                    for (int i = 0; i < b.limit(); i++) sum += b.get(i);
                    return sum;
                }
                static long chars(CharBuffer b) {
                    long sum = 0;
                    for (int i = 0; i < b.limit(); i++) sum += b.get(i);
                    return sum;
                }
                static long segment(MemorySegment s) {
                    long sum = 0;
                    for (long i = 0; i < s.byteSize(); i++) sum += s.get(ValueLayout.JAVA_BYTE, i);
                    return sum;
                }
                static long fillBuffer(ByteBuffer b) {
                    for (int i = 0; b.hasRemaining(); i++) b.put((byte) i);
                    return b.position();
                }
                static long fillSegment(MemorySegment s) {
                    for (long i = 0; i < s.byteSize(); i++) s.set(ValueLayout.JAVA_BYTE, i, (byte) i);
                    return 0;
                }
                static long text(String s, boolean[] high) {
                    long sum = 0;
                    for (int i = 0; i < s.length(); i++) {
                        high[i] = s.charAt(i) > 'm';
                        sum += s.charAt(i);
                    }
                    return sum + Arrays.hashCode(high);
                }
                static void show(LongSupplier loop) {
                    try {
                        IO.print(loop.getAsLong() + " ");
                    } catch (RuntimeException | InternalError e) {
                        IO.print(e.getClass().getSimpleName() + " ");
                    }
                }
                /** Runs each reading loop on a view of the buffer. */
                static void read(ByteBuffer b) {
                    show(() -> bytes(b.slice(1, 999)));
                    show(() -> chars(b.asCharBuffer()));
                    show(() -> segment(MemorySegment.ofBuffer(b)));
                }
            }
            """;

    @TempDir Path folder;

    @Test
    void memoryThatCannotVanishIsUsedInPlace() throws IOException {
        Application app =
                sameWithAndWithout(
                        """
                        for (Arena arena : List.of(Arena.ofConfined(), Arena.ofAuto(), Arena.ofConfined())) {
                            MemorySegment s = arena.allocate(Views.N, 4096);
                            for (int i = 0; i < 9; i++) arena.allocate(8);
                            Views.fillSegment(s);
                            Views.read(s.asByteBuffer());
                        }
                        for (var b : List.of(ByteBuffer.allocate(Views.N), ByteBuffer.allocateDirect(Views.N))) {
                            Views.show(() -> Views.fillBuffer(b));
                            Views.read(b.flip().asReadOnlyBuffer());
                        }
                        """);
        assertCalls(app, 5, "bytes", "chars", "segment");
        assertCalls(app, 3, "fillSegment");
        assertCalls(app, 2, "fillBuffer");
    }

    @Test
    void mappedFilesAndSharedArenasAreLeftToJava() throws IOException {
        Application app =
                sameWithAndWithout(
                        """
                        Path path = Files.write(Path.of(System.getProperty("file")), new byte[Views.N]);
                        FileChannel file = new RandomAccessFile(path.toFile(), "rw").getChannel();
                        ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, Views.N);
                        MemorySegment inArena = file.map(FileChannel.MapMode.READ_WRITE, 0, Views.N, Arena.ofConfined());
                        for (ByteBuffer b : List.of(mapped, inArena.asByteBuffer(), Arena.ofShared().allocate(Views.N).asByteBuffer())) {
                            Views.show(() -> Views.fillBuffer(b));
                            Views.read(b.flip());
                            Views.show(() -> Views.segment(MemorySegment.ofBuffer(b.slice(8, 800))));
                        }
                        Views.show(() -> Views.segment(MemorySegment.ofBuffer(mapped.asIntBuffer())));
                        Views.show(() -> Views.segment(MemorySegment.ofBuffer(inArena.asByteBuffer().order(ByteOrder.nativeOrder()).asIntBuffer())));
                        Views.show(() -> Views.chars(CharBuffer.wrap("no array".repeat(99))));
                        """);
        assertCalls(app, 0, "bytes", "chars", "segment", "fillBuffer");
    }

    /**
     * The JVM knows nothing of this mapping, and a kernel that read past the file's end would die.
     */
    @Test
    void aFileThatNativeCodeMapsIsLeftToJava() throws IOException {
        Application app =
                sameWithAndWithout(
                        """
                        Path path = Files.write(Path.of(System.getProperty("file")), new byte[Views.N]);
                        Linker linker = Linker.nativeLinker();
                        MemoryLayout[] six = Collections.nCopies(6, ValueLayout.JAVA_LONG).toArray(MemoryLayout[]::new);
                        MethodHandle c = linker.downcallHandle(FunctionDescriptor.of(ValueLayout.JAVA_LONG, six));
                        Arena arena = Arena.ofConfined();
                        long name = arena.allocateFrom(path.toString()).address();
                        long address;
                        try {
                            long file = (long) c.invoke(linker.defaultLookup().findOrThrow("open"), name, 0, 0, 0, 0, 0);
                            address = (long) c.invoke(linker.defaultLookup().findOrThrow("mmap"), 0, Views.N, 1, 1, file, 0);
                        } catch (Throwable e) {
                            throw new AssertionError(e);
                        }
                        Files.write(path, new byte[0]);
                        for (Arena owner : List.of(arena, Arena.ofAuto(), Arena.global())) {
                            owner.allocate(Views.N);
                            MemorySegment s = MemorySegment.ofAddress(address).reinterpret(Views.N, owner, _ -> {});
                            Views.show(() -> Views.segment(s.asSlice(0, 999)));
                            Views.show(() -> Views.bytes(s.asByteBuffer().limit(999)));
                        }
                        """,
                        Application.NATIVE_ACCESS,
                        "-Xint");
        assertCalls(app, 0, "segment", "bytes");
    }

    @Test
    void whatJavaForbidsStillThrows() throws IOException {
        Application app =
                sameWithAndWithout(
                        """
                        Arena arena = Arena.ofConfined();
                        MemorySegment s = arena.allocate(Views.N);
                        ByteBuffer b = s.asByteBuffer();
                        Views.show(() -> Views.fillSegment(s.asReadOnly()));
                        Views.show(() -> Views.fillBuffer(b.asReadOnlyBuffer()));
                        IO.print(s.mismatch(MemorySegment.ofArray(new byte[Views.N])));
                        Runnable both = () -> {
                            Views.show(() -> Views.segment(s));
                            Views.show(() -> Views.bytes(b));
                        };
                        Thread.ofPlatform().start(both).join();
                        arena.close();
                        both.run();
                        """);
        assertCalls(app, 0, "fillSegment", "fillBuffer", "segment", "bytes");
    }

    /** Young arrays move between calls, and their elements start where the JVM's flags say. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "-XX:+UseZGC",
                "-XX:+UseCompactObjectHeaders",
                "-XX:-CompactStrings",
                "-XX:+UseSerialGC"
            })
    void stringsAndBooleansAreUsedInPlace(String flag) throws IOException {
        Application app =
                sameWithAndWithout(
                        """
                        long all = 0;
                        for (int i = 0; i < 20_000; i++) {
                            String s = ((i % 2 == 0 ? "zèbre" : "ze\\u0431ra") + i).repeat(99);
                            all = 31 * all + Views.text(s, new boolean[s.length()]);
                        }
                        IO.print(all);
                        """,
                        flag, "-Xmx32m");
        assertCalls(app, 20_000, "text");
    }

    private Application sameWithAndWithout(String main, String... flags) throws IOException {
        Application app = Application.build(folder, main, LOOPS);
        String file = "-Dfile=" + folder.resolve("mapped");
        String plain =
                Command.java(flags)
                        .with(file, "-cp", app.classes().toString(), "app.Main")
                        .run()
                        .successfulOut();
        assertEquals(
                new Command.Result(0, plain, ""),
                app.run(Command.java(flags), Application.FORCED, file));
        return app;
    }

    private static void assertCalls(Application app, int calls, String... methods)
            throws IOException {
        for (String method : methods) {
            assertTrue(
                    app.report().matches("(?s).*\"" + method + "\"[^\n]*\"vectorized\".*"),
                    app.report());
            assertEquals(calls, app.nativeCalls(method), method);
        }
    }
}
