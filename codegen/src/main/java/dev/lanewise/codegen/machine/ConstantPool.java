package dev.lanewise.codegen.machine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** The constants that follow a function's code, the most strictly aligned first. */
public final class ConstantPool {
    private static final int LARGEST_ALIGNMENT = 64;

    private final Map<Operand.PoolConstant, Integer> offsets = new LinkedHashMap<>();
    private int alignment = 1;
    private int size;

    public ConstantPool(Collection<Operand.PoolConstant> constants) {
        List<Operand.PoolConstant> sorted = new ArrayList<>(new LinkedHashSet<>(constants));
        sorted.sort(Comparator.comparingInt(constant -> -alignmentOf(constant)));
        for (Operand.PoolConstant constant : sorted) {
            alignment = Math.max(alignment, alignmentOf(constant));
            size = alignUp(size, alignmentOf(constant));
            offsets.put(constant, size);
            size += constant.bytes().size();
        }
    }

    public int alignment() {
        return alignment;
    }

    /** The distance from the function's entry to the pool, given the length of the code. */
    public int start(int codeLength) {
        return alignUp(codeLength, alignment);
    }

    /** The distance from the start of the pool to one of its constants. */
    public int offsetOf(Operand.PoolConstant constant) {
        return requireNonNull(offsets.get(constant));
    }

    public byte[] bytes() {
        byte[] bytes = new byte[size];
        offsets.forEach(
                (constant, offset) -> {
                    for (int i = 0; i < constant.bytes().size(); i++) {
                        bytes[offset + i] = constant.bytes().get(i);
                    }
                });
        return bytes;
    }

    private static int alignmentOf(Operand.PoolConstant constant) {
        return Math.min(Integer.highestOneBit(2 * constant.bytes().size() - 1), LARGEST_ALIGNMENT);
    }

    private static int alignUp(int offset, int alignment) {
        return Math.ceilDiv(offset, alignment) * alignment;
    }
}
