package dev.lanewise.codegen.target;

import dev.lanewise.codegen.cost.CpuModel;
import dev.lanewise.codegen.cost.Timing;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.target.TargetTransformInfo;

/** One instruction set on one CPU: all that a back end supplies. It is immutable. */
public interface Target<R extends Row> {
    /** See {@link TargetTransformInfo#name}. */
    String name();

    /** See {@link TargetTransformInfo#expectedVScale}. */
    int expectedVScale();

    /** See {@link TargetTransformInfo#supports}. */
    <V extends Node<V>> boolean supports(Op<V> op);

    /** See {@link TargetTransformInfo#foldsScaledIndex}. */
    boolean foldsScaledIndex(Vector accessed, int scale);

    /** See {@link TargetTransformInfo#registersThatRepeat}. */
    default int registersThatRepeat() {
        return 1;
    }

    /** See {@link TargetTransformInfo#hasSlowMaskedStores}. */
    default boolean hasSlowMaskedStores() {
        return false;
    }

    Legality legality();

    RegisterFile registers();

    /** Where a value lives. Of a type wider than a register, only the class is asked for. */
    Storage storageOf(Type type);

    /** A selector for one function. */
    Selector<R> selector(Selection<R> selection);

    FrameLowering<R> frameLowering();

    CallLowering<R> callLowering();

    Assembler<R> assembler();

    CpuModel cpu();

    /**
     * What an instruction costs on {@link #cpu}, with any load or store that is folded into it. Its
     * registers may be virtual.
     */
    Timing timingOf(Instruction<R> instruction);
}
