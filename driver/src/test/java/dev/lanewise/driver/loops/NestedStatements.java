package dev.lanewise.driver.loops;

import java.util.ArrayList;
import java.util.List;

/** The statements of random loops that are loops themselves, or were before they were unrolled. */
final class NestedStatements {
    /** Headers of loops whose counter {@code k} takes at most four constant values. */
    private static final List<String> SHORT =
            List.of(
                    "for (int k = 0; k < 3; k++)",
                    "for (int k = 1; k <= 2; k++)",
                    "for (int k = 3; k >= 0; k--)",
                    "for (int k = 0; k != 4; k += 2)",
                    "for (int j = 0; j < 2; j++) for (int k = 0; k < 2; k = k + 1)");

    /** Headers of loops whose counter {@code k} stays below twelve, for a small offset P. */
    private static final List<String> LONG =
            List.of(
                    "for (int k = 0; k < 11; k++)",
                    "for (int k = 0; k < P % 12; k++)",
                    "for (int k = P % 12; k > 0; k--)",
                    "for (int k = 0; k <= (i & 7); k++)");

    private NestedStatements() {}

    /** Puts a loop's form inside a loop over rows, which may leave or work between them. */
    static List<String> inOuterLoop(Draft loop, List<String> form) {
        loop.cover(3);
        String header =
                loop.pick(
                        "for (int r = 0; r < 3; r++)",
                        "for (int r = 0; r < (%s & 3); r++)".formatted(loop.input("int", "q")),
                        "for (int r = %s %% 3; r >= 0; r--)".formatted(loop.input("int", "q")));
        return List.of(
                "rows: %s { %si = 0; %s".formatted(header, betweenRows(loop), form.getFirst()),
                "%s %s}".formatted(form.getLast(), betweenRows(loop)));
    }

    private static String betweenRows(Draft loop) {
        String type = loop.pick(Draft.ELEMENTS);
        return switch (loop.random.nextInt(8)) {
            case 0 -> "if (%s[r] < 0) break; ".formatted(loop.accesses.array(type));
            case 1 -> "%s[r] = %s; ".formatted(loop.freshArray(type), loop.local(type));
            case 2 -> "%s = %s[r]; ".formatted(loop.local(type), loop.accesses.array(type));
            default -> "";
        };
    }

    /** Puts any statements in an inner loop, whose counter their indexes may use. */
    static void addAround(Draft loop, Runnable statements) {
        String header = header(loop, loop.random.nextBoolean() ? SHORT : LONG);
        loop.add(
                "%s { %s }",
                // The statements may have loops of their own.
                header.replace('j', 'l').replace('k', 'm'),
                loop.accesses.inside(
                        "m", () -> exit(loop) + loop.capture(statements) + exit(loop)));
    }

    /** An inner loop that only computes, so that each lane can run its own. */
    static void addLaneLoop(Draft loop, String type) {
        Expressions make = loop.expressions;
        String start = make.of(type);
        String header = header(loop, LONG);
        String step =
                loop.accesses.inside(
                        "k",
                        () -> {
                            String term = make.of(type);
                            String update =
                                    loop.pick(
                                            "acc += " + term,
                                            "acc = (%s) (acc * 3 - %s)".formatted(type, term),
                                            "acc = "
                                                    + CarriedStatements.combine(
                                                            loop, type, "acc", term));
                            return "%s%s%s%s; steps++; %s"
                                    .formatted(
                                            exit(loop),
                                            loop.pick("", "", "if (acc > 100) break; "),
                                            loop.pick("", "", "if (" + make.condition() + ") "),
                                            update,
                                            exit(loop));
                        });
        loop.add(
                "{ %s acc = %s; int steps = 0; %s { %s} %s %s }",
                type,
                start,
                header,
                step,
                loop.store(type, "acc"),
                loop.pick("", "", loop.local("int") + " += steps;"));
    }

    private static String exit(Draft loop) {
        return loop.random.nextInt(5) == 0
                ? "if (%s) %s; "
                        .formatted(
                                loop.expressions.condition(),
                                loop.pick("break", "break", "continue"))
                : "";
    }

    private static String header(Draft loop, List<String> headers) {
        String header = loop.pick(headers);
        return header.contains("P") ? header.replace("P", loop.input("int", "p")) : header;
    }

    static void addShortLoop(Draft loop, String type) {
        loop.cover(4);
        addLoop(loop, type, loop.pick(SHORT), 4);
    }

    /** The inner loop's rows lie a stride apart, so they may overlap. */
    static void addInnerLoop(Draft loop, String type, int stride) {
        addLoop(loop, type, header(loop, LONG), stride);
    }

    /** Either stores a row, or sums a window and stores the sum. */
    private static void addLoop(Draft loop, String type, String header, int stride) {
        Expressions make = loop.expressions;
        String out = loop.freshArray(type);
        String in = loop.random.nextInt(5) == 0 ? out : loop.freshArray(type);
        String guard = loop.pick("", "", "", "if (%1$s[k] > %1$s[i]) break; ".formatted(in));
        if (loop.random.nextBoolean()) {
            loop.add(
                    "%1$s { %2$s%3$s[%4$d * i + k] = (%5$s) (%6$s[%4$d * i + k] + %7$s); }",
                    header,
                    guard,
                    out,
                    stride,
                    type,
                    in,
                    loop.pick("k", make.invariant(type), make.of(type)));
            return;
        }
        loop.add(
                "{ %1$s sum = %2$s; %3$s { %4$ssum += %5$s[%6$s + k] * %7$s; } %8$s[i] = sum; }",
                type,
                make.invariant(type),
                header,
                guard,
                in,
                loop.pick("i", "i", stride + " * i"),
                loop.pick("k", loop.input(type + "[]", "table_" + type) + "[k]"),
                out);
    }

    /** Does the same to each member of a record: a store, or a sum in one or several locals. */
    static void addUnrolled(Draft loop, String type, int stride) {
        String in = loop.freshArray(type);
        String operator = loop.pick("+", "-", "*");
        String shared = loop.pick(loop.expressions.invariant(type), loop.expressions.of(type));
        int style = loop.random.nextInt(3);
        String integer = loop.pick("int", "long");
        String target = style == 0 ? loop.pick(in, loop.freshArray(type)) : loop.local(integer);
        String update = loop.pick("+", "+", "^", "|");
        List<String> members = new ArrayList<>();
        for (int member = 0; member < stride; member++) {
            String index = "[%d * i + %d]".formatted(stride, member);
            String value = "(%s%s %s %s)".formatted(in, index, operator, shared);
            members.add(
                    style == 0
                            ? "%s%s = (%s) %s;".formatted(target, index, type, value)
                            : "%s %s= (%s) %s;"
                                    .formatted(
                                            style == 1 ? target : loop.local(integer),
                                            update,
                                            integer,
                                            value));
        }
        loop.add("%s", String.join(" ", members));
    }
}
