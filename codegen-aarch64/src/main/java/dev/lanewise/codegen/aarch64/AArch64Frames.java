package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;
import static dev.lanewise.codegen.aarch64.Registers.SCRATCH;
import static dev.lanewise.codegen.aarch64.Registers.STACK_POINTER;

import dev.lanewise.codegen.machine.Frame;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.Label;
import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Operand.StackSlot.Area;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.target.FrameLowering;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.List;

/**
 * Lays out frames. From the stack pointer up come the fixed slots, the saved registers, the
 * scalable slots and the caller's arguments. There is no frame record.
 */
final class AArch64Frames implements FrameLowering<Operation> {
    private static final Storage SAVED_GENERAL = Registers.storageOf(Scalar.I64);
    private static final Storage SAVED_VECTOR = Registers.storageOf(Scalar.F64);

    @Override
    public Instruction<Operation> copy(Physical to, Physical from, Storage storage) {
        Operation row =
                switch (storage.registerClass()) {
                    case GENERAL -> Base.MOV.at(Shape.D);
                    case VECTOR ->
                            storage.scalable() ? Sve.MOV.at(Shape.D) : Neon.MOV.at(Shape.B16);
                    case PREDICATE -> Sve.MOV_PREDICATE.at(Shape.B);
                };
        return Instruction.of(row, new Def(to), new Use(from));
    }

    @Override
    public List<Instruction<Operation>> spill(
            StackSlot to, Physical from, Storage storage, Frame frame) {
        return access(true, from, to, storage, frame);
    }

    @Override
    public List<Instruction<Operation>> reload(
            Physical to, StackSlot from, Storage storage, Frame frame) {
        return access(false, to, from, storage, frame);
    }

    @Override
    public List<Instruction<Operation>> prologue(Frame frame) {
        List<Instruction<Operation>> code = new ArrayList<>();
        add(code, Sve.ADDVL, STACK_POINTER, -vectors(frame));
        add(code, Base.SUB_IMMEDIATE, STACK_POINTER, fixedSize(frame));
        code.addAll(transferSaved(true, frame));
        return code;
    }

    @Override
    public List<Instruction<Operation>> epilogue(Frame frame) {
        List<Instruction<Operation>> code = transferSaved(false, frame);
        add(code, Base.ADD_IMMEDIATE, STACK_POINTER, fixedSize(frame));
        add(code, Sve.ADDVL, STACK_POINTER, vectors(frame));
        code.add(Instruction.of(Base.RET.at(Shape.D)));
        return code;
    }

    @Override
    public Instruction<Operation> jump(Label target) {
        return Instruction.of(Base.B.at(Shape.D), target);
    }

    @Override
    public Instruction<Operation> trap() {
        return Instruction.of(Base.BRK.at(Shape.D), imm(0));
    }

    private static List<Instruction<Operation>> transferSaved(boolean stores, Frame frame) {
        List<Instruction<Operation>> code = new ArrayList<>();
        int offset = frame.fixedBytes();
        for (Physical register : frame.saved()) {
            boolean isGeneral = register.registerClass() == RegisterClass.GENERAL;
            Storage storage = isGeneral ? SAVED_GENERAL : SAVED_VECTOR;
            code.addAll(
                    access(stores, register, new StackSlot(Area.FIXED, offset), storage, frame));
            offset += storage.bytes();
        }
        return code;
    }

    private static List<Instruction<Operation>> access(
            boolean stores, Physical register, StackSlot slot, Storage storage, Frame frame) {
        List<Instruction<Operation>> code = new ArrayList<>();
        Physical base = STACK_POINTER;
        int offset = slot.offset();
        if (slot.area() == Area.SCALABLE) {
            base = add(code, Base.ADD_IMMEDIATE, SCRATCH, fixedSize(frame));
            offset /= storage.bytes();
        } else if (slot.area() == Area.ARGUMENTS) {
            base = add(code, Sve.ADDVL, SCRATCH, vectors(frame));
            offset += fixedSize(frame);
        }
        Operand data = stores ? new Use(register) : new Def(register);
        code.add(Instruction.of(rowFor(stores, storage), data, new Use(base), imm(offset)));
        return code;
    }

    private static Operation rowFor(boolean stores, Storage storage) {
        return switch (storage.registerClass()) {
            case GENERAL -> (stores ? Base.STR : Base.LDR).at(Shape.D);
            case VECTOR ->
                    storage.scalable()
                            ? (stores ? Sve.STR : Sve.LDR).at(Shape.B)
                            : (stores ? Neon.STR : Neon.LDR).at(Shape.ofBits(8 * storage.bytes()));
            case PREDICATE -> (stores ? Sve.STR_PREDICATE : Sve.LDR_PREDICATE).at(Shape.B);
        };
    }

    /** Offsets the stack pointer into {@code result}, unless by zero; tells where the sum is. */
    private static Physical add(
            List<Instruction<Operation>> code, Opcode row, Physical result, int amount) {
        if (amount == 0) {
            return STACK_POINTER;
        }
        code.add(
                Instruction.of(
                        row.at(Shape.D), new Def(result), new Use(STACK_POINTER), imm(amount)));
        return result;
    }

    private static int fixedSize(Frame frame) {
        return frame.fixedBytes() + 16 * Math.ceilDiv(frame.saved().size(), 2);
    }

    private static int vectors(Frame frame) {
        return frame.scalableBytes() / 16;
    }
}
