package dev.lanewise.driver.agent;

import static dev.lanewise.driver.agent.Subject.ramp;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.core.Outcome;
import dev.lanewise.testing.JavaSource;
import dev.lanewise.transforms.Kernel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What depends on the JVM's state: which code a call runs, and when a site tries its kernel. */
class InliningTest {
    private static final String LAZY =
            """
            class Lazy { static { T.initialized = true; } static int twice(int x) { return 2 * x; } }
            class T {
                static boolean initialized;
                static boolean run(int[] a) {
                    Lazy.class.getName();
                    for (int i = 0; i < a.length; i++) if (a[i] > 100) a[i] = Lazy.twice(a[i]);
                    return initialized;
                }
            }
            """;

    @Test
    void aCalleesClassIsInitializedOnlyWhenJavaReachesTheCall() {
        Subject subject = Subject.of(LAZY);
        assertEquals(false, subject.run(ramp(9)));
        subject.assertCalls(1);
        assertEquals(true, subject.run(ramp(99)));
    }

    @Test
    void aCallThatDoesNotLinkFailsAsInJava() {
        String caller =
                """
                class T {
                    static void run(int[] a) {
                        new Other();
                        for (int i = 0; i < a.length; i++) a[i] = Other.f(a[i]);
                    }
                }
                """;
        String other = "class Other { %s int f(int x) { return x + 1; } }";
        for (String changed : List.of("private static", "")) {
            Map<String, byte[]> classes =
                    new HashMap<>(JavaSource.compile(caller + other.formatted("static")));
            classes.putAll(JavaSource.compile(other.formatted(changed)));
            Subject subject = new Subject(classes, Subject.INTERPRETED);
            assertTrue(subject.run(ramp(9)).toString().contains("Error"));
            subject.assertScalar("missing or not accessible");
        }
    }

    @Test
    void aFieldThatKeepsItsValueIsNotWritten() {
        Map<String, byte[]> classes =
                JavaSource.compile(
                        """
                        class T {
                            static int found;
                            static int run(int[] a) {
                                for (int i = 0; i < a.length; i++) if (a[i] == 1000) found = i;
                                return found;
                            }
                        }
                        """);
        Subject[] subject = new Subject[1];
        // Stands in for a thread that writes the field while the kernel runs.
        KernelCompiler racing =
                (_, loop) ->
                        Outcome.of(
                                RewritingLoader.emulate(
                                        loop,
                                        Subject.scalarKernel(loop, true, Long.MAX_VALUE),
                                        arguments -> {
                                            set(subject[0], "found", 42);
                                            return Subject.interpret(loop, arguments);
                                        }));
        subject[0] = new Subject(classes, racing);
        assertEquals(42, subject[0].run(ramp(9)));
        subject[0].assertCalls(1);
    }

    private static void set(Subject subject, String name, int value) {
        try {
            var field = subject.loader.loadClass("T").getDeclaredField(name);
            field.setAccessible(true);
            field.setInt(null, value);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    @Test
    void aLoopGetsBackIntoItsKernelAfterEachRarePath() {
        Subject.of(
                        """
                        class T {
                            static String run(int[] a) {
                                StringBuilder log = new StringBuilder();
                                for (int i = 0; i < a.length; i++) {
                                    if (i % 10 == 5) log.append(a[i - 1]);
                                    a[i] *= 2;
                                }
                                return log.toString();
                            }
                        }
                        """)
                .check(() -> List.of(ramp(40)))
                .assertCalls(5);
    }

    @Test
    void theCopyOfATailNamesItsVariablesInMessages() {
        String source =
                """
                class T {
                    static void run(int[] a) {
                        for (int i = 0; i < a.length; i++) {
                            int[] row = a;
                            if (i == 5) { int[][] made = new int[1][]; row = made[0]; }
                            int[] chosen = row;
                            chosen[i]++;
                        }
                    }
                }
                """;
        Subject subject = new Subject(JavaSource.compile(source, "-g"), Subject.INTERPRETED);
        subject.check(() -> List.of(ramp(9))).assertCalls(1);
        assertTrue(subject.run(ramp(9)).toString().contains("\"chosen\""));
    }

    /** Calls of these kernels pay from eight iterations on. */
    private static Subject judged(String source) {
        KernelCompiler compiler =
                (_, loop) -> {
                    Kernel plain = Subject.scalarKernel(loop, true, Long.MAX_VALUE);
                    Kernel.Progress progress =
                            new Kernel.Progress(plain.progress().stateIndex(), Long.MAX_VALUE, 8);
                    Kernel kernel =
                            new Kernel(
                                    plain.function(),
                                    plain.gate(),
                                    progress,
                                    plain.choice(),
                                    plain.prediction(),
                                    List.of());
                    return Outcome.of(
                            RewritingLoader.emulate(
                                    loop, kernel, arguments -> Subject.interpret(loop, arguments)));
                };
        return new Subject(JavaSource.compile(source), compiler);
    }

    private static final String SEARCH =
            """
            class T {
                static long run(int[] a, int wanted, int times) {
                    long sum = 0;
                    for (int time = 0; time < times; time++) sum += Integer.valueOf(find(a, wanted));
                    return sum;
                }
                static int find(int[] a, int wanted) {
                    for (int i = 0; i < a.length; i++) if (a[i] == wanted) return i;
                    return -1;
                }
            }
            """;

    @Test
    void aSearchThatKeepsStoppingEarlyBacksOffAndEndsUpInJava() {
        Subject subject = judged(SEARCH);
        subject.check(() -> List.of(ramp(50), -4, 5_000_000));
        subject.assertScalar("kept declining or stopping early");
        assertTrue(subject.loop().nativeCalls().orElseThrow() < 1000, subject.loop().toString());
    }

    @Test
    void aSiteThatHasBackedOffComesBackForLongSearches() {
        Subject subject = judged(SEARCH);
        subject.check(() -> List.of(ramp(50), -4, 500));
        long early = subject.loop().nativeCalls().orElseThrow();
        assertTrue(early < 50, subject.loop().toString());
        subject.check(() -> List.of(ramp(50), 1, 1000));
        assertTrue(subject.loop().nativeCalls().orElseThrow() > early + 400);
    }

    @Test
    void aSiteWhoseReceiverHasChangedIsCompiledAgain() {
        Subject subject =
                judged(
                        """
                        class Up { int at(int[] a, int i) { return a[i]; } }
                        class Down extends Up { int at(int[] a, int i) { return -a[i]; } }
                        class T {
                            static int run(int[] a, boolean down) {
                                Up source = down ? new Down() : new Up();
                                int sum = 0;
                                for (int i = 0; i < a.length; i++) sum += source.at(a, i);
                                return sum;
                            }
                        }
                        """);
        subject.check(() -> List.of(ramp(8), false))
                .check(() -> List.of(ramp(8), true))
                .assertCalls(1);
        for (int entry = 0; entry < 600; entry++) {
            subject.check(() -> List.of(ramp(8), true));
        }
        assertTrue(subject.loop().nativeCalls().orElseThrow() > 50, subject.loop().toString());
    }
}
