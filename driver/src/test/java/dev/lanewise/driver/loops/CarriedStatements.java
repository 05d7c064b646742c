package dev.lanewise.driver.loops;

import java.util.List;

/** Random statements that pass values from one iteration to the next, in several spellings. */
final class CarriedStatements {
    private static final List<String> INTEGERS =
            List.of("byte", "short", "char", "int", "int", "long");

    private CarriedStatements() {}

    /** Payloads that follow a condition, a best key, or both. */
    static void selection(Draft loop) {
        Expressions make = loop.expressions;
        String type = loop.pick("int", "long", "float", "double", "short");
        String candidate = make.of(type);
        StringBuilder payloads = new StringBuilder();
        for (int count = loop.random.nextInt(3); count > 0; count--) {
            String held = loop.pick("int", loop.pick(Draft.ELEMENTS));
            String offered = loop.pick("(" + held + ") i", make.load(held), make.invariant(held));
            payloads.append("%s = %s; ".formatted(loop.local(held), offered));
        }
        String key = loop.local(type);
        String relation = loop.pick("<", ">", "<=", ">=");
        String beats = loop.pick("t " + relation + " " + key, key + " " + relation + " t");
        String test =
                switch (loop.random.nextInt(8)) {
                    case 0 -> make.condition();
                    case 1 -> make.load("int") + " > 0 && " + beats;
                    case 2 -> "!(" + beats + ")";
                    default -> beats;
                };
        loop.add("{ %s t = %s; if (%s) { %s = t; %s} }", type, candidate, test, key, payloads);
    }

    static void affineRecurrence(Draft loop, String type) {
        String term = loop.expressions.of(type);
        loop.add(
                loop.pick(
                        "%1$s = %3$s * %1$s + %2$s;",
                        "%1$s = (%1$s << 5) - %1$s + %2$s;",
                        "%1$s = (%1$s + %2$s) * %3$s;",
                        "%1$s = %2$s - %1$s;",
                        "%1$s = (%1$s * 31 - %2$s) * %3$s + 1;"),
                loop.local(type),
                term,
                loop.expressions.invariant(type));
    }

    static void nestedSum(Draft loop) {
        String type = loop.pick(INTEGERS);
        String term = loop.expressions.of(type);
        loop.add(
                loop.pick(
                        "%1$s += %3$s; %2$s += %1$s;",
                        "%1$s += %3$s; %2$s += %1$s;",
                        "%2$s += %1$s; %1$s += %3$s;",
                        "%1$s -= %3$s; %2$s -= %1$s;"),
                loop.local(type),
                loop.local(loop.pick(type, type, "long")),
                term);
    }

    static void scan(Draft loop) {
        String type = loop.pick(loop.pick(INTEGERS), loop.pick(Draft.ELEMENTS));
        String term = loop.expressions.of(type);
        String running = loop.local(type);
        String update = running + " = " + combine(loop, type, running, term) + ";";
        loop.add(
                loop.pick("%2$s %3$s", "%3$s %2$s", "if (%1$s) %2$s %3$s", "%2$s if (%1$s) %3$s"),
                loop.expressions.condition(),
                update,
                loop.store(type, running));
    }

    /** One iteration reads what its neighbour writes, whichever way the loop runs. */
    static void throughMemory(Draft loop, String type) {
        String array = loop.freshArray(type);
        List<String> pair = List.of(array + "[i + 1]", array + "[i]");
        List<String> ends = loop.random.nextInt(3) == 0 ? pair.reversed() : pair;
        String term = loop.pick(ends.getFirst(), loop.expressions.of(type));
        loop.add("%s = %s;", ends.getFirst(), combine(loop, type, ends.getLast(), term));
    }

    static void castedInduction(Draft loop, String type) {
        loop.add(
                "%4$s = %1$s; "
                        + loop.pick(
                                "%1$s = (%3$s) %1$s + %2$s;",
                                "%1$s = (%3$s) (%1$s + %2$s);",
                                "%1$s = (%1$s & 0xFF) + %2$s;",
                                "%1$s = (%1$s + %2$s) & 0xFFFF;",
                                "%1$s = (%1$s << 16 >> 16) + %2$s;"),
                loop.local(type, loop.pick("0", "100", "32700", loop.expressions.invariant(type))),
                loop.pick("1", "-3", "300", loop.expressions.invariant("int")),
                loop.pick("byte", "short", "char", "int"),
                loop.target(type));
    }

