package dev.lanewise.core.bytecode;

import org.objectweb.asm.tree.AbstractInsnNode;

/**
 * An instruction as ASM has parsed it.
 *
 * @param position the number of instructions before it in its method
 * @param line the source line, or 0 if unknown
 */
record Instruction(AbstractInsnNode node, int position, int line) {
    int opcode() {
        return node.getOpcode();
    }

    boolean isBetween(int firstOpcode, int lastOpcode) {
        return opcode() >= firstOpcode && opcode() <= lastOpcode;
    }
}
