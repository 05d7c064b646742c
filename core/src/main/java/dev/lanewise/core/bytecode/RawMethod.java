package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.IINC;
import static org.objectweb.asm.Opcodes.TABLESWITCH;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * A method of a {@link RawClass}. A {@code pc} is an instruction's distance in bytes from the start
 * of the code; an offset counts from the start of the file.
 */
public final class RawMethod {
    /** The bytes in a row of the exception table: start, end, handler and type. */
    public static final int HANDLER_BYTES = 8;

    private static final int[] NO_TARGETS = {};

    private final RawClass file;
    private final int info;
    private final int attribute;
    private final int code;
    private final int size;
    private volatile @Nullable MethodTree tree;

    RawMethod(RawClass file, int info, int attribute) {
        this.file = file;
        this.info = info;
        this.attribute = attribute;
        size = file.s4(attribute + 10);
        code = attribute + 14;
        Objects.checkFromIndexSize(code, size, file.bytes().length);
    }

    public RawClass file() {
        return file;
    }

    public boolean isStatic() {
        return (file.u2(info) & Opcodes.ACC_STATIC) != 0;
    }

    public String name() {
        return file.utf8(info + 2);
    }

    public boolean isConstructor() {
        return name().equals("<init>");
    }

    public String descriptor() {
        return file.utf8(info + 4);
    }

    /** The offset of the {@code Code} attribute. */
    public int codeAttribute() {
        return attribute;
    }

    public int maxStack() {
        return file.u2(attribute + 6);
    }

    public int maxLocals() {
        return file.u2(attribute + 8);
    }

    /** The length of the code in bytes. */
    public int size() {
        return size;
    }

    public int offsetOf(int pc) {
        return code + pc;
    }

    public int handlerCount() {
        return file.u2(code + size);
    }

    /** The offset of a row of the exception table. */
    public int handler(int index) {
        return code + size + 2 + index * HANDLER_BYTES;
    }

    /** The offset of the table of the code's own attributes. */
    public int attributes() {
        return handler(handlerCount());
    }

    /** The offsets of the code's attributes that have a name. */
    List<Integer> attributes(String name) {
        List<Integer> found = new ArrayList<>();
        int at = attributes() + 2;
        for (int left = file.u2(attributes()); left > 0; left--, at = file.nextAttribute(at)) {
            if (file.utf8(at).equals(name)) {
                found.add(at);
            }
        }
        return found;
    }

    /** The first byte of an instruction. */
    public int opcodeAt(int pc) {
        return file.u1(code + pc);
    }

    /** Where the instruction after one starts. */
    public int next(int pc) {
        int length = Bytecodes.fixedLength(opcodeAt(pc));
        return length != 0 ? pc + length : afterVariable(pc);
    }

    private int afterVariable(int pc) {
        if (opcodeAt(pc) == Bytecodes.WIDE) {
            return pc + (opcodeAt(pc + 1) == IINC ? 6 : 4);
        }
        // The last target ends a switch. One that has only a default ends with its count.
        int targets = targetCount(pc);
        return Objects.checkIndex(
                targetOperand(pc, targets - 1) + (targets == 1 ? 8 : 4), size + 1);
    }

    /** Where an instruction may jump to; for a switch, the default comes first. */
    public int[] targetsAt(int pc) {
        int opcode = opcodeAt(pc);
        if (Bytecodes.isJump(opcode)) {
            return new int[] {jumpTargetAt(pc)};
        }
        if (!Bytecodes.isSwitch(opcode)) {
            return NO_TARGETS;
        }
        int[] targets = new int[targetCount(pc)];
        for (int i = 0; i < targets.length; i++) {
            targets[i] = pc + file.s4(code + targetOperand(pc, i));
        }
        return targets;
    }

    public int jumpTargetAt(int pc) {
        int operand = code + pc + 1;
        return pc + (opcodeAt(pc) < Bytecodes.GOTO_W ? (short) file.u2(operand) : file.s4(operand));
    }

    /** Where in the code a switch has one of its targets. The default follows the padding. */
    public int targetOperand(int pc, int index) {
        int table = (pc + 4) & ~3;
        if (index == 0) {
            return table;
        }
        return table + 12 + (index - 1) * (opcodeAt(pc) == TABLESWITCH ? 4 : 8);
    }

    private int targetCount(int pc) {
        int table = code + targetOperand(pc, 0);
        int cases =
                opcodeAt(pc) == TABLESWITCH
                        ? file.s4(table + 8) - file.s4(table + 4) + 1
                        : file.s4(table + 4);
        return 1 + Objects.checkIndex(cases, size);
    }

    /** The field or method that an instruction names. */
    Member memberAt(int pc) {
        return file.member(code + pc + 1);
    }

    /** Whether the method has what it takes for a loop. */
    boolean jumpsBack() {
        for (int pc = 0; pc < size; pc = next(pc)) {
            for (int target : targetsAt(pc)) {
                if (target <= pc) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The method is parsed at the first request. */
    MethodTree tree() {
        MethodTree known = tree;
        if (known == null) {
            known = MethodTree.parse(file.reader(), name(), descriptor());
            tree = known;
        }
        return known;
    }
}