    static void realInduction(Draft loop) {
        String type = loop.pick("float", "double");
        String start = loop.pick("0", "-0f", "-7.5f", "8388500", loop.expressions.invariant(type));
        loop.add(
                "%1$s = %2$s; %2$s %3$s= %4$s;",
                loop.target(type),
                loop.local(type, start),
                loop.pick("+", "-"),
                loop.pick("1", "0.5f", "3", "0.125f", "1000", "0.1f"));
    }

    /** An element at a fixed address that the loop writes. */
    static void cell(Draft loop, String type) {
        String cell = loop.freshArray(type) + "[" + loop.pick("0", loop.input("int", "p")) + "]";
        String term = loop.expressions.of(type);
        loop.add(
                loop.pick("%2$s = %3$s;", "if (%1$s) %2$s = %3$s;"),
                loop.expressions.condition(),
                cell,
                loop.pick(term, combine(loop, type, cell, term), combine(loop, type, cell, term)));
    }

    static void compress(Draft loop, String type) {
        String inPlace = loop.accesses.array(type);
        String element = inPlace + "[" + loop.accesses.index() + "]";
        loop.add(
                loop.pick(
                        "if (%1$s) %2$s[%3$s++] = %4$s;",
                        "if (%1$s) { %2$s[%3$s] = %4$s; %3$s++; }",
                        "%2$s[%3$s] = %4$s; if (%1$s) %3$s++;"),
                loop.pick(element + " > 0", loop.expressions.condition()),
                loop.pick(inPlace, loop.freshArray(type), loop.freshArray(type)),
                cursor(loop),
                loop.pick(element, loop.expressions.of(type)));
    }

    static void expand(Draft loop, String type) {
        loop.add(
                loop.pick(
                        "if (%1$s) %2$s = %3$s[%4$s++];",
                        "%2$s = %1$s ? %3$s[%4$s++] : 0;", "%2$s = %1$s ? 0 : %3$s[%4$s++];"),
                loop.expressions.condition(),
                loop.target(type),
                loop.freshArray(type),
                cursor(loop));
    }

    static void maskCount(Draft loop, String type) {
        loop.add(
                loop.pick(
                        "if (%1$s) %2$s++;",
                        "%2$s += %1$s ? 1 : 0;",
                        "%2$s += %1$s ? 0 : 1;",
                        "if (%1$s) %2$s--;",
                        "if (%1$s) { %2$s++; %3$s = i; }"),
                loop.expressions.condition(),
                loop.local(type),
                loop.local("int"));
    }

    /** Neighbouring iterations update one word. */
    static void bitmap(Draft loop) {
        int shift = loop.random.nextInt(3, 7);
        String type = List.of("byte", "short", "int", "long").get(shift - 3);
        loop.add(
                loop.pick(
                        "if (%1$s) %2$s[i %3$s] %4$s= %5$s;",
                        "%2$s[i %3$s] %4$s= %1$s ? %5$s : 0;"),
                loop.expressions.condition(),
                loop.freshArray(type),
                loop.pick(">> " + shift, ">>> " + shift, "/ " + (1 << shift)),
                loop.pick("|", "|", "^", "+", "&"),
                loop.pick("1L << (i & " + ((1 << shift) - 1) + ")", loop.expressions.of("int")));
    }

    /** What lanes cannot share, behind enough other work for a split to be tried. */
    static void serialPart(Draft loop, String type) {
        String term = "((int) Math.sqrt(%s))".formatted(loop.expressions.of("double"));
        loop.add(
                loop.pick(
                        "%1$s = (%1$s ^ %2$s) * 16777619;",
                        "%3$s = %1$s = (%1$s >> 1) + %2$s;",
                        "if (%5$s) %1$s = %1$s > 1000 ? 0 : %1$s + %2$s;",
                        "%4$s[%2$s & 0xFF]++;",
                        "if (%5$s) %3$s = %4$s[%2$s & 15] += i;",
                        "%1$s += %4$s[%2$s & 3]++;"),
                loop.local(type),
                term,
                loop.target(type),
                loop.input(type + "[]", "table_" + type),
                loop.expressions.condition());
    }

    private static String cursor(Draft loop) {
        return loop.local("int", loop.pick("0", loop.input("int", "to")));
    }

    /** An associative operation on two values of a type. */
    static String combine(Draft loop, String type, String left, String right) {
        String extremum = loop.pick("Math.min(%s, %s)", "Math.max(%s, %s)");
        String operation =
                INTEGERS.contains(type)
                        ? loop.pick("%s + %s", "%s + %s", "%s ^ %s", "%s * %s", "%s | %s", extremum)
                        : extremum;
        return "(" + type + ") (" + operation.formatted(left, right) + ")";
    }
}
