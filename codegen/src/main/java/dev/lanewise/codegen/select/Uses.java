package dev.lanewise.codegen.select;

import dev.lanewise.core.ir.Block;
import dev.lanewise.core.ir.Edge;
import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Terminator;
import dev.lanewise.core.ir.Value;

/** Who uses each value of a function. Constants are not counted. */
final class Uses {
    /** The user that is a branch, which reads its condition. */
    static final int BRANCH = -1;

    private static final int ELSEWHERE = -2;

    private final int[] counts;
    private final int[] lastUser;
    private final boolean[] leavesBlock;
    private final boolean[] feedsPhi;

    Uses(Function function) {
        counts = new int[function.valueCount()];
        lastUser = new int[counts.length];
        leavesBlock = new boolean[counts.length];
        feedsPhi = new boolean[counts.length];
        for (Block block : function.blocks()) {
            for (Value user : block.body()) {
                for (Value operand : user.operands()) {
                    add(operand, block.equals(operand.block()) ? user.id() : ELSEWHERE);
                }
            }
            addTerminator(block);
        }
    }

    private void addTerminator(Block block) {
        if (block.terminator() instanceof Terminator.Branch(var condition, _, _)) {
            add(condition, block.equals(condition.block()) ? BRANCH : ELSEWHERE);
        } else if (block.terminator() instanceof Terminator.Return(var result) && result != null) {
            add(result, ELSEWHERE);
        }
        for (Edge edge : block.terminator().edges()) {
            for (Value argument : edge.arguments()) {
                add(argument, ELSEWHERE);
                feedsPhi[argument.id()] = true;
            }
        }
    }

    private void add(Value value, int user) {
        counts[value.id()]++;
        lastUser[value.id()] = user;
        leavesBlock[value.id()] |= user < 0;
    }

    /** A constant that selection itself made has no use. */
    int count(Value value) {
        return value.id() < counts.length ? counts[value.id()] : 0;
    }

    /** Whether a terminator or another block uses the value. */
    boolean leavesBlock(Value value) {
        return leavesBlock[value.id()];
    }

    boolean feedsPhi(Value value) {
        return feedsPhi[value.id()];
    }

    /** Whether a chain of at most {@code length} sole uses, in one block, leads to a user. */
    boolean leadsOnlyTo(Value value, int user, int length) {
        int at = value.isConstant() ? ELSEWHERE : value.id();
        for (int step = 0; step < length && at >= 0 && counts[at] == 1; step++) {
            at = lastUser[at];
            if (at == user) {
                return true;
            }
        }
        return false;
    }
}
