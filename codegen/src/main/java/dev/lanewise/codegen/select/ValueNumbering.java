package dev.lanewise.codegen.select;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.codegen.machine.Row;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.core.FlatList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/**
 * Drops the instructions of a block that repeat an earlier one. Operations are selected one by one,
 * so those that begin alike, as the fields of one unzip do, each make their common part.
 */
final class ValueNumbering {
    private record Computation(Row row, Storage result, FlatList<Operand> inputs) {}

    private ValueNumbering() {}

    /**
     * Edits a block's code in place.
     *
     * @param resolve the register that now stands for another
     * @param replace told of each dropped result, and of the register that is to stand for it
     */
    static <R extends Row> void run(
            List<Instruction<R>> code,
            UnaryOperator<Register> resolve,
            BiConsumer<Virtual, Virtual> replace) {
        if (code.size() < 2) {
            return;
        }
        Map<Computation, Virtual> known = HashMap.newHashMap(code.size());
        List<Instruction<R>> kept = new ArrayList<>(code.size());
        for (Instruction<R> instruction : code) {
            if (isPure(instruction)
                    && instruction.operand(0) instanceof Def(Virtual result, _, _)) {

                var computation =
                        new Computation(
                                instruction.row(),
                                result.storage(),
                                inputsOf(instruction, resolve));
                Virtual earlier = known.putIfAbsent(computation, result);
                if (earlier != null) {
                    replace.accept(result, earlier);
                    continue;
                }
            }
            kept.add(instruction);
        }
        code.clear();
        code.addAll(kept);
    }

    /** One that reads no register is a constant, which is shared already. */
    private static boolean isPure(Instruction<?> instruction) {
        if (!instruction.row().isPure() || instruction.operands().isEmpty()) {
            return false;
        }
        boolean readsRegister = false;
        for (int i = 1; i < instruction.operands().size(); i++) {
            Operand input = instruction.operand(i);
            if (input instanceof Use) {
                readsRegister = true;
            } else if (!(input instanceof Immediate)) {
                return false;
            }
        }
        return readsRegister;
    }

    private static FlatList<Operand> inputsOf(
            Instruction<?> instruction, UnaryOperator<Register> resolve) {
        FlatList.Appender<Operand> inputs =
                new FlatList.Appender<>(instruction.operands().size() - 1);
        for (int i = 1; i < instruction.operands().size(); i++) {
            Operand input = instruction.operand(i);
            inputs.add(input instanceof Use use ? use.map(resolve) : input);
        }
        return inputs.list();
    }
}
