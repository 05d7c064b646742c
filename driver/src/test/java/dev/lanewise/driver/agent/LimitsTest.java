package dev.lanewise.driver.agent;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.driver.report.LoopReport;
import dev.lanewise.driver.report.Verdict;
import dev.lanewise.testing.JavaSource;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each stated limit: a small program gets a kernel, and a monstrous one a reason. */
class LimitsTest {
    enum Shape {
        LONG_BODY(
                8, 600, "over 2000 instructions", n -> loop(times(n, "a[i] = a[i] * # + 1;"), "")),
        MANY_EXITS(
                8,
                600,
                "over 2000 instructions",
                n -> loop(times(n, "if (a[i] == 1000 + #) return i;"), "")),
        MANY_ARRAYS(
                4,
                30,
                "overlap",
                n ->
                        loop(
                                times(n, "f#[i + k] = a[i];"),
                                times(n, "static int[] f# = new int[999];") + "static int k;")),
        MANY_INPUTS(
                4,
                130,
                "slots",
                n ->
                        method(
                                times(n, "long v# = a[1] + #;")
                                        + "for (int i = 0; i < a.length; i++) s += a[i] ^ ("
                                        + times(n, "v# + ")
                                        + "0);",
                                "")),
        MANY_SOURCES(
                234,
                235,
                "over 240 slots",
                n ->
                        loop(
                                "s += a[i] ^ (" + times(n, "f# + ") + "0);",
                                times(n, "static int f# = #;"))),
        MANY_FIELDS(
                64,
                65,
                "over 64 fields",
                n -> loop(times(n, "f# += a[i];"), times(n, "static int f#;"))),
        MANY_POINTERS(
                59,
                60,
                "over 240 slots",
                n ->
                        loop(
                                times(n, "if (f#[i]) s++;"),
                                times(n, "static boolean[] f# = new boolean[99];"))),
        MANY_OBJECTS(
                19,
                30,
                "checks of its objects",
                n ->
                        loop(
                                times(n, "f#.count += a[i];"),
                                "int count;" + times(n, "static T f# = new T();"))),
        MANY_CASES(
                8,
                300,
                "over 16 cases",
                n -> loop("switch (a[i]) {" + times(n, "case # -> s += # * #;") + "}", "")),
        RARE_PATHS(
                4,
                100,
                "paths need Java",
                n -> loop(times(n, "if (a[i] == 1000 + #) Thread.yield();") + "s += a[i];", "")),
        DEEP_NEST(
                2,
                100,
                "contains other loops",
                n ->
                        method(
                                times(n, "for (int j# = 0; j# < a.length / 99; j#++)")
                                        + "for (int i = 0; i < a.length; i++) s += a[i];",
                                "")),
        DEEP_CALLS(5, 100, "calls deep", n -> loop("a[i] = g0(a[i]);", calls(n, 1))),
        CALL_TREE(2, 6, "instructions in all", n -> loop("a[i] = g0(a[i]);", calls(n, 8))),
        LARGE_CALLEE(
                8,
                100,
                "over 200 instructions",
                n ->
                        loop(
                                "a[i] = g(a[i]);",
                                "static int g(int x) {" + times(n, "x ^= x + #;") + "return x; }")),
        MANY_LOOPS(
                8,
                350,
                "JVM's limit",
                n -> method(times(n, "for (int i = 0; i < a.length; i++) s += a[i];"), ""));

        final int small;
        final int large;
        final String reason;

        @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
        final IntFunction<String> source;

        Shape(int small, int large, String reason, IntFunction<String> source) {
            this.small = small;
            this.large = large;
            this.reason = reason;
            this.source = source;
        }
    }

    private static String times(int count, String code) {
        return IntStream.range(0, count)
                .mapToObj(n -> code.replace("#", "" + n))
                .collect(joining("\n"));
    }

    private static String method(String body, String members) {
        return "class T { static int run(int[] a) { int s = 0; %s return s; } %s }"
                .formatted(body, members);
    }

    private static String loop(String body, String members) {
        return method("for (int i = 0; i < a.length; i++) {" + body + "}", members);
    }

    /** A chain of methods, each of which calls the next so many times. */
    private static String calls(int depth, int width) {
        StringBuilder methods = new StringBuilder();
        for (int level = 0; level < depth; level++) {
            String sum = level + 1 < depth ? times(width, "g" + (level + 1) + "(x ^ #) + ") : "";
            methods.append("static int g%d(int x) { return %s x; }".formatted(level, sum));
        }
        return methods.toString();
    }

    /** Runs the program with and without the agent, and gives the loops. */
    static List<LoopReport> loopsOf(String source) {
        AgentOptions options = AgentOptions.parse("force=true,verify=true");
        KernelCompiler compiler =
                new NativeCompiler(options, RewritingLoader.JVM, RewritingLoader.control());
        Subject subject =
                new Subject(
                        JavaSource.compile(source), compiler, new Engine.Mode(true, true, true));
        List<LoopReport> loops = subject.check(() -> List.of(Subject.ramp(99))).loader.loops();
        assertEquals(
                List.of(),
                loops.stream().filter(it -> it.verdict() instanceof Verdict.Failed).toList());
        return loops;
    }

    @ParameterizedTest
    @EnumSource
    void aSmallProgramRunsNatively(Shape shape) {
        List<LoopReport> loops = loopsOf(shape.source.apply(shape.small));
        assertTrue(
                loops.stream().anyMatch(it -> it.nativeCalls().orElseThrow() > 0), loops::toString);
    }

    @ParameterizedTest
    @EnumSource
    void aMonstrousOneIsRefusedWithAReason(Shape shape) {
        List<String> reasons =
                loopsOf(shape.source.apply(shape.large)).stream()
                        .map(
                                it ->
                                        it.verdict() instanceof Verdict.Scalar scalar
                                                ? scalar.refusal().message()
                                                : it.verdict().status())
                        .distinct()
                        .toList();
        assertTrue(reasons.stream().anyMatch(it -> it.contains(shape.reason)), reasons::toString);
    }
}
