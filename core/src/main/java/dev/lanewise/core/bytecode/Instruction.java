package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * An instruction that executes, unlike ASM's labels, frames and line numbers.
 *
 * @param position the number of instructions before it in its method
 * @param line the source line, or 0 if unknown
 */
record Instruction(AbstractInsnNode node, int position, int line) {
    static final int NO_LOCAL = -1;

    /** Where a node may jump to; for a switch, the default comes first. */
    static List<LabelNode> targetsOf(AbstractInsnNode node) {
        return switch (node) {
            case JumpInsnNode jump -> List.of(jump.label);
            case TableSwitchInsnNode table -> prepend(table.dflt, table.labels);
            case LookupSwitchInsnNode lookup -> prepend(lookup.dflt, lookup.labels);
            default -> List.of();
        };
    }

    private static List<LabelNode> prepend(LabelNode first, List<LabelNode> rest) {
        List<LabelNode> all = new ArrayList<>(rest);
        all.addFirst(first);
        return all;
    }

    int opcode() {
        return node.getOpcode();
    }

    boolean isBetween(int firstOpcode, int lastOpcode) {
        return opcode() >= firstOpcode && opcode() <= lastOpcode;
    }

    /** Whether the next instruction may run after this one; a subroutine is taken to return. */
    boolean fallsThrough() {
        return opcode() != GOTO && opcode() != ATHROW && !isBetween(RET, RETURN);
    }

    boolean accessesPrimitiveMemory() {
        return (isBetween(IALOAD, SALOAD) && opcode() != AALOAD)
                || (isBetween(IASTORE, SASTORE) && opcode() != AASTORE)
                || ViewCall.accessesMemory(node);
    }

    /** The slot that it reads, or {@link #NO_LOCAL}. */
    int localRead() {
        return isBetween(ISTORE, ASTORE) ? NO_LOCAL : local();
    }

    /** The slot that it writes, or {@link #NO_LOCAL}. */
    int localWritten() {
        return isBetween(ISTORE, ASTORE) || opcode() == IINC ? local() : NO_LOCAL;
    }

    private int local() {
        return switch (node) {
            case VarInsnNode access -> access.var;
            case IincInsnNode increment -> increment.var;
            default -> NO_LOCAL;
        };
    }
}
