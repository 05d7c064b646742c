package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_5;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.SIPUSH;

import dev.lanewise.core.bytecode.Bytecodes;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Encodes a few instructions for a {@link CodeEditor}. Every jump among them leads to their end.
 */
final class Snippet extends MethodVisitor {
    private final ConstantPool pool;
    private final ByteSink code = new ByteSink(64);
    private final List<Integer> jumps = new ArrayList<>(3);
    private int fallibleSize;
    private boolean hasHandler;

    Snippet(ConstantPool pool) {
        super(Opcodes.ASM9);
        this.pool = pool;
    }

    int size() {
        return code.size();
    }

    void writeTo(ByteSink out) {
        for (int jump : jumps) {
            code.setU2(jump + 1, code.size() - jump);
        }
        out.append(code);
    }

    /** Jumps over the rest. */
    void skipIf(int opcode) {
        jumps.add(code.size());
        code.write(opcode);
        code.u2(0);
    }

    /** Notes that the code so far may throw, and has then changed nothing. */
    void endFallible() {
        fallibleSize = code.size();
    }

    /** How many bytes from the start may throw. */
    int fallibleSize() {
        return fallibleSize;
    }

    /** Ends with a handler of one byte, which drops what those throw. */
    void addHandler() {
        skipIf(Opcodes.GOTO);
        visitInsn(Opcodes.POP);
        hasHandler = true;
    }

    boolean hasHandler() {
        return hasHandler;
    }

    /** Pushes a number from 0 to 32,767. */
    void push(int number) {
        if (number <= ICONST_5 - ICONST_0) {
            visitInsn(ICONST_0 + number);
        } else {
            visitIntInsn(number <= Byte.MAX_VALUE ? BIPUSH : SIPUSH, number);
        }
    }

    @Override
    public void visitInsn(int opcode) {
        code.write(opcode);
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        code.write(opcode);
        if (opcode == SIPUSH) {
            code.u2(operand);
        } else {
            code.write(operand);
        }
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        if (slot < Bytecodes.SHORT_SLOTS) {
            int first = opcode < ISTORE ? Bytecodes.ILOAD_0 : Bytecodes.ISTORE_0;
            int type = opcode - (opcode < ISTORE ? ILOAD : ISTORE);
            code.write(first + type * Bytecodes.SHORT_SLOTS + slot);
        } else if (slot <= 0xFF) {
            code.write(opcode);
            code.write(slot);
        } else {
            code.write(Bytecodes.WIDE);
            code.write(opcode);
            code.u2(slot);
        }
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        code.write(opcode);
        code.u2(pool.member(ConstantPool.FIELD, owner, name, descriptor));
    }

    /** The owner is a class. */
    @Override
    public void visitMethodInsn(
            int opcode, String owner, String name, String descriptor, boolean isInterface) {
        code.write(opcode);
        code.u2(pool.member(ConstantPool.METHOD, owner, name, descriptor));
    }
}
