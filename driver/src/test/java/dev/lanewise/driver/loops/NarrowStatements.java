package dev.lanewise.driver.loops;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Random statements on bytes and shorts that vector units have instructions for, or nearly. */
final class NarrowStatements {
    /** Over two narrow operands, the ends of a range, and an invariant. */
    private static final List<String> IDIOMS =
            List.of(
                    "Math.min(%1$s + %2$s, %4$d)",
                    "Math.max(%1$s - %2$s, %3$d)",
                    "Math.max(%3$d, Math.min(%1$s + %2$s, %4$d))",
                    "Math.min(%4$d, Math.max(%1$s - %2$s, %3$d))",
                    "Math.clamp(%1$s * %2$s >> 4, %3$d, %4$d)",
                    "%1$s + 40 > %4$d ? %4$d : %1$s + 40",
                    "%1$s - 40 < %3$d ? %3$d : %1$s - 40",
                    "%1$s + %2$s + 1 >> 1",
                    "%1$s + %2$s >>> 1",
                    "%1$s * %2$s >> 16",
                    "%1$s * %2$s >>> 16",
                    "%1$s * %2$s / 255",
                    "Math.abs(%1$s - %2$s)",
                    "Math.min(%5$s, %1$s)",
                    "%5$s < (%1$s & %4$d + 1) ? %2$s : %3$d",
                    "%1$s >= %5$s ? %4$d : %2$s");

    private static final List<List<Integer>> RANGES =
            List.of(
                    List.of(0, 255),
                    List.of(-128, 127),
                    List.of(0, 65535),
                    List.of(-32768, 32767),
                    List.of(0, 256));

    private NarrowStatements() {}

    static void idiom(Draft loop) {
        int kind = loop.random.nextInt(4);
        List<Integer> range = loop.random.nextInt(4) == 0 ? loop.pick(RANGES) : RANGES.get(kind);
        String result = loop.pick(kind < 2 ? "byte" : "short", loop.pick(Draft.ELEMENTS));
        String value =
                loop.pick(IDIOMS)
                        .formatted(
                                operand(loop, kind),
                                loop.random.nextInt(4) == 0 ? operand(loop) : operand(loop, kind),
                                range.getFirst(),
                                range.getLast(),
                                loop.input("int", "intValue"));
        loop.add("%s", loop.store(result, "(%s) (%s)".formatted(result, value)));
    }

    static void dotProduct(Draft loop, String type) {
        loop.add(
                loop.pick(
                        "%1$s += %2$s;",
                        "%1$s += %2$s * %3$s;",
                        "%1$s += (long) %2$s * %3$s;",
                        "%1$s -= %2$s * %3$s;",
                        "%1$s += %2$s * %3$s + %2$s * 3;",
                        "%1$s += Math.abs(%2$s - %3$s);",
                        "if (%4$s) %1$s += %2$s * %3$s;"),
                loop.local(type),
                operand(loop),
                operand(loop),
                loop.expressions.condition());
    }

    static void smallTable(Draft loop, String type) {
        loop.add(
                loop.pick("%2$s = %3$s[%4$s];", "%2$s = %1$s ? 0 : %3$s[%4$s];"),
                loop.expressions.condition(),
                loop.target(type),
                loop.pick(loop.input(type + "[]", "table_" + type), loop.freshArray(type)),
                loop.pick(
                        operand(loop) + " & " + loop.pick("1", "3", "15", "31", "63", "127", "255"),
                        operand(loop, 0) + " >> " + loop.random.nextInt(8)));
    }

    /** An {@code int} or a {@code long} that is joined from bytes. */
    static String word(Draft loop, String type) {
        List<String> bytes = bytesOfWord(loop);
        List<String> terms = new ArrayList<>();
        for (int i = 0; i < bytes.size(); i++) {
            boolean signed = loop.random.nextInt(i == bytes.size() - 1 ? 2 : 20) == 0;
            terms.add(
                    "((%s) (%s%s) << %d)"
                            .formatted(type, bytes.get(i), signed ? "" : " & 0xFF", Byte.SIZE * i));
        }
        Collections.shuffle(terms, loop.random);
        return "(" + String.join(loop.pick(" | ", " + ", " ^ "), terms) + ")";
    }

    static void wordToBytes(Draft loop) {
        List<String> bytes = bytesOfWord(loop);
        List<String> stores = new ArrayList<>();
        for (int i = 0; i < bytes.size(); i++) {
            stores.add(
                    "%s = (byte) (t %s %d);"
                            .formatted(bytes.get(i), loop.pick(">>", ">>>"), Byte.SIZE * i));
        }
        Collections.shuffle(stores, loop.random);
        String word = loop.expressions.of(loop.pick("short", "int", "long"));
        loop.add("{ var t = %s; %s }", word, String.join(" ", stores));
    }

    /** Neighbouring bytes, in either order. The words mostly lie end to end, but may overlap. */
    private static List<String> bytesOfWord(Draft loop) {
        int size = loop.pick(List.of(2, 2, 3, 4, 4, 8));
        int stride = loop.pick(List.of(size, size, size, 1, 8));
        loop.cover(stride);
        String array = loop.freshArray("byte");
        String offset = loop.pick("0", loop.input("int", "q"));
        List<String> bytes = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            bytes.add("%s[%s + %d * i + %d]".formatted(array, offset, stride, i));
        }
        return loop.random.nextBoolean() ? bytes : bytes.reversed();
    }

    private static String operand(Draft loop) {
        return operand(loop, loop.random.nextInt(4));
    }

    /** A load whose values fill the range of that number in {@link #RANGES}. */
    private static String operand(Draft loop, int range) {
        Expressions make = loop.expressions;
        return switch (range) {
            case 0 -> "(" + make.load("byte") + " & 0xFF)";
            case 1 -> make.load("byte");
            case 2 -> make.load("char");
            default -> make.load("short");
        };
    }
}
