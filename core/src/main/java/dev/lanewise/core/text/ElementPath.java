package dev.lanewise.core.text;

import dev.lanewise.core.ir.Type.Vector;

/** Follows the indexes of a {@code getelementptr} into a type. */
final class ElementPath {
    private Layout inside;

    /** The first index steps over whole objects, as if they were in an array. */
    ElementPath(Layout pointee) {
        inside = new Layout.Array(0, pointee, 0, 1);
    }

    /** Takes a constant index, and gives the bytes that it adds. */
    long offsetOf(long index, Token at) {
        if (!(inside instanceof Layout.Struct struct)) {
            return index * stride(at);
        }
        if (index < 0 || index >= struct.fields().size()) {
            throw at.error("the structure has no field " + index);
        }
        inside = struct.fields().get((int) index);
        return struct.offsets().get((int) index);
    }

    /** Takes a variable index, and gives the bytes that each unit of it adds. */
    long stride(Token at) {
        inside =
                switch (inside) {
                    case Layout.Array array -> array.element();
                    case Layout.Plain(Vector vector) -> new Layout.Plain(vector.element());
                    case Layout.Struct _ -> throw at.error("a field's index must be a constant");
                    default -> throw at.error("the index goes into a type that has no elements");
                };
        return inside.size();
    }
}
