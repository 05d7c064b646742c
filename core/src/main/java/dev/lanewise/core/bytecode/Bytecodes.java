package dev.lanewise.core.bytecode;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.JSR;
import static org.objectweb.asm.Opcodes.LOOKUPSWITCH;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SALOAD;
import static org.objectweb.asm.Opcodes.SASTORE;
import static org.objectweb.asm.Opcodes.TABLESWITCH;

import java.util.List;

/**
 * Facts about opcodes. Those that ASM does not name are the wide forms, and the short forms of
 * loads and stores.
 */
public final class Bytecodes {
    public static final int ILOAD_0 = 0x1A;
    public static final int ISTORE_0 = 0x3B;
    public static final int LDC2_W = 0x14;
    public static final int WIDE = 0xC4;
    public static final int GOTO_W = 0xC8;
    public static final int JSR_W = 0xC9;

    /** How many slots have loads and stores with no operand. */
    public static final int SHORT_SLOTS = 4;

    /** The types of loads and of stores, in the order of their opcodes. */
    static final List<String> LOCAL_TYPES = List.of("I", "J", "F", "D", "Ljava/lang/Object;");

    /** The length of each instruction, 16 opcodes a row; 0 where it varies. */
    private static final byte[] LENGTHS =
            digits(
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
                            + "3311043355");

    private Bytecodes() {}

    private static byte[] digits(String text) {
        byte[] values = new byte[text.length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = (byte) (text.charAt(i) - '0');
        }
        return values;
    }

    /** An instruction's length in bytes, or 0 if it varies. */
    static int fixedLength(int opcode) {
        return LENGTHS[opcode];
    }

    /** Whether the next instruction may run after this one; a subroutine is taken to return. */
    public static boolean fallsThrough(int opcode) {
        return opcode < GOTO
                || opcode == JSR
                || (opcode > RETURN && opcode != ATHROW && opcode != GOTO_W);
    }

    /** Whether an instruction has one target. */
    public static boolean isJump(int opcode) {
        return opcode >= IFEQ && (opcode <= JSR || opcode >= IFNULL);
    }

    public static boolean isSwitch(int opcode) {
        return opcode == TABLESWITCH || opcode == LOOKUPSWITCH;
    }

    static boolean isCall(int opcode) {
        return opcode >= INVOKEVIRTUAL && opcode <= INVOKEINTERFACE;
    }

    static boolean accessesPrimitiveArray(int opcode) {
        return opcode <= SALOAD
                ? opcode >= IALOAD && opcode != AALOAD
                : opcode >= IASTORE && opcode <= SASTORE && opcode != AASTORE;
    }
}
