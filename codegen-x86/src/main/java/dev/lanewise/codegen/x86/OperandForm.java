package dev.lanewise.codegen.x86;

import static com.github.icedland.iced.x86.info.OpCodeOperandKind.*;

import com.github.icedland.iced.x86.OpKind;
import dev.lanewise.core.target.RegisterClass;
import org.jspecify.annotations.Nullable;

/** What one operand of an {@link Encoding} may be. */
sealed interface OperandForm {
    /** A register of one class and size, or if so stated memory in its place. */
    record InRegister(RegisterClass registerClass, int bits, boolean orMemory)
            implements OperandForm {}

    /**
     * Memory and nothing else.
     *
     * @param indexBits the size of the index register, which for a gather is a vector
     */
    record InMemory(int indexBits) implements OperandForm {}

    /**
     * A number.
     *
     * @param extended whether the processor extends its sign to a wider operand
     * @param kind its {@link OpKind}
     */
    record Literal(int bits, boolean extended, int kind) implements OperandForm {
        boolean holds(long value) {
            return value << -bits >> -bits == value || (!extended && value >>> bits == 0);
        }
    }

    /** The target of a jump, at a distance that fits so many bits. */
    record Distance(int bits) implements OperandForm {}

    /** The size at which a register in this place is named; 0 for a mask register. */
    default int registerBits() {
        return ((InRegister) this).bits();
    }

    /** The size at which the index of an address in this place is named. */
    default int indexBits() {
        return Long.SIZE;
    }

    /** The form for one of iced-x86's operand kinds, or null if the back end has no use for it. */
    static @Nullable OperandForm of(int kind) {
        return switch (kind) {
            case R8_REG, R8_OPCODE, CL -> general(8, false);
            case R16_REG, R16_OPCODE -> general(16, false);
            case R32_REG, R32_RM, R32_OPCODE, R32_VVVV -> general(32, false);
            case R64_REG, R64_RM, R64_OPCODE, R64_VVVV -> general(64, false);
            case R8_OR_MEM -> general(8, true);
            case R16_OR_MEM -> general(16, true);
            case R32_OR_MEM -> general(32, true);
            case R64_OR_MEM -> general(64, true);
            case XMM_REG, XMM_RM, XMM_VVVV, XMM_IS4 -> vector(128, false);
            case YMM_REG, YMM_RM, YMM_VVVV, YMM_IS4 -> vector(256, false);
            case ZMM_REG, ZMM_RM, ZMM_VVVV -> vector(512, false);
            case XMM_OR_MEM -> vector(128, true);
            case YMM_OR_MEM -> vector(256, true);
            case ZMM_OR_MEM -> vector(512, true);
            case K_REG, K_RM, K_VVVV -> new InRegister(RegisterClass.PREDICATE, 0, false);
            case K_OR_MEM -> new InRegister(RegisterClass.PREDICATE, 0, true);
            case MEM -> new InMemory(64);
            case MEM_VSIB32X, MEM_VSIB64X -> new InMemory(128);
            case MEM_VSIB32Y, MEM_VSIB64Y -> new InMemory(256);
            case MEM_VSIB32Z, MEM_VSIB64Z -> new InMemory(512);
            case IMM8 -> new Literal(8, false, OpKind.IMMEDIATE8);
            case IMM16 -> new Literal(16, false, OpKind.IMMEDIATE16);
            case IMM32 -> new Literal(32, false, OpKind.IMMEDIATE32);
            case IMM64 -> new Literal(64, false, OpKind.IMMEDIATE64);
            case IMM8SEX32 -> new Literal(8, true, OpKind.IMMEDIATE8TO32);
            case IMM8SEX64 -> new Literal(8, true, OpKind.IMMEDIATE8TO64);
            case IMM32SEX64 -> new Literal(32, true, OpKind.IMMEDIATE32TO64);
            case BR64_1 -> new Distance(8);
            case BR64_4 -> new Distance(32);
            default -> null;
        };
    }

    private static OperandForm general(int bits, boolean orMemory) {
        return new InRegister(RegisterClass.GENERAL, bits, orMemory);
    }

    private static OperandForm vector(int bits, boolean orMemory) {
        return new InRegister(RegisterClass.VECTOR, bits, orMemory);
    }
}
