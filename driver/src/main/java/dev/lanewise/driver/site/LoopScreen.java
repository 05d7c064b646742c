package dev.lanewise.driver.site;

import static org.objectweb.asm.Opcodes.*;

import dev.lanewise.core.bytecode.CallShapes;
import dev.lanewise.core.bytecode.ViewCall;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;

/**
 * Picks out the methods that jump back over an access to a primitive array or a view, or a call of
 * an accessor, in one pass over the raw bytes. Most classes have none, and are never parsed.
 */
final class LoopScreen {
    private static final int WIDE = 0xC4;
    private static final int GOTO_W = 0xC8;

    /** The length of each instruction, 16 opcodes a row; 0 where it varies. */
    private static final String LENGTHS =
            "1111111111111111"
                    + "2323322222111111"
                    + "1111111111111111"
                    + "1111112222211111"
                    + "1111111111111111"
                    + "1111111111111111"
                    + "1111111111111111"
                    + "1111111111111111"
                    + "1111311111111111"
                    + "1111111113333333"
                    + "3333333332001111"
                    + "1133333335532311"
                    + "3311043355";

    private final ClassReader file;
    private final char[] text;
    private int at;

    /** Where the calls of a method are that have not been looked up. */
    private int[] calls = new int[64];

    private LoopScreen(ClassReader file) {
        this.file = file;
        text = new char[file.getMaxStringLength()];
        at = file.header;
    }

    /** The size of the code of each such method, by its place among the class's methods. */
    static Map<Integer, Integer> codeSizes(ClassReader file) {
        return new LoopScreen(file).screenMethods();
    }

    private Map<Integer, Integer> screenMethods() {
        at += 6; // access flags, this class, superclass
        int interfaces = nextCount();
        at += 2 * interfaces;
        for (int fields = nextCount(); fields > 0; fields--) {
            skipMember();
        }
        Map<Integer, Integer> sizes = new LinkedHashMap<>();
        for (int method = 0, methods = nextCount(); method < methods; method++) {
            int code = skipMember();
            if (code != 0) {
                int size = file.readInt(code + 4); // after the stack's and the locals' sizes
                if (loopsOverMemory(code + 8, size)) {
                    sizes.put(method, size);
                }
            }
        }
        return sizes;
    }

    private int nextCount() {
        at += 2;
        return file.readUnsignedShort(at - 2);
    }

    /** Returns where the contents of the member's {@code Code} attribute start, or 0. */
    private int skipMember() {
        at += 6; // access flags, name, descriptor
        int code = 0;
        for (int attributes = nextCount(); attributes > 0; attributes--) {
            if (file.readUTF8(at, text).equals("Code")) {
                code = at + 6;
            }
            at += 6 + Math.max(0, file.readInt(at + 2));
        }
        return code;
    }

    /** Calls are looked up only where a jump leads back over them, and each only once. */
    private boolean loopsOverMemory(int start, int size) {
        int lastAccess = Integer.MIN_VALUE;
        int callCount = 0;
        for (int pc = 0; pc < size; pc += Math.max(1, length(start, pc))) {
            int opcode = file.readByte(start + pc);
            if ((opcode >= IALOAD && opcode <= SALOAD && opcode != AALOAD)
                    || (opcode >= IASTORE && opcode <= SASTORE && opcode != AASTORE)) {
                lastAccess = pc;
            } else if (opcode >= INVOKEVIRTUAL && opcode <= INVOKEINTERFACE) {
                if (callCount == calls.length) {
                    calls = Arrays.copyOf(calls, 2 * callCount);
                }
                calls[callCount++] = pc;
            } else {
                int target = pc + jumpDistance(opcode, start + pc + 1);
                while (target > lastAccess && callCount > 0 && calls[callCount - 1] >= target) {
                    callCount--;
                    if (callsAccessor(start + calls[callCount])) {
                        return true;
                    }
                }
                if (target <= lastAccess) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean callsAccessor(int call) {
        int method = file.getItem(file.readUnsignedShort(call + 1));
        String owner = file.readClass(method, text);
        int nameAndType = file.getItem(file.readUnsignedShort(method + 2));
        String name = file.readUTF8(nameAndType, text);
        String descriptor = file.readUTF8(nameAndType + 2, text);
        return ViewCall.accessesMemory(owner, name, descriptor)
                || CallShapes.isAccessor(
                        file.readByte(call) == INVOKESTATIC, owner, name, descriptor);
    }

    private int jumpDistance(int opcode, int operand) {
        if ((opcode >= IFEQ && opcode <= GOTO) || opcode == IFNULL || opcode == IFNONNULL) {
            return file.readShort(operand);
        }
        return opcode == GOTO_W ? file.readInt(operand) : 0;
    }

    private int length(int start, int pc) {
        int opcode = file.readByte(start + pc);
        int padded = 4 - pc % 4;
        int table = start + pc + padded;
        return switch (opcode) {
            case TABLESWITCH ->
                    padded + 12 + 4 * (file.readInt(table + 8) - file.readInt(table + 4) + 1);
            case LOOKUPSWITCH -> padded + 8 + 8 * file.readInt(table + 4);
            case WIDE -> file.readByte(start + pc + 1) == IINC ? 6 : 4;
            default -> LENGTHS.charAt(opcode) - '0';
        };
    }
}
