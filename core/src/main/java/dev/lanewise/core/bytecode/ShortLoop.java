package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;

/**
 * A loop that counts from one constant to another in a few steps, as over a pixel's colours.
 *
 * <p>This is found by a look at the bytecode as its class loads, and is only a forecast: {@link
 * Unrolling} is right even if the loop runs longer.
 *
 * @param counter the slot that counts
 * @param entries how often the header is reached at most
 */
record ShortLoop(Cycle cycle, int counter, int entries) {
    static final int MOST_TRIPS = 8;

    /** How many blocks may lie between the counter's first assignment and the loop. */
    private static final int LONGEST_APPROACH = 4;

    /** An instruction that adds a constant to the counter. */
    private record Step(CodeBlock block, int amount) {}

    static @Nullable ShortLoop of(Cycle cycle) {
        for (CodeBlock block : cycle.iteration()) {
            Instruction jump = block.last();
            int operands = jump.isBetween(IF_ICMPEQ, IF_ICMPLE) ? 2 : 1;
            int first = block.instructions.size() - 1 - operands;
            if (!jump.isBetween(IFEQ, IF_ICMPLE)
                    || first < 0
                    || cycle.body().containsAll(block.successors)) {
                continue;
            }
            Instruction tested = block.instructions.get(first);
            Integer bound =
                    operands == 1
                            ? Integer.valueOf(0)
                            : constantOf(block.instructions.get(first + 1));
            if (tested.opcode() == ILOAD && bound != null) {
                ShortLoop loop = count(cycle, block, tested.localRead(), bound);
                if (loop != null) {
                    return loop;
                }
            }
        }
        return null;
    }

    /** Runs the counter until the test at the end of a block leaves the loop. */
    private static @Nullable ShortLoop count(Cycle cycle, CodeBlock test, int slot, int bound) {
        Integer start = startOf(cycle, slot);
        Step step = start == null ? null : stepOf(cycle, slot);
        if (start == null || step == null) {
            return null;
        }
        boolean stepsFirst = step.block.rank <= test.rank;
        boolean jumpLeaves = !cycle.body().contains(test.successors.getFirst());
        for (int steps = stepsFirst ? 1 : 0; steps <= MOST_TRIPS; steps++) {
            if (jumps(test.last(), start + steps * step.amount, bound) == jumpLeaves) {
                return new ShortLoop(cycle, slot, stepsFirst ? steps : steps + 1);
            }
        }
        return null;
    }

    private static boolean jumps(Instruction jump, int left, int right) {
        return switch (jump.opcode()) {
            case IFEQ, IF_ICMPEQ -> left == right;
            case IFNE, IF_ICMPNE -> left != right;
            case IFLT, IF_ICMPLT -> left < right;
            case IFGE, IF_ICMPGE -> left >= right;
            case IFGT, IF_ICMPGT -> left > right;
            default -> left <= right;
        };
    }

    /** The constant that a slot is given on the one path into a loop. */
    private static @Nullable Integer startOf(Cycle cycle, int slot) {
        List<CodeBlock> before = new ArrayList<>(cycle.header().predecessors);
        before.removeAll(cycle.body());
        for (int blocks = 0; blocks < LONGEST_APPROACH && before.size() == 1; blocks++) {
            List<Instruction> code = before.getFirst().instructions;
            for (int i = code.size() - 1; i >= 0; i--) {
                if (code.get(i).localWritten() == slot) {
                    return i > 0 && code.get(i).opcode() == ISTORE
                            ? constantOf(code.get(i - 1))
                            : null;
                }
            }
            before = before.getFirst().predecessors;
        }
        return null;
    }

    /** The one write of a slot in a loop, if it adds a constant. */
    private static @Nullable Step stepOf(Cycle cycle, int slot) {
        Step step = null;
        for (CodeBlock block : cycle.iteration()) {
            for (int i = 0; i < block.instructions.size(); i++) {
                if (block.instructions.get(i).localWritten() == slot) {
                    Integer amount = amountAdded(block.instructions, i);
                    if (step != null || amount == null) {
                        return null;
                    }
                    step = new Step(block, amount);
                }
            }
        }
        return step;
    }

    /** What an instruction adds to the slot that it writes. Scala spells out the addition. */
    static @Nullable Integer amountAdded(List<Instruction> code, int index) {
        Instruction write = code.get(index);
        if (write.node() instanceof IincInsnNode increment) {
            return increment.incr;
        }
        boolean adds =
                index >= 3
                        && code.get(index - 1).opcode() == IADD
                        && code.get(index - 3).opcode() == ILOAD
                        && code.get(index - 3).localRead() == write.localWritten();
        return adds ? constantOf(code.get(index - 2)) : null;
    }

    private static @Nullable Integer constantOf(Instruction instruction) {
        if (instruction.isBetween(ICONST_M1, ICONST_5)) {
            return instruction.opcode() - ICONST_0;
        }
        return instruction.isBetween(BIPUSH, SIPUSH)
                ? Integer.valueOf(((IntInsnNode) instruction.node()).operand)
                : null;
    }
}
