package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Opcodes.IINC;

import org.jspecify.annotations.Nullable;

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
        MethodCode code = cycle.header.code;
        for (CodeBlock block : cycle.iteration) {
            int jump = block.lastOpcode();
            int operands = jump >= IF_ICMPEQ ? 2 : 1;
            int tested = block.end - 1 - operands;
            if (jump < IFEQ
                    || jump > IF_ICMPLE
                    || tested < block.start
                    || code.opcode(tested) != ILOAD
                    || (cycle.contains(block.successors[0])
                            && cycle.contains(block.successors[1]))) {
                continue;
            }
            Integer bound = operands == 1 ? Integer.valueOf(0) : constantAt(code, tested + 1);
            ShortLoop loop = bound == null ? null : count(cycle, block, code.local(tested), bound);
            if (loop != null) {
                return loop;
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
        boolean jumpLeaves = !cycle.contains(test.successors[0]);
        for (int steps = stepsFirst ? 1 : 0; steps <= MOST_TRIPS; steps++) {
            if (jumps(test.lastOpcode(), start + steps * step.amount, bound) == jumpLeaves) {
                return new ShortLoop(cycle, slot, stepsFirst ? steps : steps + 1);
            }
        }
        return null;
    }

    private static boolean jumps(int jump, int left, int right) {
        return switch (jump) {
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
        MethodCode code = cycle.header.code;
        CodeBlock block = cycle.header;
        for (int blocks = 0; blocks < LONGEST_APPROACH; blocks++) {
            block = onlyWayInto(block, cycle);
            if (block == null) {
                return null;
            }
            for (int position = block.end - 1; position >= block.start; position--) {
                if (code.localWritten(position) == slot) {
                    return position > block.start && code.opcode(position) == ISTORE
                            ? constantAt(code, position - 1)
                            : null;
                }
            }
        }
        return null;
    }

    /** A block's one predecessor outside a loop, if it has just one. */
    private static @Nullable CodeBlock onlyWayInto(CodeBlock block, Cycle cycle) {
        CodeBlock only = null;
        for (CodeBlock from : block.predecessors) {
            if (!cycle.contains(from)) {
                if (only != null) {
                    return null;
                }
                only = from;
            }
        }
        return only;
    }

    /** The one write of a slot in a loop, if it adds a constant. */
    private static @Nullable Step stepOf(Cycle cycle, int slot) {
        Step step = null;
        for (CodeBlock block : cycle.iteration) {
            for (int position = block.firstUseOf(slot); position < block.end; position++) {
                if (block.code.localWritten(position) == slot) {
                    Integer amount = amountAdded(block, position);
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
    static @Nullable Integer amountAdded(CodeBlock block, int write) {
        MethodCode code = block.code;
        if (code.opcode(write) == IINC) {
            return code.immediate(write);
        }
        boolean adds =
                write - 3 >= block.start
                        && code.opcode(write - 1) == IADD
                        && code.opcode(write - 3) == ILOAD
                        && code.local(write - 3) == code.local(write);
        return adds ? constantAt(code, write - 2) : null;
    }

    private static @Nullable Integer constantAt(MethodCode code, int position) {
        int opcode = code.opcode(position);
        if (opcode >= ICONST_M1 && opcode <= ICONST_5) {
            return opcode - ICONST_0;
        }
        return opcode == BIPUSH || opcode == SIPUSH
                ? Integer.valueOf(code.immediate(position))
                : null;
    }
}
