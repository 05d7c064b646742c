package dev.lanewise.driver.loops;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Random expressions, from templates. In a template {@code $T} is an operand of the result's type;
 * {@code $I}, {@code $J}, {@code $F} and {@code $D} are operands of the JVM's types; {@code $N} is
 * of any element type; {@code $C} is a condition; {@code $K} is a constant other than zero; and
 * {@code $B} is the box of the result's type.
 */
final class Expressions {
    private static final Pattern HOLE = Pattern.compile("\\$[TIJFDNCKB]");

    private static final String NUMERIC =
            """
            ($T + $T); ($T + $T); ($T - $T); ($T * $T); (- $T); ($C ? $T : $T); ($C ? $T : $T)
            Math.min($T, $T); Math.max($T, $T); Math.abs($T); ($T * $K)
            ($C ? $T : 0); ($C ? 0 : $T)
            """;

    private static final String INTEGRAL =
            """
            ($T & $T); ($T | $T); ($T ^ $T); (~$T); ($T / $K); ($T % $K); ($T & $K)
            ($T << $I); ($T >> $I); ($T >>> $I); ($T << $K); ($T >> $K); ($T >>> $K)
            $B.rotateLeft($T, $I); $B.rotateRight($T, $K); $B.reverse($T); $B.reverseBytes($T)
            Math.addExact($T, $T); Math.multiplyExact($T, $T); Math.negateExact($T)
            $B.highestOneBit($T); $B.lowestOneBit($T); $B.sum($T, $T); $B.max($T, $T)
            """;

    private static final String REAL =
            """
            ($T / $T); ($T / $K); Math.fma($T, $T, $T); Math.signum($T); $B.min($T, $T)
            Math.clamp($T, -1f, 100f)
            """;

    private static final Map<String, List<String>> TEMPLATES =
            Map.of(
                    "int",
                    parse(
                            NUMERIC,
                            INTEGRAL,
                            """
                            ((int) $N); ((int) $N); ((int) (byte) $N); ((int) (short) $N); ((int) (char) $N)
                            ($T & 0xFF); ($T + $T + 1 >> 1); Math.max(0, Math.min($T, 255)); Math.abs($T - $T)
                            Integer.bitCount($T); Long.bitCount($J); Integer.signum($T); Long.signum($J)
                            Integer.numberOfLeadingZeros($T); Long.numberOfLeadingZeros($J)
                            Integer.numberOfTrailingZeros($T); Long.numberOfTrailingZeros($J)
                            Integer.compare($T, $T); Long.compareUnsigned($J, $J); Math.round($F)
                            ((int) Short.reverseBytes((short) $T)); ((int) Character.reverseBytes((char) $T))
                            Byte.toUnsignedInt((byte) $T); Short.toUnsignedInt((short) $T); Float.floatToIntBits($F)
                            Math.floorDiv($T, $K); Math.floorMod($T, $K); Integer.divideUnsigned($T, $K)
                            Math.clamp($J, -100, 1000); Math.ceilDiv($T, $K); Math.ceilMod($T, $K)
                            Float.compare($F, $F); Double.compare($D, $D); Math.floorMod($J, $K)
                            Byte.compareUnsigned((byte) $T, (byte) $T); ((int) Float.floatToFloat16((float) $T))
                            """),
                    "long",
                    parse(
                            NUMERIC,
                            INTEGRAL,
                            """
                            ((long) $N); ((long) $N); ((long) $I * $I); Integer.toUnsignedLong($I); Math.round($D)
                            Math.multiplyHigh($T, $T); Math.unsignedMultiplyHigh($T, $T); Double.doubleToLongBits($D)
                            Math.floorDiv($T, (long) $K); Math.floorMod($T, (long) $K); Long.remainderUnsigned($T, 10L)
                            """),
                    "float",
                    parse(
                            NUMERIC,
                            REAL,
                            "((float) $N); ((float) $N); ((float) Math.sqrt($T)); Float.intBitsToFloat($I);"
                                    + " Float.float16ToFloat((short) $I)"),
                    "double",
                    parse(
                            NUMERIC,
                            REAL,
                            """
                            ((double) $N); ((double) $N); Math.sqrt($T); Math.floor($T); Math.ceil($T); Math.rint($T)
                            Double.longBitsToDouble($J)
                            """),
                    "boolean",
                    parse(
                            """
                            ($C && $C); ($C || $C); (!$C); ($I < $I); ($I >= $K); ($I == $I); ($I != $K); ($I > 0)
                            ($J <= $J); ($J > $K); ($J != $J); ($F < $F); ($F >= $K); ($F != $F); ($D > $D); ($D <= 0)
                            ($D == $D); (($I & 1) == 0); (Integer.compareUnsigned($I, $I) < 0); Float.isNaN($F)
                            Double.isFinite($D)
                            """));

