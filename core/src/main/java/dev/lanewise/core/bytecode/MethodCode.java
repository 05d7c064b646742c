package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.IINC;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.JSR;
import static org.objectweb.asm.Opcodes.RET;
import static org.objectweb.asm.Opcodes.SIPUSH;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;

/**
 * A method's instructions and flow graph. A {@code position} counts the instructions before one.
 * ASM parses the method only if someone asks for {@link Instruction}s.
 */
final class MethodCode {
    static final int NO_LOCAL = -1;

    final RawMethod raw;
    final DebugInfo debug;

    /** By position, and for the end of the code. */
    private final char[] pcs;

    /** By position. Each load, store and jump has its plain form here. */
    private final char[] opcodes;

    /** By position, the slot that an instruction reads or writes. */
    private final int[] locals;

    private final int count;
    private final CodeBlock[] blocks;
    private volatile @Nullable List<Instruction> instructions;

    MethodCode(RawMethod raw) {
        this.raw = raw;
        debug = new DebugInfo(raw);
        pcs = new char[raw.size() + 1];
        opcodes = new char[raw.size()];
        locals = new int[raw.size()];
        int position = 0;
        for (int pc = 0; pc < raw.size(); pc = raw.next(pc)) {
            decode(position++, pc);
        }
        count = position;
        pcs[count] = (char) raw.size();
        blocks = FlowGraph.of(this);
    }

    private void decode(int position, int pc) {
        int opcode = raw.opcodeAt(pc);
        int local = NO_LOCAL;
        if (opcode >= Bytecodes.ILOAD_0 && opcode < IALOAD) {
            local = (opcode - Bytecodes.ILOAD_0) % Bytecodes.SHORT_SLOTS;
            opcode = ILOAD + (opcode - Bytecodes.ILOAD_0) / Bytecodes.SHORT_SLOTS;
        } else if (opcode >= Bytecodes.ISTORE_0 && opcode < IASTORE) {
            local = (opcode - Bytecodes.ISTORE_0) % Bytecodes.SHORT_SLOTS;
            opcode = ISTORE + (opcode - Bytecodes.ISTORE_0) / Bytecodes.SHORT_SLOTS;
        } else if ((opcode >= ILOAD && opcode <= ALOAD) || isStore(opcode) || opcode == IINC) {
            local = raw.opcodeAt(pc + 1);
        } else if (opcode == Bytecodes.WIDE) {
            opcode = raw.opcodeAt(pc + 1);
            local = opcode == RET ? NO_LOCAL : raw.file().u2(raw.offsetOf(pc + 2));
        } else if (opcode >= Bytecodes.GOTO_W) {
            opcode = opcode == Bytecodes.GOTO_W ? GOTO : JSR;
        }
        pcs[position] = (char) pc;
        opcodes[position] = (char) opcode;
        locals[position] = local;
    }

    private static boolean isStore(int opcode) {
        return opcode >= ISTORE && opcode <= ASTORE;
    }

    /** The name of the method's class, with slashes. */
    String owner() {
        return raw.file().name();
    }

    /** The number of instructions. */
    int count() {
        return count;
    }

    int pc(int position) {
        return pcs[position];
    }

    int opcode(int position) {
        return opcodes[position];
    }

    /** The slot that an instruction reads or writes, or {@link #NO_LOCAL}. */
    int local(int position) {
        return locals[position];
    }

    int localRead(int position) {
        return isStore(opcodes[position]) ? NO_LOCAL : locals[position];
    }

    int localWritten(int position) {
        return isStore(opcodes[position]) || opcodes[position] == IINC
                ? locals[position]
                : NO_LOCAL;
    }

    /** The number with which a {@code bipush}, {@code sipush} or {@code iinc} ends. */
    int immediate(int position) {
        int first = raw.opcodeAt(pcs[position]);
        int end = raw.offsetOf(pcs[position + 1]);
        return first == SIPUSH || first == Bytecodes.WIDE
                ? (short) raw.file().u2(end - 2)
                : (byte) raw.file().u1(end - 1);
    }

    Member member(int position) {
        return raw.memberAt(pcs[position]);
    }

    /** The source line, or 0 if unknown. */
    int line(int position) {
        return debug.lineAt(pcs[position]);
    }

    /** What the source calls a slot just before an instruction, or the empty string. */
    String nameOf(int slot, int position) {
        return debug.nameOf(slot, pcs[position]);
    }

    /** A local as a message mentions it. */
    String describe(int slot, int position) {
        String name = nameOf(slot, position);
        return name.isEmpty() ? "local " + slot : "`" + name + "`";
    }

    /** The reachable blocks, in reverse postorder. */
    CodeBlock[] blocks() {
        return blocks;
    }

    boolean hasSubroutines() {
        for (CodeBlock block : blocks) {
            if (block.lastOpcode() == JSR) {
                return true;
            }
        }
        return false;
    }

    /** By position. */
    List<Instruction> instructions() {
        List<Instruction> known = instructions;
        if (known == null) {
            known = new ArrayList<>(count);
            for (AbstractInsnNode node : raw.tree().method().instructions) {
                if (node.getOpcode() >= 0) {
                    known.add(new Instruction(node, known.size(), line(known.size())));
                }
            }
            instructions = known;
        }
        return known;
    }
}
