package dev.lanewise.driver.loops;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** The loads and stores of a random loop, in each way that its traits allow. */
final class Accesses {
    /** How memory is reached, if not as a plain element. */
    enum Way {
        ACCESSOR(Trait.CALLS),
        OBJECT(Trait.OBJECTS),
        ROW(Trait.ROWS),
        BUFFER(Trait.BUFFERS),
        BYTES(Trait.BYTES),
        TEXT(Trait.TEXT),
        WORD(Trait.WORDS),
        SCATTERED(Trait.SCATTERED);

        private final Trait trait;

        Way(Trait trait) {
            this.trait = trait;
        }
    }

    private final Draft draft;

    /** The counters of the inner loops around the code in the making. */
    private final Deque<String> counters = new ArrayDeque<>();

    Accesses(Draft draft) {
        this.draft = draft;
    }

    /** Makes code for an inner loop. */
    String inside(String counter, Supplier<String> code) {
        counters.push(counter);
        String text = code.get();
        counters.pop();
        return text;
    }

    /** One of the few arrays that statements read. */
    String array(String type) {
        return draft.input(type + "[]", type + "s" + draft.random.nextInt(2));
    }

    /** An index that moves by one element in each iteration of some loop. */
    String index() {
        if (!counters.isEmpty() && draft.random.nextInt(4) > 0) {
            return draft.pick("i + ", "i + ", "") + counters.peek();
        }
        if (draft.uses(Trait.OUTER_LOOP, 2)) {
            return draft.pick("r", "r * 5", "r * " + draft.input("int", "n")) + " + i";
        }
        return switch (draft.random.nextInt(10)) {
            case 0 -> "i + " + draft.random.nextInt(1, 20);
            case 1, 2 -> draft.input("int", draft.pick("p", "q")) + " + i";
            case 3 -> draft.input("int", "n") + " - i";
            default -> "i";
        };
    }

    String load(String type) {
        List<Way> ways = ways();
        return ways.isEmpty() ? array(type) + "[" + index() + "]" : load(draft.pick(ways), type);
    }

    String store(String type, String value) {
        List<Way> ways = ways();
        return ways.isEmpty() ? storeElement(type, value) : store(draft.pick(ways), type, value);
    }

    /** A statement that loads or stores in one way. */
    String move(Way way, String type) {
        return way == Way.TEXT || draft.random.nextBoolean()
                ? store(type, load(way, type))
                : store(way, type, draft.expressions.of(type));
    }

    private List<Way> ways() {
        return Arrays.stream(Way.values()).filter(way -> draft.uses(way.trait, 2)).toList();
    }

    private String load(Way way, String type) {
        return switch (way) {
            case ACCESSOR ->
                    "%s(%s, %s)"
                            .formatted(
                                    draft.helper(
                                            type,
                                            "(%s[] a, int at) { return a[at]; }".formatted(type)),
                                    array(type),
                                    index());
            case OBJECT -> box(type) + (isRelative() ? ".next()" : ".get(" + index() + ")");
            case ROW -> inRow(type);
            case BUFFER -> "%s.get(%s)".formatted(buffer(type), isRelative() ? "" : index());
            case BYTES -> "((%s) %s))".formatted(type, inBytes(type, "get", "get"));
            case TEXT ->
                    "((%s) %s.charAt(%s))"
                            .formatted(
                                    type,
                                    draft.random.nextInt(4) == 0
                                            ? draft.input("CharSequence", "sequence")
                                            : draft.input("String", "text"),
                                    index());
            case WORD ->
                    "((%s) %s)"
                            .formatted(
                                    type,
                                    NarrowStatements.word(
                                            draft, type.equals("long") ? type : "int"));
            case SCATTERED -> array(type) + "[" + scatteredIndex() + "]";
        };
    }

