package dev.lanewise.codegen.machine;

import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Operand.Memory;
import dev.lanewise.codegen.machine.Operand.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** One machine instruction. Its row gives the operands their meaning; their order never changes. */
public record Instruction<R extends Row>(R row, List<Operand> operands) {
    public Instruction {
        operands = List.copyOf(operands);
    }

    public static <R extends Row> Instruction<R> of(R row, Operand... operands) {
        return new Instruction<>(row, List.of(operands));
    }

    public static <R extends Row> Instruction<R> of(R row, Operand first, List<Operand> rest) {
        List<Operand> operands = new ArrayList<>(rest);
        operands.addFirst(first);
        return new Instruction<>(row, operands);
    }

    /** The register operands in order, those inside addresses included. */
    public List<InRegister> registers() {
        List<InRegister> registers = new ArrayList<>(operands.size() + 1);
        for (Operand operand : operands) {
            if (operand instanceof InRegister register) {
                registers.add(register);
            } else if (operand instanceof Memory(var base, var index, _, _)) {
                if (base != null) {
                    registers.add(base);
                }
                if (index != null) {
                    registers.add(index);
                }
            }
        }
        return registers;
    }

    /** Replaces each of {@link #registers}, in order, by an operand of the same kind. */
    public Instruction<R> mapRegisters(UnaryOperator<InRegister> replace) {
        Operand[] mapped = new Operand[operands.size()];
        for (int i = 0; i < mapped.length; i++) {
            mapped[i] =
                    switch (operands.get(i)) {
                        case InRegister register -> replace.apply(register);
                        case Memory(var base, var index, int scale, long displacement) ->
                                new Memory(
                                        base == null ? null : (Use) replace.apply(base),
                                        index == null ? null : (Use) replace.apply(index),
                                        scale,
                                        displacement);
                        case Operand other -> other;
                    };
        }
        return of(row, mapped);
    }

    public Operand operand(int index) {
        return operands.get(index);
    }
}
