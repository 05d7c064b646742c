package dev.lanewise.codegen.machine;

import java.util.ArrayList;
import java.util.List;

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

    public Operand operand(int index) {
        return operands.get(index);
    }
}
