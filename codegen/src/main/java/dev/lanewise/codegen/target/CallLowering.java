package dev.lanewise.codegen.target;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Value;
import java.util.List;

/** The instructions that reach outside a function: calls, and the addresses of symbols. */
public interface CallLowering<R extends Row> {
    /** ELF's number for the architecture. */
    int elfMachine();

    /** ELF's number for the relocation that fills eight bytes with an address. */
    int pointerRelocation();

    /** Works in a shared library too: a symbol that is not nearby is looked up in the GOT. */
    Register addressOf(Symbol symbol, Selection<R> selection);

    /** The address of a byte in the frame's fixed area, which starts at the stack pointer. */
    Register addressInFrame(int offset, Selection<R> selection);

    /** Stores eight bytes of a register in the frame's fixed area. */
    void storeArgument(Register argument, int offset, Selection<R> selection);

    /**
     * Emits the call itself.
     *
     * @param operands the function, as a {@link Operand.Reference} or in a register; then what is
     *     not encoded: the arguments, the result and what is destroyed
     * @param amongVectors whether the calling function computes with vectors
     */
    void call(
            Op.Call<Value> call,
            List<Operand> operands,
            boolean amongVectors,
            Selection<R> selection);
}
