package dev.lanewise.codegen.x86;

import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Reference;
import dev.lanewise.core.FlatList;
import dev.lanewise.core.target.RegisterClass;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The part of the instruction table that a set of features allows. */
final class InstructionSet {
    static final int XMM = 128;
    static final int YMM = 256;
    static final int ZMM = 512;

    /** How many vector registers an encoding other than EVEX can name. */
    static final int LOW_REGISTERS = 16;

    private final Set<Feature> features;

    InstructionSet(Set<Feature> features) {
        this.features = EnumSet.copyOf(features);
        if (!hasAvx2()) {
            this.features.remove(Feature.AVX);
        }
    }

    /** Whether vector code has three operands, and memory operands need no alignment. */
    boolean hasAvx2() {
        return features.contains(Feature.AVX2);
    }

    /** Whether masks have registers of their own. */
    boolean hasAvx512() {
        return features.contains(Feature.AVX512F);
    }

    int vectorBits() {
        return hasAvx512() ? ZMM : hasAvx2() ? YMM : XMM;
    }

    boolean allows(Encoding encoding) {
        return features.containsAll(encoding.needs());
    }

    /** Whether an opcode exists at a size, and reaches every register that the target has. */
    boolean has(@Nullable Opcode opcode, int bits) {
        if (opcode == null) {
            return false;
        }
        for (Encoding encoding : opcode.encodings()) {
            boolean reaches = !hasAvx512() || encoding.isEvex() || encoding.vectorBits() == 0;
            if (reaches && encoding.hasSize(bits) && allows(encoding)) {
                return true;
            }
        }
        return false;
    }

    /**
     * The preferred encoding of an instruction whose registers are physical.
     *
     * @param far whether a jump needs more than one byte for its distance
     */
    Encoding encodingOf(Instruction<Variant> instruction, boolean far) {
        Variant variant = instruction.row();
        for (Encoding encoding : variant.opcode().encodings()) {
            if (encoding.hasSize(variant.bits())
                    && allows(encoding)
                    && takes(encoding, instruction, far)) {
                return encoding;
            }
        }
        throw new IllegalStateException("no encoding for " + instruction + " with " + features);
    }

    /** The operand that stands in one place of an encoding. */
    static Operand operandAt(Instruction<Variant> instruction, int place) {
        return instruction.operand(instruction.row().repeated() ? 0 : place);
    }

    private static boolean takes(Encoding encoding, Instruction<Variant> instruction, boolean far) {
        Variant variant = instruction.row();
        FlatList<OperandForm> forms = encoding.operands();
        int unwritten = variant.implicit() + (variant.isMasked() ? 1 : 0);
        if ((!variant.repeated() && forms.size() != instruction.operands().size() - unwritten)
                || (variant.isMasked() && !encoding.info().canUseOpMaskRegister())
                || (variant.broadcast() && !encoding.info().canBroadcast())) {
            return false;
        }
        for (int i = 0; i < forms.size(); i++) {
            Operand operand = operandAt(instruction, i);
            if (!fits(operand, forms.get(i), far) || (needsEvex(operand) && !encoding.isEvex())) {
                return false;
            }
        }
        return true;
    }

    private static boolean fits(Operand operand, OperandForm form, boolean far) {
        return switch (form) {
            case OperandForm.InRegister(RegisterClass registerClass, _, boolean orMemory) ->
                    operand instanceof Operand.InRegister named
                            ? named.register().registerClass() == registerClass
                            : orMemory && isMemory(operand);
            case OperandForm.InMemory _ -> isMemory(operand);
            case OperandForm.Literal number ->
                    operand instanceof Operand.Immediate(long value) && number.holds(value);
            case OperandForm.Distance(int bits) ->
                    (operand instanceof Operand.Label && far == (bits > Byte.SIZE))
                            || (operand instanceof Reference && !isMemory(operand));
        };
    }

    static boolean isMemory(Operand operand) {
        return operand instanceof Operand.Memory
                || operand instanceof Operand.PoolConstant
                || (operand instanceof Reference(_, var kind) && kind != Reference.Part.CALL);
    }

    private static boolean needsEvex(Operand operand) {
        Operand named = operand instanceof Operand.Memory memory ? memory.index() : operand;
        return named instanceof Operand.InRegister register && register.number() >= LOW_REGISTERS;
    }
}
