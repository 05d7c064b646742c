package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.YMM;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Leaves lanes out of order for as long as that does not matter. With AVX2, an unzip or a pack ends
 * by exchanging the two middle quadwords, and a zip starts so. An exchange moves past the
 * instructions that treat all quadwords alike, where it merges with others or meets its inverse.
 *
 * <pre>
 * swap(swap(a) * swap(b))   =>   a * b
 * </pre>
 */
final class QuadwordOrder {
    private static final Variant PERMUTE = new Variant(Opcode.VPERMQ, YMM);
    private static final Immediate MIDDLE_TWO = imm(0b11_01_10_00);

    private final Builder out;

    /** The registers whose quadwords are all equal. */
    private final Set<Register> uniform = new HashSet<>();

    /** The registers that some block reads without having defined them, or passes on. */
    private final Set<Register> shared = new HashSet<>();

    /** In the block at hand, for a register the one with the same quadwords in the other order. */
    private final Map<Register, Register> swapped = new HashMap<>();

    /** In the block at hand, for a result of two exchanges the register that they started from. */
    private final Map<Register, Register> restored = new HashMap<>();

    private QuadwordOrder(Builder out) {
        this.out = out;
    }

    static void run(List<MachineBlock<Variant>> blocks, Builder out) {
        List<MachineBlock<Variant>> candidates = new ArrayList<>(blocks);
        candidates.removeIf(block -> countSwaps(block.instructions()) < 2);
        if (!candidates.isEmpty()) {
            QuadwordOrder pass = new QuadwordOrder(out);
            blocks.forEach(pass::survey);
            candidates.forEach(block -> pass.improve(block.instructions()));
        }
    }

    private void survey(MachineBlock<Variant> block) {
        Set<Register> defined = new HashSet<>();
        for (Instruction<Variant> instruction : block.instructions()) {
            Variant row = instruction.row();
            for (InRegister operand : instruction.registers()) {
                if (operand.input() instanceof Register input && !defined.contains(input)) {
                    shared.add(input);
                }
                if (!(operand instanceof Use)) {
                    defined.add(operand.register());
                    if (row.repeated()
                            || (row.opcode().timing() == TimingClass.BROADCAST
                                    && row.bits() == YMM)) {
                        uniform.add(operand.register());
                    }
                }
            }
        }
        shared.addAll(block.outputs());
    }

    private void improve(List<Instruction<Variant>> code) {
        swapped.clear();
        restored.clear();
        List<Instruction<Variant>> moved = new ArrayList<>();
        for (Instruction<Variant> original : code) {
            Instruction<Variant> instruction =
                    original.mapRegisters(
                            it -> it.map(register -> restored.getOrDefault(register, register)));
            if (canDelaySwaps(instruction)) {
                Register result = resultOf(instruction);
                swapped.put(result, out.temporary(YMM));
                moved.add(instruction.mapRegisters(it -> it.map(this::inOtherOrder)));
                moved.add(
                        Instruction.of(
                                PERMUTE, new Def(result), use(inOtherOrder(result)), MIDDLE_TWO));
                continue;
            }
            if (isSwap(instruction) && instruction.operand(1) instanceof Use(var source, _)) {
                if (swapped.get(source) instanceof Register unswapped) {
                    restored.put(resultOf(instruction), unswapped);
                } else {
                    swapped.put(resultOf(instruction), source);
                }
            }
            moved.add(instruction);
        }
        List<Instruction<Variant>> kept = withoutIdleSwaps(moved);
        if (countSwaps(kept) < countSwaps(code)) {
            code.clear();
            code.addAll(kept);
        }
    }

    private Register inOtherOrder(Register register) {
        return swapped.getOrDefault(register, register);
    }

    private boolean canDelaySwaps(Instruction<Variant> instruction) {
        Variant row = instruction.row();
        if (row.bits() != YMM || !row.opcode().treatsQuadwordsAlike()) {
            return false;
        }
        boolean hasSwapped = false;
        for (Operand operand : instruction.operands()) {
            if (!(operand instanceof InRegister register)) {
                if (!(operand instanceof Immediate)) {
                    return false;
                }
            } else if (register.input() instanceof Register input && !uniform.contains(input)) {
                if (!swapped.containsKey(input)) {
                    return false;
                }
                hasSwapped = true;
            }
        }
        return hasSwapped;
    }

    private List<Instruction<Variant>> withoutIdleSwaps(List<Instruction<Variant>> code) {
        Set<Register> read = new HashSet<>();
        List<Instruction<Variant>> kept = new ArrayList<>();
        for (Instruction<Variant> instruction : code.reversed()) {
            if (!isSwap(instruction)
                    || read.contains(resultOf(instruction))
                    || shared.contains(resultOf(instruction))) {
                kept.add(instruction);
                for (InRegister operand : instruction.registers()) {
                    if (operand.input() instanceof Register input) {
                        read.add(input);
                    }
                }
            }
        }
        return kept.reversed();
    }

    private static Register resultOf(Instruction<Variant> instruction) {
        return instruction.registers().getFirst().register();
    }

    private static boolean isSwap(Instruction<Variant> instruction) {
        return instruction.row().opcode() == Opcode.VPERMQ
                && instruction.operands().getLast().equals(MIDDLE_TWO);
    }

    private static long countSwaps(List<Instruction<Variant>> code) {
        return code.stream().filter(QuadwordOrder::isSwap).count();
    }
}
