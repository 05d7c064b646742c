package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.Opcode.*;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Trees of and, or and exclusive or in vector registers, as {@code pandn} or {@code vpternlog}. */
record BitwiseLogic(Builder out) {
    /** The truth tables of a ternary operation's three inputs. */
    private static final int[] INPUTS = {0xF0, 0xCC, 0xAA};

    private static final int MOST_OPERATIONS = 6;

    /** One instruction for several operations, or null if there is no gain. */
    @Nullable Register combine(Value value, Binary<Value> root) {
        List<Value> leaves = leavesOf(List.of(), root);
        int operations = 1;
        while (out.isa.hasAvx512() && operations < MOST_OPERATIONS) {
            List<Value> deeper = openOne(leaves);
            if (deeper == null) {
                break;
            }
            leaves = deeper;
            operations++;
        }
        Register andNot = operations <= 2 ? andNot(root) : null;
        return andNot != null || operations == 1 || leaves.isEmpty()
                ? andNot
                : ternary(value, leaves);
    }

    private @Nullable Register andNot(Binary<Value> root) {
        if (root.op() != BinaryOp.AND) {
            return null;
        }
        Value left = Masks.negationOf(root.left());
        Value inverted = left != null ? left : Masks.negationOf(root.right());
        Value other = left != null ? root.right() : root.left();
        Opcode opcode = root.type().laneBits() == Long.SIZE ? PANDNQ : PANDND;
        return inverted == null
                ? null
                : SingleInstruction.of(opcode, inverted, other, false).emit(out, root.type(), null);
    }

    /** The leaves after one of them has joined the tree, or null if none can. */
    private @Nullable List<Value> openOne(List<Value> leaves) {
        for (Value leaf : leaves) {
            if (out.folded(leaf) instanceof Binary<Value> inner && inner.op().isBitwise()) {
                List<Value> others = new ArrayList<>(leaves);
                others.remove(leaf);
                List<Value> opened = leavesOf(others, inner);
                if (opened.size() <= INPUTS.length) {
                    return opened;
                }
            }
        }
        return null;
    }

    private static List<Value> leavesOf(List<Value> others, Binary<Value> op) {
        List<Value> leaves = new ArrayList<>(others);
        for (Value operand : op.operands()) {
            if (!operand.is(-1) && !leaves.contains(operand)) {
                leaves.add(operand);
            }
        }
        return leaves;
    }

    /** The first input is overwritten, so it had best die here; the last may be memory. */
    private Register ternary(Value value, List<Value> leaves) {
        List<Value> inputs = new ArrayList<>(leaves);
        inputs.sort(
                Comparator.comparingInt(leaf -> out.isInMemory(leaf) ? 2 : diesHere(leaf) ? 0 : 1));
        Register first = out.register(inputs.getFirst());
        Operand second = inputs.size() > 1 ? out.operand(inputs.get(1)) : use(first);
        Operand third = inputs.size() > 2 ? out.source(inputs.get(2)) : use(first);
        Immediate table = imm(truthTable(value, inputs));
        return out.overwrite(VPTERNLOGD, bitsOf(value.type()), first, second, third, table);
    }

    private boolean diesHere(Value value) {
        return !value.isConstant() && out.selection.useCount(value) == 1;
    }

    private static int truthTable(Value value, List<Value> inputs) {
        if (inputs.contains(value)) {
            return INPUTS[inputs.indexOf(value)];
        }
        if (!(value.op() instanceof Binary(var op, var left, var right, _))) {
            return 0xFF;
        }
        int a = truthTable(left, inputs);
        int b = truthTable(right, inputs);
        return op == BinaryOp.AND ? a & b : op == BinaryOp.OR ? a | b : a ^ b;
    }
}
