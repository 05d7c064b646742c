package dev.lanewise.driver.loops;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The kinds of statement of which random loops are made. A new one needs only a row here. */
enum Kind {
    STORE(10),
    UPDATE(5),
    CURSOR(3),
    BRANCHES(4),
    CONDITIONAL_STORE(4),
    CONTINUE(2),
    SWITCH(1),
    REDUCTION(5),
    MIN_MAX(3),
    CONDITIONAL_REDUCTION(3),
    INDUCTION(2),
    LAST_VALUE(1),
    DEPENDENCE(2),
    INVARIANT_LOAD(1),
    STRIDE(1),
    INTERLEAVE_GROUP(1),
    GATHER(1),
    SCATTER(1),
    RECURRENCE(3),
    ANY_OF(1),
    FIND_LAST(1),
    NARROW_ACCUMULATOR(1),
    ORDERED_SUM(1),
    EARLY_EXIT(3),
    CALL(3),
    ACCESSOR(2),
    FIELD_ACCUMULATOR(2),
    FIELD_CURSOR(1),
    RARE_PATH(2),
    BUFFER(2),
    WIDE_ACCESS(2),
    TEXT(1),
    FLAGS(1),
    DIVISION(2),
    SELECTION(4),
    AFFINE_RECURRENCE(2),
    NESTED_SUM(2),
    SCAN(3),
    THROUGH_MEMORY(2),
    CASTED_INDUCTION(2),
    REAL_INDUCTION(1),
    CELL(2),
    COMPRESS(2),
    EXPAND(1),
    MASK_COUNT(2),
    DOT_PRODUCT(2),
    SMALL_TABLE(2),
    BYTES_TO_WORD(2),
    WORD_TO_BYTES(1),
    SHORT_LOOP(2),
    UNROLLED_BY_HAND(2),
    INNER_LOOP(2),
    LANE_LOOP(3),
    ROW(1),
    BITMAP(2),
    SERIAL_PART(3),
    ALIKE_FIELDS(2),
    IDIOM(4);

    /** The selected kinds, each as often as its weight. */
    private static final List<Kind> URN =
            Arrays.stream(values())
                    .filter(kind -> Selection.KINDS.includes(kind.name()))
                    .flatMap(kind -> Collections.nCopies(kind.weight, kind).stream())
                    .toList();

    private final int weight;

    Kind(int weight) {
        this.weight = weight;
    }

    /** Adds a statement of some kind, which the loop's traits may put inside another. */
    static void addAny(Draft loop) {
        Runnable any = () -> loop.pick(URN).addTo(loop);
        if (loop.uses(Trait.MASKS, 2)) {
            loop.add(
                    "if (%s) { %s }%s",
                    loop.expressions.condition(),
                    loop.capture(any),
                    loop.random.nextInt(3) == 0 ? " else { " + loop.capture(any) + " }" : "");
        } else if (loop.uses(Trait.INNER_LOOPS, 2)) {
            NestedStatements.addAround(loop, any);
        } else {
            any.run();
        }
    }

