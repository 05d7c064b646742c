package dev.lanewise.codegen.machine;

import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Operand.Memory;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.FlatList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One machine instruction. Its row gives the operands their meaning; their order never changes. */
public final class Instruction<R extends Row> {
    private final R row;
    private final FlatList<Operand> operands;
    private @Nullable FlatList<InRegister> registers;

    public Instruction(R row, List<Operand> operands) {
        this(row, FlatList.copyOf(operands));
    }

    private Instruction(R row, FlatList<Operand> operands) {
        this.row = row;
        this.operands = operands;
    }

    public static <R extends Row> Instruction<R> of(R row, Operand... operands) {
        return new Instruction<>(row, FlatList.copyOf(operands));
    }

    public static <R extends Row> Instruction<R> of(R row, Operand first, Operand[] rest) {
        FlatList.Appender<Operand> operands = new FlatList.Appender<>(1 + rest.length);
        operands.add(first);
        for (Operand operand : rest) {
            operands.add(operand);
        }
        return new Instruction<>(row, operands.list());
    }

    public R row() {
        return row;
    }

    public FlatList<Operand> operands() {
        return operands;
    }

    public Operand operand(int index) {
        return operands.get(index);
    }

    /** The register operands in order, those inside addresses included. */
    public FlatList<InRegister> registers() {
        if (registers == null) {
            registers = findRegisters();
        }
        return registers;
    }

    private FlatList<InRegister> findRegisters() {
        FlatList.Appender<InRegister> found = new FlatList.Appender<>(operands.size() + 1);
        for (Operand operand : operands) {
            if (operand instanceof Memory(var base, var index, _, _)) {
                if (base != null) {
                    found.add(base);
                }
                if (index != null) {
                    found.add(index);
                }
            } else if (operand instanceof InRegister register) {
                found.add(register);
            }
        }
        return found.list();
    }

    /** Replaces each of {@link #registers}, in order, by an operand of the same kind. */
    public Instruction<R> mapRegisters(UnaryOperator<InRegister> replace) {
        FlatList.Appender<Operand> mapped = new FlatList.Appender<>(operands.size());
        for (Operand operand : operands) {
            mapped.add(
                    switch (operand) {
                        case InRegister register -> replace.apply(register);
                        case Memory(var base, var index, int scale, long displacement) ->
                                new Memory(
                                        base == null ? null : (Use) replace.apply(base),
                                        index == null ? null : (Use) replace.apply(index),
                                        scale,
                                        displacement);
                        default -> operand;
                    });
        }
        return new Instruction<>(row, mapped.list());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Instruction<?> it
                && row.equals(it.row)
                && operands.equals(it.operands);
    }

    @Override
    public int hashCode() {
        return 31 * row.hashCode() + operands.hashCode();
    }

    @Override
    public String toString() {
        return row + " " + operands;
    }
}
