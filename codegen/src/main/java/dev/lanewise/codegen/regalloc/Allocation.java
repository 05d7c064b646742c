package dev.lanewise.codegen.regalloc;

import dev.lanewise.codegen.machine.Frame;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Location;
import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.machine.Storage;
import java.util.List;

/**
 * A function's code on physical registers.
 *
 * @param blocks the actions of each block, by its id
 */
public record Allocation<R extends Row>(List<List<Action<R>>> blocks, Frame frame) {
    /** One thing that a block does. */
    public sealed interface Action<R extends Row> {
        /** A selected instruction, and the same with its registers. */
        record Execute<R extends Row>(Instruction<R> selected, Instruction<R> allocated)
                implements Action<R> {}

        /** A copy, a spill or a reload; at least one side is a register. */
        record Move<R extends Row>(Location to, Location from, Storage storage)
                implements Action<R> {}
    }

    public List<Action<R>> actionsOf(MachineBlock<R> block) {
        return blocks.get(block.id());
    }
}