    private void addTo(Draft loop) {
        Expressions make = loop.expressions;
        String type = loop.pick(Draft.ELEMENTS);
        String integer = loop.pick("int", "long");
        switch (this) {
            case STORE -> loop.add("%s", loop.store(type, make.of(type)));
            case UPDATE ->
                    loop.add(
                            "%s %s= %s;",
                            loop.target(type),
                            loop.pick("+", "-", "*"),
                            make.of(loop.pick(type, "int")));
            case CURSOR -> {
                boolean up = loop.random.nextBoolean();
                String cursor = loop.local("int", loop.input("int", up ? "to" : "n"));
                loop.add(
                        "%s[%s] = %s;",
                        loop.freshArray(type), cursor + (up ? "++" : "--"), make.of(type));
            }
            case BRANCHES -> {
                String target = loop.target(type);
                loop.add(
                        "if (%s) %s = %s; else if (%s) %s = %s; else %s = %s;",
                        make.condition(),
                        target,
                        make.of(type),
                        make.condition(),
                        target,
                        make.of(type),
                        loop.pick(target, loop.target(type)),
                        make.of(type));
            }
            case CONDITIONAL_STORE ->
                    loop.add("if (%s) %s", make.condition(), loop.store(type, make.of(type)));
            case CONTINUE ->
                    loop.add(
                            "if (%s) continue; %s",
                            make.condition(), loop.store(type, make.of(type)));
            case SWITCH ->
                    loop.add(
                            "%s = switch (%s & 7) { case 0, 3 -> %s; case 1 -> %s; default -> %s; };",
                            loop.target(type),
                            make.of("int"),
                            make.of(type),
                            make.of(type),
                            make.of(type));
            case REDUCTION -> loop.add("%s", reduction(loop, integer));
            case MIN_MAX -> {
                String wide = loop.pick(integer, integer, "float", "double");
                loop.add(
                        "%1$s = Math.%2$s(%1$s, %3$s);",
                        loop.local(wide), loop.pick("min", "max"), make.of(wide));
            }
            case CONDITIONAL_REDUCTION -> {
                if (loop.random.nextBoolean()) {
                    loop.add("if (%s) %s", make.condition(), reduction(loop, integer));
                } else {
                    loop.add(
                            "{ var t = %1$s; if (t %2$s %3$s) %3$s = t; }",
                            make.of(integer), loop.pick("<", ">", "<=", ">="), loop.local(integer));
                }
            }
            case INDUCTION ->
                    loop.add(
                            "%s = %s += %s;",
                            loop.target(integer), loop.local(integer), make.invariant(integer));
            case LAST_VALUE ->
                    loop.add("%s = %s = %s;", loop.local(type), loop.target(type), make.of(type));
            case DEPENDENCE ->
                    loop.add(
                            "%1$s[%2$s] = (%3$s) (%1$s[%4$s] + %5$s);",
                            loop.freshArray(type), make.index(), type, make.index(), make.of(type));
            case INVARIANT_LOAD ->
                    loop.add(
                            "%s += %s[%s];",
                            loop.target(type), loop.freshArray(type), loop.input("int", "p"));
            case STRIDE -> {
                String stride =
                        loop.random.nextBoolean() ? loop.input("int", "stride") : "" + widen(loop);
                String strided = "%s[%s * i]".formatted(loop.freshArray(type), stride);
                if (loop.random.nextBoolean()) {
                    loop.add("%s = %s;", strided, make.of(type));
                } else {
                    loop.add("%s += %s;", loop.target(type), strided);
                }
            }
            case INTERLEAVE_GROUP -> addGroup(loop, type);
            case GATHER -> loop.add("%s = %s;", loop.target(type), indirect(loop, type));
            case SCATTER ->
                    loop.add(
                            "%s %s %s;",
                            indirect(loop, type), loop.pick("=", "=", "+="), make.of(type));
            case RECURRENCE -> {
                String previous = loop.local(type);
                String older = loop.local(type);
                loop.add(
                        "{ %1$s t = %2$s; %3$s = (%1$s) (t - %4$s); %5$s = %6$s; %6$s = t; }",
                        type,
                        make.of(type),
                        loop.target(type),
                        loop.pick(previous, older),
                        older,
                        previous);
            }
            case ANY_OF ->
                    loop.add(
                            "if (%s) %s = %s;",
                            make.condition(), loop.local(integer), make.invariant(integer));
            case FIND_LAST -> loop.add("if (%s) %s = i;", make.condition(), loop.local(integer));
            case NARROW_ACCUMULATOR ->
                    loop.add("%s", reduction(loop, loop.pick("byte", "short", "char")));
            case ORDERED_SUM -> {
                String real = loop.pick("float", "double");
                loop.add("%s += %s;", loop.local(real), make.of(real));
            }
            case EARLY_EXIT ->
                    loop.add(
                            "if (%s <= 0) %s;",
                            make.load(type),
                            loop.pick(
                                    "break",
                                    loop.traits.contains(Trait.OUTER_LOOP)
                                            ? loop.pick("break rows", "continue rows")
                                            : "break",
                                    "return new Object[] {i}",
                                    "throw new IllegalStateException(\"at \" + i)"));
            case CALL -> {
                String inner =
                        loop.helper(
                                type,
                                "(%1$s x, %1$s y) { return (%1$s) (x %2$s y); }"
                                        .formatted(type, loop.pick("+", "-", "*")));
                String outer =
                        loop.helper(
                                type,
                                "(%1$s x, boolean c, %1$s y) { if (c) return y; if (x < y) x = y; return x; }"
                                        .formatted(type));
                loop.add(
                        "%s = %s(%s(%s, %s), %s, %s);",
                        loop.target(type),
                        outer,
                        inner,
                        make.of(type),
                        make.of(type),
                        make.condition(),
                        make.of(type));
            }
            case ACCESSOR -> {
                String get =
                        loop.helper(type, "(%s[] a, int at) { return a[at]; }".formatted(type));
                String set =
                        loop.helper(
                                "void",
                                "(%1$s[] a, %1$s x, int at) { a[at] = x; }".formatted(type));
                loop.add(
                        "%s(%s, (%s) (%s(%s, %s) + %s), %s);",
                        set,
                        loop.freshArray(type),
                        type,
                        get,
                        loop.freshArray(type),
                        make.index(),
                        make.of(type),
                        make.index());
            }
            case FIELD_ACCUMULATOR -> {
                String kept = loop.pick(integer, integer, "byte", "short", "char");
                loop.add(
                        "%s%s %s= %s;",
                        loop.random.nextBoolean() ? "" : "if (" + make.condition() + ") ",
                        loop.field(kept, kept + "Total"),
                        loop.pick("+", "^", "|"),
                        make.of("int"));
            }
            case FIELD_CURSOR ->
                    loop.add(
                            "%s[%s++] = %s;",
                            loop.freshArray(type), loop.field("int", "offset"), make.of(type));
            case RARE_PATH -> {
                String noted = loop.local("int");
                loop.add(
                        "if ((%s & 15) == 3) { %s += %s; %s}",
                        make.of("int"),
                        noted,
                        loop.pick("Integer.toString(i).length()", "new int[i & 7].length"),
                        loop.random.nextBoolean() ? "" : rareEffect(loop, type));
            }
            case BUFFER -> loop.add("%s", loop.accesses.move(Accesses.Way.BUFFER, type));
            case WIDE_ACCESS -> loop.add("%s", loop.accesses.move(Accesses.Way.BYTES, type));
            case TEXT -> loop.add("%s", loop.accesses.move(Accesses.Way.TEXT, type));
            case FLAGS ->
                    loop.add(
                            "if (%s[%s] %s %s) %s = %s;",
                            loop.freshArray("boolean"),
                            make.index(),
                            loop.pick("=", "^=", "|=", "&&"),
                            make.condition(),
                            loop.target(type),
                            make.of(type));
            case SELECTION -> CarriedStatements.selection(loop);
            case AFFINE_RECURRENCE -> CarriedStatements.affineRecurrence(loop, integer);
            case NESTED_SUM -> CarriedStatements.nestedSum(loop);
            case SCAN -> CarriedStatements.scan(loop);
            case THROUGH_MEMORY -> CarriedStatements.throughMemory(loop, type);
            case CASTED_INDUCTION -> CarriedStatements.castedInduction(loop, integer);
            case REAL_INDUCTION -> CarriedStatements.realInduction(loop);
            case CELL -> CarriedStatements.cell(loop, type);
            case COMPRESS -> CarriedStatements.compress(loop, type);
            case EXPAND -> CarriedStatements.expand(loop, type);
            case MASK_COUNT -> CarriedStatements.maskCount(loop, integer);
            case DOT_PRODUCT -> NarrowStatements.dotProduct(loop, integer);
            case SMALL_TABLE -> NarrowStatements.smallTable(loop, type);
            case BYTES_TO_WORD ->
                    loop.add("%s", loop.store(integer, NarrowStatements.word(loop, integer)));
            case WORD_TO_BYTES -> NarrowStatements.wordToBytes(loop);
            case BITMAP -> CarriedStatements.bitmap(loop);
            case SERIAL_PART -> CarriedStatements.serialPart(loop, integer);
            case ALIKE_FIELDS -> addAlikeFields(loop, type);
            case IDIOM -> NarrowStatements.idiom(loop);
            case SHORT_LOOP -> NestedStatements.addShortLoop(loop, type);
            case UNROLLED_BY_HAND -> NestedStatements.addUnrolled(loop, type, widen(loop));
            case INNER_LOOP -> NestedStatements.addInnerLoop(loop, type, widen(loop));
            case LANE_LOOP -> NestedStatements.addLaneLoop(loop, type);
            case ROW ->
                    loop.add(
                            "%s[%s][%s] = %s;",
                            loop.input(type + "[][]", "rows_" + type),
                            loop.pick("R", "2 - R", "R * R & 1", "(R ^ 1) >> 1", "(R << 1) - R")
                                    .replace("R", loop.input("int", "row")),
                            make.index(),
                            make.of(type));
            case DIVISION ->
                    loop.add(
                            "%s = %s %s %s;",
                            loop.target(integer),
                            make.of(integer),
                            loop.pick("/", "%"),
                            loop.pick(make.load(integer), loop.input(integer, integer + "Value")));
        }
    }

