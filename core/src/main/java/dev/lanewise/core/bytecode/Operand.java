package dev.lanewise.core.bytecode;

import dev.lanewise.core.ir.Value;

/** What a local or a slot of the operand stack holds while a loop is translated. */
sealed interface Operand {
    record Primitive(Value value) implements Operand {}

    /** The second stack slot of a {@code long} or {@code double}. */
    record UpperHalf() implements Operand {}

    /**
     * A reference that is the same in every iteration.
     *
     * @param name how the source code reaches it
     */
    record Reference(Source source, String name) implements Operand {
        boolean isArray() {
            return source.descriptor().startsWith("[");
        }
    }

    /** A null or a string literal, which the loop can pass on and test, but not look into. */
    record Literal(boolean isNull) implements Operand {}

    /** A reference that depends on the path taken through the iteration. */
    record Varying() implements Operand {}
}
