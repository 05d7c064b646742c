package dev.lanewise.core.target;

import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;

/** All that the vectorizer knows of a machine. Implementations are immutable and thread-safe. */
public interface TargetTransformInfo {
    /** The target as a user would spell it. */
    String name();

    /**
     * The size of the widest vector register of one kind when {@code vscale} is 1, or 0 if the
     * target has no such registers.
     */
    int vectorBits(boolean scalable);

    /** The {@code vscale} to tune for. Code must still be right for every other. */
    int expectedVScale();

    RegisterClass registerClassOf(Type type);

    /** The number of registers that the allocator may use. */
    int registerCount(RegisterClass registerClass);

    /** The number of registers that hold one value of the type. */
    default int registersFor(Type type) {
        return type instanceof Type.Wide wide
                ? Math.ceilDiv(wide.minimumBits(), vectorBits(wide.lanes().scalable()))
                : 1;
    }

    /**
     * Whether the back end can compile an operation of any lane count. Only these may be missing: a
     * fused multiply-add, a masked load or store, a gather, a scatter, a compressing store, an
     * expanding load, a dot product, a lookup (also where it would lose to scalar loads), and on
     * scalable vectors a scan, zip or unzip. All else is expanded from what the target has. Only
     * the types of the operands matter.
     */
    <V extends Node<V>> boolean supports(Op<V> op);

    /**
     * Whether {@code base + index * scale + constant} costs a vector access no more than {@code
     * base + constant} does. If not, the vectorizer steps a pointer instead.
     */
    boolean foldsScaledIndex(Type.Vector accessed, int scale);

    /**
     * From how many registers' worth of a value on its code only repeats. Where neighbouring
     * registers share an access or its address, that is two.
     */
    default int registersThatRepeat() {
        return 1;
    }

    /** Whether a masked store that the target has takes about as long as its lanes one by one. */
    default boolean hasSlowMaskedStores() {
        return false;
    }

    /** Whether a vector can be told to use only its first lanes at no cost, as on RISC-V. */
    default boolean hasExplicitVectorLength() {
        return false;
    }

    /** Prices the instructions that the back end would select for a function. */
    Estimate estimate(Function function);

    /** The {@link Estimate#straightLine} of a function alone, which may be quicker to find. */
    default Cycles straightLine(Function function) {
        return estimate(function).straightLine();
    }
}