    /** What a rare path does may change what the kernel has been told. */
    private static String rareEffect(Draft loop, String type) {
        return switch (loop.random.nextInt(4)) {
            case 0 -> "%s = %s;".formatted(loop.accesses.array(type), loop.accesses.array(type));
            case 1 -> loop.input("int", "p") + " ^= 1;";
            case 2 -> loop.store(type, loop.expressions.of(type));
            default ->
                    loop.localsOf(type).stream().map(name -> name + "++;").findFirst().orElse("");
        };
    }

    private static String reduction(Draft loop, String type) {
        String operator = loop.pick("+", "+", "+", "-", "*", "&", "|", "^");
        return "%s %s= %s;"
                .formatted(loop.local(type), operator, loop.expressions.of(loop.pick(type, "int")));
    }

    private static String indirect(Draft loop, String type) {
        return loop.random.nextBoolean()
                ? "%s[%s[i]]".formatted(loop.freshArray(type), loop.input("int[]", "index"))
                : "%s[%s & 0xFF]"
                        .formatted(
                                loop.input(type + "[]", "table_" + type),
                                loop.expressions.of("int"));
    }

    /** Picks a stride, and makes the arrays long enough for it. */
    private static int widen(Draft loop) {
        int stride = loop.pick(List.of(2, 2, 3, 3, 4, 4, 5, 6, 7, 8));
        loop.cover(stride);
        return stride;
    }