    private static final List<Integer> CONSTANTS =
            List.of(
                    1,
                    2,
                    3,
                    7,
                    8,
                    10,
                    16,
                    31,
                    100,
                    255,
                    256,
                    65535,
                    -1,
                    -5,
                    -64,
                    Integer.MAX_VALUE);

    private final Draft draft;

    Expressions(Draft draft) {
        this.draft = draft;
    }

    private static List<String> parse(String... tables) {
        return Stream.of(tables).flatMap(table -> Stream.of(table.strip().split("; |\n"))).toList();
    }

    /** An expression of any element type. */
    String of(String type) {
        return of(type, draft.random.nextInt(4));
    }

    /** A condition that depends on some array's element. */
    String condition() {
        String test =
                "%s %s %s"
                        .formatted(
                                load(draft.pick(Draft.ELEMENTS)),
                                draft.pick("<", ">", "<=", ">=", "==", "!="),
                                draft.pick("0", "1", "3"));
        return draft.random.nextBoolean()
                ? test
                : test + draft.pick(" && ", " || ") + of("boolean", 1);
    }

    String load(String type) {
        return draft.accesses.load(type);
    }

    String index() {
        return draft.accesses.index();
    }

    String invariant(String type) {
        return draft.random.nextBoolean()
                ? draft.input(type, type + "Value")
                : "((%s) %s)".formatted(type, constant());
    }

    private String constant() {
        return "(" + draft.pick(CONSTANTS) + ")";
    }

    private String of(String type, int depth) {
        List<String> templates = TEMPLATES.get(type);
        if (templates == null) {
            return depth == 0 ? load(type) : "((%s) %s)".formatted(type, of("int", depth));
        }
        if (depth <= 0 && !type.equals("boolean")) {
            return leaf(type);
        }
        String template = draft.pick(templates);
        if (depth < 0 && template.contains("$C")) {
            return draft.input("boolean", "flag");
        }
        if (draft.uses(Trait.CALLS, 4) && template.matches("[^$]*(\\$[TKB][^$]*)*")) {
            String body = template.replaceFirst("\\$T", "x").replace("$T", "y");
            String definition =
                    "(%1$s x, %1$s y) { return %2$s; }".formatted(type, fillIn(body, type, 0));
            template = draft.helper(type, definition) + "($T, $T)";
        }
        return fillIn(template, type, depth);
    }

    private String fillIn(String template, String type, int depth) {
        return HOLE.matcher(template)
                .replaceAll(
                        hole ->
                                Matcher.quoteReplacement(
                                        fill(
                                                hole.group().charAt(1),
                                                type,
                                                depth - 1 - draft.random.nextInt(2))));
    }

    private String fill(char hole, String type, int depth) {
        return switch (hole) {
            case 'T' -> of(type, depth);
            case 'I' -> of("int", depth);
            case 'J' -> of("long", depth);
            case 'F' -> of("float", depth);
            case 'D' -> of("double", depth);
            case 'N' -> of(draft.pick(Draft.ELEMENTS), Math.max(depth, 0));
            case 'C' -> of("boolean", depth);
            case 'K' -> constant();
            default ->
                    type.equals("int")
                            ? "Integer"
                            : Character.toUpperCase(type.charAt(0)) + type.substring(1);
        };
    }

    private String leaf(String type) {
        // Reading what another statement carries ties the two together.
        if (!draft.localsOf(type).isEmpty() && draft.random.nextInt(10) == 0) {
            return draft.pick(draft.localsOf(type));
        }
        return switch (draft.random.nextInt(12)) {
            case 0, 1 -> invariant(type);
            case 2 -> "((%s) i)".formatted(type);
            case 3, 4, 5 -> "((%s) %s)".formatted(type, load(draft.pick("byte", "short", "char")));
            case 6 -> "((%s) (%s & 0xFF))".formatted(type, load("byte"));
            default -> load(type);
        };
    }
}
