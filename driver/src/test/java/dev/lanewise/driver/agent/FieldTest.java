package dev.lanewise.driver.agent;

import static dev.lanewise.driver.agent.Subject.ramp;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanewise.testing.JavaSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How a site fetches fields and rows. */
class FieldTest {
    @Test
    void privateInheritedAndNarrowFieldsAreRead() {
        Subject.of(
                        """
                        class Base { protected int[] data; byte bias = -3; char scale = 40000; }
                        class T extends Base {
                            private static long offset = 1L << 40;
                            private boolean negate = true;
                            private T next;
                            static long run(int[] a) {
                                T t = new T();
                                t.next = t;
                                t.data = a;
                                long sum = 0;
                                for (int i = 0; i < t.next.data.length; i++) {
                                    int x = t.next.data[i] * t.scale + t.bias;
                                    sum += (t.negate ? -x : x) + offset;
                                }
                                return sum;
                            }
                        }
                        """)
                .check(() -> List.of(ramp(20)))
                .assertCalls(1);
    }

    @Test
    void aNullHolderOrArrayIsLeftToJava() {
        Subject subject =
                Subject.of(
                        """
                        class T {
                            int[] data;
                            static void run(int[] a, int mode) {
                                T t = mode == 0 ? null : new T();
                                if (mode == 2) t.data = a;
                                for (int i = 0; i < a.length; i++) { a[i] = 1; t.data[i] += 2; }
                            }
                        }
                        """);
        subject.check(() -> List.of(ramp(9), 0)).check(() -> List.of(ramp(9), 1)).assertCalls(0);
        subject.check(() -> List.of(ramp(9), 2)).assertCalls(1);
    }

    @Test
    void aMissingRowIsLeftToJava() {
        Subject subject =
                Subject.of(
                        """
                        class T {
                            static void run(int[][] rows, int r) {
                                for (int i = 0; i < 5; i++) rows[r + 1][i] += 2;
                            }
                        }
                        """);
        for (int row : new int[] {-2, 0, 2, Integer.MAX_VALUE}) {
            subject.check(() -> List.of(new int[][] {ramp(5), null, ramp(5)}, row));
        }
        subject.assertCalls(0);
        subject.check(() -> List.of(new int[][] {ramp(5), ramp(5)}, 0)).assertCalls(1);
    }

    @Test
    void aVolatileFieldOfAnotherClassIsRefused() {
        Subject.of(
                        """
                        class Flag { volatile int value = 4; }
                        class T {
                            static void run(int[] a) {
                                Flag flag = new Flag();
                                for (int i = 0; i < a.length; i++) a[i] = flag.value;
                            }
                        }
                        """)
                .check(() -> List.of(ramp(9)))
                .assertScalar("volatile");
    }

    private static final String LAZY =
            """
            class Lazy { static int value = 5; static { T.initialized = true; } }
            class T {
                static boolean initialized;
                static boolean run(int[] a, boolean load) {
                    if (load) Lazy.class.getName();
                    for (int i = 0; i < a.length; i++) { if (a.length < 50) break; a[i] = Lazy.value; }
                    return initialized;
                }
            }
            """;

    @Test
    void aSiteWaitsUntilTheProgramLoadsAndInitializesAClass() {
        Subject subject = Subject.of(LAZY);
        subject.check(() -> List.of(ramp(9), false)).assertScalar("not loaded");
        subject.check(() -> List.of(ramp(9), true)).assertScalar("not initialized");
        assertEquals(false, subject.run(ramp(9), true));
        for (int entry = 4; entry <= 10; entry++) {
            subject.check(() -> List.of(ramp(99), true));
        }
        subject.assertCalls(3);
    }

    @Test
    void aFieldThatDoesNotLinkFailsOnlyWhereJavaReachesIt() {
        Map<String, byte[]> classes =
                new HashMap<>(
                        JavaSource.compile(LAZY.replace("Lazy.class.getName()", "new Lazy()")));
        classes.putAll(JavaSource.compile("class Lazy {}"));
        Subject subject = new Subject(classes, Subject.INTERPRETED);
        subject.check(() -> List.of(ramp(9), true)).check(() -> List.of(ramp(99), true));
        subject.assertScalar("missing");
    }
}
