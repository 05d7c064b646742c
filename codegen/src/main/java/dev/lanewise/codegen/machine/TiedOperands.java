package dev.lanewise.codegen.machine;

import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register.Virtual;
import dev.lanewise.core.FlatList;
import dev.lanewise.core.analysis.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides which input a commutative two-address instruction overwrites, and predicts where a copy
 * must come first. It judges lifetimes by counting reads, which is cheap and only affects speed.
 */
public final class TiedOperands<R extends Row> {
    private final int[] readsLeft;
    private final @Nullable Loop[] definedIn;
    private final boolean[] carried;
    private @Nullable Loop loop;

    /** Takes over the result of {@link MachineFunction#countReads}. */
    public TiedOperands(int[] reads) {
        readsLeft = reads;
        definedIn = new Loop[readsLeft.length];
        carried = new boolean[readsLeft.length];
    }

    /** Blocks are entered in the order of the layout. */
    public void enter(MachineBlock<R> block) {
        loop = block.loop();
        for (Virtual parameter : block.parameters()) {
            definedIn[parameter.id()] = loop;
            carried[parameter.id()] = true;
        }
    }

    /** Steps over the next instruction, and gives its register operands in the better order. */
    public FlatList<InRegister> pass(Instruction<R> instruction) {
        FlatList<InRegister> operands = instruction.registers();
        for (InRegister operand : operands) {
            if (operand.input() instanceof Virtual input) {
                readsLeft[input.id()]--;
            }
            if (!(operand instanceof Use) && operand.register() instanceof Virtual result) {
                definedIn[result.id()] = loop;
            }
        }
        for (int i = 0; i < operands.size(); i++) {
            if (operands.get(i) instanceof Tied tied && tied.register() instanceof Virtual result) {
                int other = partner(instruction, tied);
                if (other >= 0 && merit(operands.get(other).register()) > merit(tied.source())) {
                    InRegister use = operands.get(other);
                    List<InRegister> swapped = new ArrayList<>(operands);
                    swapped.set(other, new Use(tied.source(), use.allowed()));
                    swapped.set(i, new Tied(result, use.register(), tied.allowed(), tied.kind()));
                    operands = FlatList.copyOf(swapped);
                }
                carried[result.id()] = merit(requireNonNull(operands.get(i).input())) > 1;
            }
        }
        return operands;
    }

    /** Whether the instruction just passed is the last to read a register. */
    public boolean dies(Register register) {
        return register instanceof Virtual(int id, _)
                && readsLeft[id] == 0
                && Objects.equals(definedIn[id], loop);
    }

    /** The index among the register operands of the one that a tied source commutes with, or -1. */
    public static int partner(Instruction<?> instruction, Tied tied) {
        if (tied.kind() == Tied.Kind.COMMUTES) {
            for (Operand operand : instruction.operands().reversed()) {
                if (operand instanceof Use(Virtual other, _)
                        && other.registerClass() == tied.register().registerClass()) {
                    return instruction.registers().lastIndexOf(operand);
                }
            }
        }
        return -1;
    }

    /** Overwriting what a phi holds lets the result flow back into it with no copy. */
    private int merit(Register source) {
        return !dies(source) ? 0 : carried[((Virtual) source).id()] ? 2 : 1;
    }
}
