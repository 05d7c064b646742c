package dev.lanewise.codegen.cost;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.MachineBlock;
import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.target.RegisterFile;
import dev.lanewise.core.FlatList;
import dev.lanewise.core.target.RegisterClass;
import java.util.List;

/**
 * Counts the registers that a loop's instructions need in the order in which they are scheduled.
 * That is fewer than a plan's count, since the parts of an unrolled value share their temporaries.
 */
final class LoopRegisters {
    /** The registers of one class. */
    private static final class Count {
        int invariant;
        int alive;
        int peak;

        int beyond(int available, int copies) {
            return Math.max(0, invariant + copies * peak - available);
        }
    }

    private final RegisterFile file;
    private final boolean[] defined;
    private final boolean[] alive;
    private final Count vectors = new Count();
    private final Count predicates = new Count();
    private final Count general = new Count();

    /** The blocks are taken to run one after another. */
    <R extends Row> LoopRegisters(
            List<MachineBlock<R>> loop, int registerCount, RegisterFile file) {
        this.file = file;
        defined = new boolean[registerCount];
        alive = new boolean[registerCount];
        loop.forEach(this::findDefinitions);
        for (int i = loop.size() - 1; i >= 0; i--) {
            passBackward(loop.get(i));
        }
    }

    /**
     * How many vector and predicate registers too many the loop needs. For several copies of its
     * body this is an upper bound, in which no two share a temporary.
     */
    int excess(int copies) {
        return vectors.beyond(file.count(RegisterClass.VECTOR), copies)
                + predicates.beyond(file.count(RegisterClass.PREDICATE), copies);
    }

    private void findDefinitions(MachineBlock<?> block) {
        for (Virtual parameter : block.parameters()) {
            defined[parameter.id()] = true;
        }
        for (Instruction<?> instruction : block.instructions()) {
            for (InRegister operand : instruction.registers()) {
                if (!(operand instanceof Use) && operand.register() instanceof Virtual result) {
                    defined[result.id()] = true;
                }
            }
        }
    }

    private void passBackward(MachineBlock<?> block) {
        block.outputs().forEach(this::read);
        for (int i = block.instructions().size() - 1; i >= 0; i--) {
            FlatList<InRegister> operands = block.instructions().get(i).registers();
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
        if (alive[register.id()]) {
            return;
        }
        alive[register.id()] = true;
        Count count = countOf(register);
        if (defined[register.id()]) {
            count.peak = Math.max(count.peak, ++count.alive);
        } else {
            count.invariant++;
        }
    }

    private void write(Virtual register) {
        if (alive[register.id()]) {
            alive[register.id()] = false;
            countOf(register).alive--;
        }
    }

    private Count countOf(Virtual register) {
        return switch (register.registerClass()) {
            case VECTOR -> vectors;
            case PREDICATE -> predicates;
            case GENERAL -> general;
        };
    }
}
