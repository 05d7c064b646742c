package dev.lanewise.codegen.aarch64;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The operands of an instruction, written as its assembly text. Both the text and the word are made
 * from it.
 *
 * <ul>
 *   <li>{@code Vn} is a register: a {@link View}, then its field, which is {@code d} at bit 0,
 *       {@code n} at 5, {@code a} at 10 or {@code m} at 16; for aliases, {@code b} is both {@code
 *       n} and {@code m}, and {@code c} is those and {@code a}. A leading {@code =} makes it a
 *       result, and {@code +} a result that is also read. A field named twice is one operand.
 *   <li>{@code $LANE} is an {@link ImmediateKind}.
 *   <li>{@code %lsl} and {@code %sxtw} scale an index by the element that ends the mnemonic.
 *   <li>A leading {@code %2} ends the mnemonic in 2 if the shape is a whole register, and {@code
 *       %t} ends it in the letter of the shape's element; {@code %n} does so for bytes and
 *       halfwords only.
 * </ul>
 */
final class Template {
    /** A place for an operand. */
    sealed interface Field {
        /** A list of registers is one field, but an operand for each register. */
        default int operandCount() {
            return this instanceof RegisterField field ? field.view().count : 1;
        }
    }

    /** The register's number starts at each bit that is set in {@code places}. */
    record RegisterField(View view, int places, Role role) implements Field {}

    record ImmediateField(ImmediateKind kind) implements Field {}

    enum Role {
        READ,
        WRITTEN,
        UPDATED
    }

    /** A field where the text shows it, after some literal text. */
    private record Mention(String before, Field field, int operand) {}

    private static final Pattern FIELD = Pattern.compile("([=+]?)([A-Z]+)([dnambc])|\\$([A-Z_]+)");

    private final List<Field> fields = new ArrayList<>();
    private final List<Mention> mentions = new ArrayList<>();
    private final String suffix;
    private final String tail;
    private final boolean hasAddress;

    Template(String text) {
        suffix = text.startsWith("%") ? text.substring(0, 2) : "";
        String operands = text.substring(suffix.length()).strip();
        Matcher matcher = FIELD.matcher(operands);
        int end = 0;
        while (matcher.find()) {
            Field field = fieldAt(matcher);
            mentions.add(
                    new Mention(operands.substring(end, matcher.start()), field, operandOf(field)));
            end = matcher.end();
        }
        tail = operands.substring(end);
        hasAddress = operands.contains("[");
    }

    List<Field> fields() {
        return fields;
    }

    boolean hasAddress() {
        return hasAddress;
    }

    /** The bits that the operands set, given each field's register number or value. */
    int encode(Shape shape, long[] operands) {
        int word = 0;
        for (int i = 0; i < operands.length; i++) {
            word |=
                    switch (fields.get(i)) {
                        case RegisterField field -> (int) operands[i] * field.places();
                        case ImmediateField(var kind) -> kind.encode(operands[i], shape);
                    };
        }
        return word;
    }

    /** The whole instruction; {@code target} is the text of its label or constant, if any. */
    String print(String stem, Shape shape, long[] operands, String target) {
        String mnemonic =
                switch (suffix) {
                    case "%2" -> shape.isWhole() ? stem + "2" : stem;
                    case "%t" -> stem + "bhwd".charAt(shape.size);
                    case "%n" -> shape.size < 2 ? stem + shape.suffix() : stem;
                    default -> stem;
                };
        var text = new StringBuilder();
        for (Mention mention : mentions) {
            long value = operands[mention.operand()];
            text.append(mention.before())
                    .append(
                            switch (mention.field()) {
                                case RegisterField field -> field.view().spell((int) value, shape);
                                case ImmediateField(var kind) ->
                                        kind.isDistance() ? target : kind.spell(value, shape);
                            });
        }
        int scale = "bhwd".indexOf(mnemonic.charAt(mnemonic.length() - 1));
        String ending =
                tail.replace("%lsl", scale == 0 ? "" : ", lsl #" + scale)
                        .replace("%sxtw", scale == 0 ? ", sxtw" : ", sxtw #" + scale);
        boolean isJoined = mentions.isEmpty() || mentions.getFirst().before().equals(".");
        return mnemonic + (isJoined ? "" : " ") + text + ending;
    }

    private static Field fieldAt(Matcher matcher) {
        if (matcher.group(4) != null) {
            return new ImmediateField(ImmediateKind.valueOf(matcher.group(4)));
        }
        int places =
                switch (matcher.group(3)) {
                    case "d" -> 1;
                    case "n" -> 1 << 5;
                    case "a" -> 1 << 10;
                    case "m" -> 1 << 16;
                    case "b" -> 1 << 5 | 1 << 16;
                    default -> 1 << 5 | 1 << 10 | 1 << 16;
                };
        Role role =
                switch (matcher.group(1)) {
                    case "=" -> Role.WRITTEN;
                    case "+" -> Role.UPDATED;
                    default -> Role.READ;
                };
        return new RegisterField(View.valueOf(matcher.group(2)), places, role);
    }

    private int operandOf(Field field) {
        for (int i = 0; i < fields.size(); i++) {
            if (field instanceof RegisterField named
                    && fields.get(i) instanceof RegisterField known
                    && named.places() == known.places()) {
                return i;
            }
        }
        fields.add(field);
        return fields.size() - 1;
    }
}