    /** Does the same to each member of a record, as a loop that is unrolled by hand does. */
    private static void addAlikeFields(Draft loop, String type) {
        int stride = widen(loop);
        String from = loop.freshArray(type);
        String to = loop.pick(from, loop.freshArray(type));
        String statement =
                loop.pick(
                        "%1$s = (%3$s) (%2$s * %4$s);",
                        "%1$s = %2$s > 0 ? %2$s : %4$s;",
                        "if (%2$s > %4$s) %1$s = %2$s;",
                        "%1$s += %2$s + %5$s;",
                        "%6$s += (long) %2$s * (long) %4$s;",
                        "%6$s = Math.max(%6$s, (long) %2$s);");
        String shared = loop.expressions.load(type);
        String total = loop.local("long");
        for (int member = 0; member < stride; member++) {
            String index = "[%d * i + %d]".formatted(stride, member);
            String invariant = loop.expressions.invariant(type);
            loop.add(statement, to + index, from + index, type, invariant, shared, total);
        }
    }

    /** Moves the members of a record, all or most of them, to other places in another record. */
    private static void addGroup(Draft loop, String type) {
        int stride = widen(loop);
        String from = loop.freshArray(type);
        String to = loop.freshArray(type);
        int gap = loop.random.nextInt(3 * stride);
        for (int member = 0; member < stride; member++) {
            if (member != gap) {
                loop.add(
                        "%1$s[%2$d * i + %3$d] = (%4$s) (%5$s[%2$d * i + %6$d] + %7$s);",
                        to,
                        stride,
                        member,
                        type,
                        from,
                        loop.random.nextInt(stride),
                        loop.expressions.invariant(type));
            }
        }
    }
}
