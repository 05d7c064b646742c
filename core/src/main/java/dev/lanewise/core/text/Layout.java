package dev.lanewise.core.text;

import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Wide;
import java.util.ArrayList;
import java.util.List;

/** A type of LLVM's, with its place in memory on a 64-bit Linux machine. */
sealed interface Layout {
    long size();

    int alignment();

    /** A type that a register can hold. */
    record Plain(Type type) implements Layout {
        @Override
        public long size() {
            return type instanceof Wide wide
                    ? (long) wide.lanes().minimum() * wide.element().bytes()
                    : type.element().bytes();
        }

        @Override
        public int alignment() {
            return (int) Math.max(size(), 1);
        }
    }

    /** A number that takes room in a structure, and that no instruction may touch. */
    record Foreign(Token name, long size, int alignment) implements Layout {}

    record Array(long count, Layout element, long size, int alignment) implements Layout {}

    record Struct(List<Layout> fields, List<Long> offsets, long size, int alignment)
            implements Layout {
        static Struct of(List<Layout> fields, boolean packed) {
            List<Long> offsets = new ArrayList<>();
            long size = 0;
            int alignment = 1;
            for (Layout field : fields) {
                int own = packed ? 1 : field.alignment();
                alignment = Math.max(alignment, own);
                offsets.add(Math.ceilDiv(size, own) * own);
                size = Math.min(offsets.getLast() + field.size(), Long.MAX_VALUE / 2);
            }
            return new Struct(
                    fields, offsets, Math.ceilDiv(size, alignment) * alignment, alignment);
        }
    }
}