    /** No real is stored as bytes, which would show which NaN it is. */
    private String store(Way way, String type, String value) {
        return switch (way) {
            case ACCESSOR ->
                    "%s(%s, %s, %s);"
                            .formatted(
                                    draft.helper(
                                            "void",
                                            "(%1$s[] a, %1$s x, int at) { a[at] = x; }"
                                                    .formatted(type)),
                                    draft.freshArray(type),
                                    value,
                                    index());
            case OBJECT ->
                    isRelative()
                            ? "%s.put((%s) (%s));".formatted(box(type), type, value)
                            : "%s.set((%s) (%s), %s);".formatted(box(type), type, value, index());
            case ROW -> inRow(type) + " = " + value + ";";
            case BUFFER ->
                    "%s.put(%s(%s) (%s));"
                            .formatted(
                                    buffer(type), isRelative() ? "" : index() + ", ", type, value);
            case BYTES -> {
                String whole = type.equals("float") ? "int" : type.equals("double") ? "long" : type;
                yield "%s, (%s) (%s));".formatted(inBytes(whole, "put", "set"), whole, value);
            }
            case TEXT, WORD, SCATTERED -> storeElement(type, value);
        };
    }

    private String storeElement(String type, String value) {
        return draft.target(type) + " = " + value + ";";
    }

    private boolean isRelative() {
        return draft.random.nextInt(4) == 0;
    }

    private String box(String type) {
        draft.member(
                """
                static class Box_%1$s { %1$s[] data; int offset; \
                %1$s get(int at) { return data[offset + at]; } \
                void set(%1$s x, int at) { data[offset + at] = x; } \
                %1$s next() { return data[offset++]; } \
                void put(%1$s x) { data[offset++] = x; } }"""
                        .formatted(type));
        return draft.input("Box_" + type, type + "Box" + draft.random.nextInt(2));
    }

    private String inRow(String type) {
        return "%s[%s][%s]"
                .formatted(
                        draft.input(type + "[][]", "rows_" + type),
                        draft.uses(Trait.OUTER_LOOP, 1)
                                ? draft.pick("r", "r", "1")
                                : draft.pick("0", draft.input("int", "row")),
                        index());
    }

    private String buffer(String type) {
        return draft.input(
                "java.nio." + capitalized(type) + "Buffer",
                type + "Buffer" + draft.random.nextInt(2));
    }

    /** A call up to its offset. Few buffers and segments serve all widths, so that these meet. */
    private String inBytes(String type, String ofBuffer, String ofSegment) {
        int size =
                switch (type) {
                    case "byte" -> Byte.BYTES;
                    case "short", "char" -> Short.BYTES;
                    case "int", "float" -> Integer.BYTES;
                    default -> Long.BYTES;
                };
        int stride = draft.pick(List.of(size, size, size, Long.BYTES));
        draft.cover(stride);
        String offset =
                "%d * i + %s".formatted(stride, draft.pick("0", "1", "4", draft.input("int", "p")));
        if (size > 1 && draft.random.nextInt(4) == 0) {
            return "%s.%s(%s, %s".formatted(handle(type), ofSegment, array("byte"), offset);
        }
        if (draft.random.nextBoolean()) {
            return "%s.%s%s(%s"
                    .formatted(
                            buffer("byte"), ofBuffer, size == 1 ? "" : capitalized(type), offset);
        }
        return "%s.%s(java.lang.foreign.ValueLayout.JAVA_%s%s, %s"
                .formatted(
                        draft.input(
                                "java.lang.foreign.MemorySegment",
                                "segment" + draft.random.nextInt(2)),
                        ofSegment,
                        type.toUpperCase(Locale.ROOT),
                        size == 1 || draft.random.nextInt(8) == 0 ? "" : "_UNALIGNED",
                        offset);
    }

    private String handle(String type) {
        String order = draft.pick("BIG_ENDIAN", "LITTLE_ENDIAN");
        String name = type + "_" + order;
        draft.member(
                "static final java.lang.invoke.VarHandle %s = java.lang.invoke.MethodHandles.byteArrayViewVarHandle(%s[].class, java.nio.ByteOrder.%s);"
                        .formatted(name, type, order));
        return name;
    }

    private String scatteredIndex() {
        int stride = draft.random.nextInt(2, 5);
        draft.cover(stride);
        return switch (draft.random.nextInt(5)) {
            case 0 -> draft.input("int[]", "index") + "[" + index() + "]";
            case 1 -> array("byte") + "[" + index() + "] & " + draft.pick("15", "63");
            case 2 -> draft.input("int", "p");
            case 3 -> draft.pick("i >> 1", "i & 7", "i / 3");
            default -> "%d * i + %d".formatted(stride, draft.random.nextInt(stride));
        };
    }

    private static String capitalized(String type) {
        return Character.toUpperCase(type.charAt(0)) + type.substring(1);
    }
}
