package dev.lanewise.core.bytecode;

import dev.lanewise.core.ir.BinaryOp;
import java.util.Arrays;
import java.util.Optional;
import org.objectweb.asm.Opcodes;

/** The arithmetic that a call site does to find a row. None of it can throw. */
public enum IndexOperator {
    ADD(BinaryOp.ADD, Opcodes.IADD),
    SUB(BinaryOp.SUB, Opcodes.ISUB),
    MUL(BinaryOp.MUL, Opcodes.IMUL),
    AND(BinaryOp.AND, Opcodes.IAND),
    XOR(BinaryOp.XOR, Opcodes.IXOR),
    SHL(BinaryOp.SHL, Opcodes.ISHL),
    SHR(BinaryOp.ASHR, Opcodes.ISHR);

    private final BinaryOp op;
    private final int opcode;

    IndexOperator(BinaryOp op, int opcode) {
        this.op = op;
        this.opcode = opcode;
    }

    static Optional<IndexOperator> of(BinaryOp op) {
        return Arrays.stream(values()).filter(operator -> operator.op == op).findFirst();
    }

    public int opcode() {
        return opcode;
    }

    public int apply(int left, int right) {
        return switch (this) {
            case ADD -> left + right;
            case SUB -> left - right;
            case MUL -> left * right;
            case AND -> left & right;
            case XOR -> left ^ right;
            case SHL -> left << right;
            case SHR -> left >> right;
        };
    }
}
