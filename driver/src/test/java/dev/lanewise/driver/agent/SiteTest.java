package dev.lanewise.driver.agent;

import static dev.lanewise.driver.agent.Subject.ramp;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.fail;

import dev.lanewise.core.Outcome;
import dev.lanewise.core.Refusal;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.testing.JavaSource;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a site calls its kernel and hands back the state. */
class SiteTest {
    private static final int CHUNK = 100;

    private static final Map<String, byte[]> INCREMENT =
            JavaSource.compile(
                    """
                    class T {
                        static void run(int[] a) { for (int i = 0; i < a.length; i++) a[i]++; }
                    }
                    """);

    /** A kernel for {@link #INCREMENT} that stops after a chunk. */
    private static long incrementChunk(Object[] arguments) {
        int[] a = null;
        int from = Integer.MAX_VALUE;
        for (Object argument : arguments) {
            if (argument instanceof Pointer(int[] array, _)) {
                a = array;
            } else {
                from = Math.min(from, (Integer) argument); // the counter, not the length
            }
        }
        int to = Math.min(a.length, from + CHUNK);
        for (int i = from; i < to; i++) {
            a[i]++;
        }
        return to;
    }

    private static Subject incrementing(boolean gateOpen, ToLongFunction<Object[]> kernel) {
        return new Subject(
                INCREMENT,
                (_, loop) ->
                        Outcome.of(
                                RewritingLoader.emulate(
                                        loop,
                                        Subject.scalarKernel(loop, gateOpen, CHUNK),
                                        kernel)));
    }

    private static Subject failingAfterOneChunk(Runnable failure) {
        AtomicInteger calls = new AtomicInteger();
        return incrementing(
                true,
                arguments -> {
                    if (calls.incrementAndGet() == 2) {
                        failure.run();
                    }
                    return incrementChunk(arguments);
                });
    }

    @Test
    void aLongLoopRunsInChunks() {
        incrementing(true, SiteTest::incrementChunk)
                .check(() -> List.of(ramp(1050)))
                .assertCalls(11);
    }

    @Test
    void aCallThatDoesNotAdvanceIsNotCounted() {
        incrementing(true, SiteTest::incrementChunk).check(() -> List.of(ramp(200))).assertCalls(2);
    }

    @Test
    void aClosedGateKeepsTheKernelOut() {
        incrementing(false, _ -> fail()).check(() -> List.of(ramp(500))).assertCalls(0);
    }

    @Test
    void aNullArrayThrowsFromTheOriginalLoop() {
        incrementing(true, _ -> fail()).check(() -> Arrays.asList((Object) null)).assertCalls(0);
    }

    @Test
    void runningOutOfStackKeepsTheFinishedChunksAndTheKernel() {
        failingAfterOneChunk(
                        () -> {
                            throw new StackOverflowError();
                        })
                .check(() -> List.of(ramp(250)))
                .check(() -> List.of(ramp(50)))
                .assertCalls(2);
    }

    @Test
    void aBugInACallSwitchesTheSiteOff() {
        RuntimeException bug = new IllegalStateException();
        Subject subject =
                failingAfterOneChunk(
                        () -> {
                            throw bug;
                        });
        subject.check(() -> List.of(ramp(250))).check(() -> List.of(ramp(250)));
        assertSame(bug, assertInstanceOf(Verdict.Failed.class, subject.loop().verdict()).cause());
        assertEquals(1, subject.loop().nativeCalls().orElseThrow());
    }

    @Test
    void aFailureInTheCompilerLeavesTheLoopAsWritten() {
        for (Error failure :
                List.of(new AssertionError(), new OutOfMemoryError(), new StackOverflowError())) {
            KernelCompiler failing =
                    (_, _) -> {
                        throw failure;
                    };
            Subject subject = new Subject(INCREMENT, failing).check(() -> List.of(ramp(9)));
            assertEquals(new Verdict.Failed(failure), subject.loop().verdict());
        }
    }

    @Test
    void aRefusedLoopIsCompiledOnce() {
        AtomicInteger attempts = new AtomicInteger();
        KernelCompiler refusing =
                (_, _) ->
                        new Refusal(Refusal.Kind.COST, 0, "try " + attempts.incrementAndGet())
                                .outcome();
        new Subject(INCREMENT, refusing)
                .check(() -> List.of(ramp(9)))
                .check(() -> List.of(ramp(9)))
                .assertScalar("try 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "int x = -5; for (int i = 0; i < a.length; i++) x -= a[i]; return x;",
                "float x = -5; for (int i = 0; i < a.length; i++) x -= a[i]; return x;",
                "long x = -5; for (int i = 0; i < a.length; i++) x = x * 31 + a[i]; return x;",
                "for (long i = 0; i < a.length; i++) a[(int) i] = 1; return 0;",
                "int x = 1; for (int i = -9; i < -2; i++) x += a[i + 9]; return x;",
                "double d = 0.5; float f = 2; byte b = 3;"
                        + " for (int i = 0; i < a.length; i++) { d += a[i]; f -= a[i]; b += a[i]; }"
                        + " return java.util.List.of(d, f, b);"
            })
    void stateOfEveryShapeComesBack(String body) {
        Map<String, byte[]> classes =
                JavaSource.compile("class T { static Object run(int[] a) { " + body + " } }");
        new Subject(classes, Subject.INTERPRETED).check(() -> List.of(ramp(40))).assertCalls(1);
        KernelCompiler refusing = (_, _) -> new Refusal(Refusal.Kind.COST, 0, "idle").outcome();
        new Subject(classes, refusing).check(() -> List.of(ramp(40))).assertScalar("idle");
    }

    @Test
    void shortLoopsGrowHotByTheirEntries() {
        Subject subject =
                new Subject(INCREMENT, Subject.INTERPRETED, new Engine.Mode(false, false, true));
        for (int i = 0; i < 5000; i++) {
            if (i == 1000) {
                assertEquals("cold", subject.loop().verdict().status());
            }
            subject.check(() -> List.of(ramp(3)));
        }
        assertEquals("vectorized", subject.loop().verdict().status());
    }

    @Test
    void aLoopOverAHugeArrayIsHotAtOnce() {
        KernelCompiler refusing = (_, _) -> new Refusal(Refusal.Kind.COST, 0, "hot").outcome();
        Subject subject = new Subject(INCREMENT, refusing, new Engine.Mode(false, false, true));
        subject.run((Object) new int[1 << 10]);
        assertEquals("cold", subject.loop().verdict().status());
        subject.run((Object) new int[1 << 20]);
        subject.assertScalar("hot");
    }

    @Test
    @Timeout(60)
    void aLiveSiteDoesNotKeepItsClassLoaded() throws InterruptedException {
        WeakReference<ClassLoader> loader =
                new WeakReference<>(
                        new Subject(INCREMENT, Subject.INTERPRETED)
                                .check(() -> List.of(ramp(9)))
                                .loader);
        while (!loader.refersTo(null)) {
            System.gc();
            Thread.sleep(10);
        }
    }
}
