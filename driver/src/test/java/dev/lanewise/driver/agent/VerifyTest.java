package dev.lanewise.driver.agent;

import static dev.lanewise.driver.agent.Subject.ramp;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.api.Target;
import dev.lanewise.api.jvm.CompiledLoop;
import dev.lanewise.api.jvm.LoopCompiler;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.testing.JavaSource;
import dev.lanewise.transforms.Options;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code verify=true} on right kernels, and on the machine code of slightly different loops. */
class VerifyTest {
    private static final String LOOP =
            """
            class T {
                static int run(int[] a, int[] b, float[] f) {
                    int s = 0;
                    float t = 0;
                    for (int i = 0; i < a.length; i++) { %s }
                    return s + Math.round(t / 100);
                }
            }
            """;

    private final Control control = RewritingLoader.control();
    private final PrintStream realErr = System.err;
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @BeforeEach
    void captureErr() {
        System.setErr(new PrintStream(err, true, UTF_8));
    }

    @AfterEach
    void restoreErr() {
        System.setErr(realErr);
    }

    private NativeCompiler verifying(String more) {
        AgentOptions options = AgentOptions.parse("verify=true,force=true" + more);
        return new NativeCompiler(options, RewritingLoader.JVM, control);
    }

    private static Subject subject(String source, KernelCompiler compiler) {
        return new Subject(
                JavaSource.compile(source, "-g"), compiler, new Engine.Mode(true, true, true));
    }

    private static List<Object> inputs(int length) {
        float[] f = new float[length];
        Random random = new Random(1);
        for (int i = 0; i < length; i++) {
            f[i] = random.nextFloat();
        }
        return List.of(ramp(length), ramp(length), f);
    }

    /** The first loop, with the machine code of the second. */
    private Subject miscompiled(String right, String wrong) {
        Options options = Options.DEFAULT.withForce(true).withReassociate(true);
        AtomicReference<CompiledLoop> other = new AtomicReference<>();
        KernelCompiler capturing =
                (_, loop) -> {
                    other.set(new LoopCompiler(Target.host(), options).compile(loop).orElseThrow());
                    return RewritingLoader.install(other.get());
                };
        subject(LOOP.formatted(wrong), capturing).run(inputs(1).toArray());
        NativeCompiler compiler = verifying(",reassociate=*");
        return subject(
                LOOP.formatted(right),
                (id, loop) ->
                        compiler.install(
                                id,
                                new CompiledLoop(loop, other.get().kernel(), other.get().code())));
    }

    private void assertQuiet(Subject subject, long leastChecks) {
        assertEquals("", err.toString(UTF_8));
        assertInstanceOf(Verdict.Vectorized.class, subject.loop().verdict());
        assertTrue(control.getVerifiedCalls() >= leastChecks, "" + control.getVerifiedCalls());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '@',
            value = {
                "a[i] += b[i] * 3; @ a[i] += b[i] * 5; @ 999 @ wrong value in `a[0]`",
                "a[i] = Math.min(b[i], 9000); @ a[i] = Math.min(b[i], 900); @ 999 @ `a[303]`",
                "a[i] = Math.min(b[i], 1 << 30); @ a[i] = Math.min(b[i], 9000); @ 3000000 @ `a[3003]`",
                "s += a[i] * 3; @ s += a[i] * 5; @ 999 @ wrong value to `s`",
                "if (a[i] > 900) break; @ if (a[i] > 9000) break; @ 999 @ never reaches",
                "t += f[i] * 2; @ t += f[i] * 2.01f; @ 999 @ wrong value to `t`",
                "f[i] = (f[i] - 2) * 3; @ f[i] = (float) Math.sqrt(f[i] - 2); @ 999 @ `f[0]`"
            })
    void aWrongKernelIsTurnedOffBeforeItDoesHarm(
            String right, String wrong, int length, String message) {
        Subject subject = miscompiled(right, wrong);
        subject.check(() -> inputs(length)).check(() -> inputs(length));
        List<String> lines = err.toString(UTF_8).lines().toList();
        assertEquals(1, lines.size(), lines.toString());
        assertTrue(lines.getFirst().startsWith("lanewise: T.run:5: verify"), lines.getFirst());
        assertTrue(lines.getFirst().contains(message), lines.getFirst());
        Verdict.Failed failed = assertInstanceOf(Verdict.Failed.class, subject.loop().verdict());
        assertTrue(failed.cause().getMessage().contains(message));
        assertEquals(0, subject.loop().nativeCalls().orElseThrow());
    }

