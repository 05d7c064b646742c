package dev.lanewise.codegen.cost;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.target.RegisterFile;
import dev.lanewise.core.target.RegisterClass;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Counts the registers that a loop's instructions need in the order in which they are scheduled.
 * That is fewer than a plan's count, since the parts of an unrolled value share their temporaries.
 */
final class LoopRegisters {
    private final Set<Virtual> defined = new HashSet<>();
    private final Set<Virtual> alive = new HashSet<>();
    private final Set<Virtual> invariant = new HashSet<>();
    private final Map<RegisterClass, Integer> aliveByClass = new EnumMap<>(RegisterClass.class);
    private final Map<RegisterClass, Integer> peak = new EnumMap<>(RegisterClass.class);

    private LoopRegisters() {}

    /** How many vector and predicate registers too many the blocks need, run one after another. */
    static <R extends Row> int excess(List<MachineBlock<R>> loop, RegisterFile file) {
        LoopRegisters sweep = new LoopRegisters();
        loop.forEach(sweep::findDefinitions);
        loop.reversed().forEach(sweep::passBackward);
        sweep.invariant.forEach(it -> sweep.peak.merge(it.registerClass(), 1, Integer::sum));
        int excess = 0;
        for (RegisterClass registers : List.of(RegisterClass.VECTOR, RegisterClass.PREDICATE)) {
            int available = RegisterFile.only(registers, file.allocatable()).size();
            excess += Math.max(0, sweep.peak.getOrDefault(registers, 0) - available);
        }
        return excess;
    }

    private void findDefinitions(MachineBlock<?> block) {
        defined.addAll(block.parameters());
        for (Instruction<?> instruction : block.instructions()) {
            for (InRegister operand : instruction.registers()) {
                if (!(operand instanceof Use) && operand.register() instanceof Virtual result) {
                    defined.add(result);
                }
            }
        }
    }

    private void passBackward(MachineBlock<?> block) {
        block.outputs().forEach(this::read);
        for (Instruction<?> instruction : block.instructions().reversed()) {
            List<InRegister> operands = instruction.registers();
            for (InRegister operand : operands) {
                if (!(operand instanceof Use) && operand.register() instanceof Virtual result) {
                    write(result);
                }
            }
            for (InRegister operand : operands) {
                if (operand.input() instanceof Virtual input) {
                    read(input);
                }
            }
        }
        block.parameters().forEach(this::write);
    }

    private void read(Virtual register) {
        if (!defined.contains(register)) {
            invariant.add(register);
        } else if (alive.add(register)) {
            RegisterClass kind = register.registerClass();
            peak.merge(kind, aliveByClass.merge(kind, 1, Integer::sum), Math::max);
        }
    }

    private void write(Virtual register) {
        if (alive.remove(register)) {
            aliveByClass.merge(register.registerClass(), -1, Integer::sum);
        }
    }
}
