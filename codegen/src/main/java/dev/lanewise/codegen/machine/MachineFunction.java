package dev.lanewise.codegen.machine;

import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.core.analysis.Loop;
import java.util.List;
import java.util.Map;

/**
 * A function after instruction selection.
 *
 * @param blocks in the order of the layout, the entry first
 * @param loops the innermost loops, in the reverse postorder of their headers
 * @param registerCount a bound on the ids of the virtual registers
 * @param constants for each register that can be made again at any point, the instruction that does
 * @param scratchBytes how much of the frame's fixed area the instructions use already
 */
public record MachineFunction<R extends Row>(
        String name,
        List<Virtual> parameters,
        List<MachineBlock<R>> blocks,
        List<Loop> loops,
        int registerCount,
        Map<Virtual, Instruction<R>> constants,
        int scratchBytes) {

    /** For each virtual register, how many operands and exits read it. */
    public int[] countReads() {
        int[] reads = new int[registerCount];
        for (MachineBlock<R> block : blocks) {
            for (Instruction<R> instruction : block.instructions()) {
                for (InRegister operand : instruction.registers()) {
                    if (operand.input() instanceof Virtual input) {
                        reads[input.id()]++;
                    }
                }
            }
            block.outputs().forEach(output -> reads[output.id()]++);
        }
        return reads;
    }
}