    @Test
    void checksThinOut() {
        Subject subject = subject(LOOP.formatted("a[i] += b[i];"), verifying(""));
        Object[] arguments = inputs(99).toArray();
        for (int call = 0; call < 1024; call++) {
            subject.run(arguments);
        }
        subject.assertCalls(1024);
        assertEquals(4 + 8, control.getVerifiedCalls());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t += f[i];",
                "t += f[i] * 1e5f - 5e4f; s += a[i];",
                "t += 0.1f; f[i] = t;",
                "t += 0.1f; a[i] = (int) t;"
            })
    void reorderedSumsRaiseNoAlarm(String body) {
        Subject subject = subject(LOOP.formatted(body), verifying(",reassociate=*"));
        subject.run(inputs(9999).toArray());
        assertQuiet(subject, 1);
    }

    /** Which operand's payload survives depends on the order that an instruction takes them in. */
    @ParameterizedTest
    @ValueSource(strings = {"f[i] = %s;", "a[i] = Float.floatToRawIntBits(%s);"})
    void arithmeticMayMakeAnyNan(String statement) {
        String nan = "Float.intBitsToFloat(b[i] | 0x7FC00000)";
        Subject subject =
                miscompiled(
                        statement.formatted(nan + " + 1"),
                        statement.formatted(nan.replace("7FC", "7FE") + " + 1"));
        subject.run(inputs(999).toArray());
        assertQuiet(subject, 1);
    }

    @Test
    void aCopyMustKeepTheBitsOfANan() {
        String copy = "f[i] = Float.intBitsToFloat(b[i] | 0x7FC00000);";
        Subject subject = miscompiled(copy, copy.replace("7FC", "7FE"));
        subject.run(inputs(999).toArray());
        assertInstanceOf(Verdict.Failed.class, subject.loop().verdict());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void copiesOverlapAsTheirOriginalsDo(boolean isDirect) {
        String source =
                """
                class T {
                    static void run(java.nio.ByteBuffer to, java.nio.ByteBuffer from, boolean[] odd) {
                        for (int i = 0; i < odd.length; i++) {
                            to.put(i, (byte) (from.get(i) * 3 + 1));
                            odd[i] = (from.get(i) & 1) != 0;
                        }
                    }
                }
                """;
        Subject subject = subject(source, verifying(""));
        ByteBuffer all = isDirect ? ByteBuffer.allocateDirect(9999) : ByteBuffer.allocate(9999);
        for (int distance : new int[] {5000, 1001, 0, 1}) {
            subject.run(all.slice(distance, 4000), all.asReadOnlyBuffer(), new boolean[4000]);
        }
        assertQuiet(subject, 2);
    }

    @Test
    void aRacingThreadRaisesNoAlarm() throws InterruptedException {
        Subject subject = subject(LOOP.formatted("s += a[i] ^ b[i]; a[i] = b[i];"), verifying(""));
        int[] shared = new int[100_000];
        AtomicBoolean isOver = new AtomicBoolean();
        Thread racer =
                Thread.ofPlatform()
                        .start(
                                () -> {
                                    for (int round = 0; !isOver.get(); round++) {
                                        Arrays.fill(shared, round);
                                    }
                                });
        try {
            for (int call = 0; call < 4; call++) {
                subject.run(new int[shared.length], shared, new float[0]);
            }
        } finally {
            isOver.set(true);
            racer.join();
        }
        assertQuiet(subject, 4);
    }
}
