package dev.lanewise.codegen.legalize;

import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;

/** A vector or mask as equal pieces, lowest lanes first. */
record Parts(List<Value> values) {
    static Parts of(int count, IntFunction<Value> part) {
        List<Value> values = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            values.add(part.apply(i));
        }
        return new Parts(values);
    }

    int size() {
        return values.size();
    }

    Value get(int index) {
        return values.get(index);
    }

    Wide partType() {
        return (Wide) get(0).type();
    }

    Lanes partLanes() {
        return partType().lanes();
    }

    Wide wholeType() {
        return partType().withLanes(partLanes().times(size()));
    }

    /** One of the pieces of {@code lanes} each, which are no larger than the parts. */
    Value piece(int index, Lanes lanes, Emitter<Value> out) {
        int perPart = partLanes().minimum() / lanes.minimum();
        Value part = get(index / perPart);
        if (perPart == 1) {
            return part;
        }
        return part.op() instanceof Op.Splat(var scalar, var type)
                ? out.emit(new Op.Splat<>(scalar, type.withLanes(lanes)))
                : out.emit(new Op.Slice<>(part, index % perPart, lanes));
    }

    /** Joins neighbours until {@code count} parts are left. */
    Parts joinedTo(int count, BinaryOperator<Value> join) {
        Parts parts = this;
        while (parts.size() > count) {
            Parts halves = parts;
            parts =
                    of(
                            halves.size() / 2,
                            i -> join.apply(halves.get(2 * i), halves.get(2 * i + 1)));
        }
        return parts;
    }
}
