package dev.lanewise.driver.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A loop that follows the advice for a common refusal is vectorized. */
class AdviceTest extends CliFixture {
    private static String sourceWith(String before, String after) {
        return """
            class A {
                int[] a, b;
                int[][] m;
                A[] all;
                java.util.List<Integer> list;
                java.util.function.IntUnaryOperator op;
                int x;

                static int first(int x) { return second(x); }
                static int second(int x) { return third(x); }
                static synchronized int third(int x) { return x; }

                void before(int n, int s) { %s }
                void after(int n, int s) { %s x = s; }
            }
            """
                .formatted(before, after);
    }

    private static String explain(Object... arguments) {
        return lanewise(arguments).successfulOut();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    for (int v : list) s += v;                                | walks a collection                      | primitive array   | for (int v : a) s += v;
                    for (int i = 0; i < n; i++) s += all[i].x;                | picks an object from `all`              | primitive arrays  | for (int i = 0; i < n; i++) s += a[i];
                    for (int i = 0; i < n; i++) s += m[i][n];                 | picks a row of `m`                      | along one row     | int[] row = m[n]; for (int i = 0; i < n; i++) s += row[i];
                    for (int i = 0; i < n; i++) a[i] = first(i) * 3;          | `A.first`, which leads to `A.third`,    | a loop of its own | for (int i = 0; i < n; i++) a[i] = first(i); for (int i = 0; i < n; i++) a[i] *= 3;
                    for (int i = 0; i < n; i++) a[i] = op.applyAsInt(i);      | `IntUnaryOperator` is abstract          | a concrete class  | final class Op { int of(int v) { return v; } } Op o = new Op(); for (int i = 0; i < n; i++) a[i] = o.of(i);
                    for (int i = 1; i < n; i++) a[i] = a[i] * a[i - 1] + i;   | depends on earlier iterations           | a loop of its own | for (int i = 1; i < n; i++) a[i] = a[i] * (i - 1) + i;
                    """)
    void followingItHelps(String before, String cause, String help, String after)
            throws IOException {
        Path source = write("A.java", sourceWith(before, after));
        String text = explain("explain", source, "--target=x86-64-v3");
        String[] parts = text.split("A\\.after", 2);
        assertContains(parts[0], cause);
        assertContains(parts[0].substring(parts[0].indexOf("  help: ")), help);
        assertContains(parts[1], "  vectorized: ");
    }

    @Test
    void aMissingClassIsAskedForAtAnyDepth() throws IOException {
        String source =
                """
                class Library { static int twice(int x) { return 2 * x; } }
                class User {
                    static int helper(int x) { return Library.twice(x); }
                    void run(int[] a) { for (int i = 0; i < a.length; i++) a[i] = helper(a[i]); }
                }
                """;
        Path classes = javac(write("User.java", source));
        Path user = Files.move(classes.resolve("User.class"), folder.resolve("User.class"));
        assertContains(
                explain("explain", user),
                "`Library` is not on the class path",
                "help: add its jar");
        assertContains(explain("explain", user, "--force", "-cp", classes), "  vectorized: ");
    }
}
