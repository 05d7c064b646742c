package dev.lanewise.codegen.target;

import dev.lanewise.codegen.machine.Frame;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Operand.Label;
import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.machine.Storage;
import java.util.List;

/**
 * The instructions that shared code inserts. Copies, spills and reloads must keep the condition
 * flags, and may use as scratch only registers that are not allocatable.
 */
public interface FrameLowering<R extends Row> {
    /** Copies within one register class. */
    Instruction<R> copy(Physical to, Physical from, Storage storage);

    List<Instruction<R>> spill(StackSlot to, Physical from, Storage storage, Frame frame);

    /** Also loads stack parameters. */
    List<Instruction<R>> reload(Physical to, StackSlot from, Storage storage, Frame frame);

    /** Saves registers and reserves the slots; nothing at all for an empty frame. */
    List<Instruction<R>> prologue(Frame frame);

    /** Undoes the prologue and returns. */
    List<Instruction<R>> epilogue(Frame frame);

    Instruction<R> jump(Label target);

    /** Stands where control never arrives. */
    Instruction<R> trap();
}
