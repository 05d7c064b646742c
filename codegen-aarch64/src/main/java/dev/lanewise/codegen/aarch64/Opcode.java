package dev.lanewise.codegen.aarch64;

import dev.lanewise.codegen.aarch64.Template.Field;
import dev.lanewise.codegen.aarch64.Template.ImmediateField;
import java.util.List;
import java.util.Locale;

/**
 * A row of an instruction table. Its name, up to any underscore, is the mnemonic. The row is all
 * that the encoder, the printer, the feature check and the cost model know of an instruction.
 */
sealed interface Opcode permits Base, Neon, Sve {
    /**
     * The columns of a table.
     *
     * @param word the encoding before the shape and the operands flip their bits in it
     */
    record Facts(int word, Form form, Shapes shapes, TimingClass timing, Feature needs) {}

    String name();

    Facts facts();

    default List<Field> fields() {
        return facts().form().template.fields();
    }

    default boolean takes(Shape shape) {
        return facts().shapes().contains(shape);
    }

    /** Whether a value fits the last operand, which is an immediate. */
    default boolean fits(Shape shape, long value) {
        return fields().getLast() instanceof ImmediateField(var kind) && kind.fits(value, shape);
    }

    default Operation at(Shape shape) {
        return new Operation(this, shape);
    }

    default String mnemonic() {
        int end = name().indexOf('_');
        return (end < 0 ? name() : name().substring(0, end)).toLowerCase(Locale.ROOT);
    }
}
