package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.target.RegisterFile.numbered;
import static dev.lanewise.codegen.x86.Opcode.*;
import static dev.lanewise.core.target.RegisterClass.*;

import dev.lanewise.codegen.machine.Frame;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.*;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.codegen.target.FrameLowering;
import dev.lanewise.codegen.target.RegisterFile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The System V calling convention, and the frame. From high addresses to low, the stack holds the
 * caller's arguments, the return address, the saved registers and, only if there are slots, the
 * caller's rbp and the slots. These are aligned to a vector, so that no spill straddles cache
 * lines; rbp is kept out of allocation to find the way back.
 */
record SystemV(InstructionSet isa) implements FrameLowering<Variant> {
    static final Physical RAX = new Physical(GENERAL, 0);
    static final Physical RCX = new Physical(GENERAL, 1);
    static final Physical RDX = new Physical(GENERAL, 2);
    static final Physical XMM0 = new Physical(VECTOR, 0);
    static final Physical RSP = new Physical(GENERAL, 4);
    private static final Physical RBP = new Physical(GENERAL, 5);

    RegisterFile registers() {
        List<Physical> calleeSaved = numbered(GENERAL, 3, 14, 15, 12, 13);
        List<Physical> all = new ArrayList<>(numbered(GENERAL, 0, 1, 2, 6, 7, 8, 9, 10, 11));
        all.addAll(calleeSaved);
        all.addAll(numbered(VECTOR, IntStream.range(0, isa.hasAvx512() ? 32 : 16).toArray()));
        if (isa.hasAvx512()) {
            // As a mask operand, k0 means "no mask".
            all.addAll(numbered(PREDICATE, 1, 2, 3, 4, 5, 6, 7));
        }
        List<Physical> arguments = new ArrayList<>(numbered(GENERAL, 7, 6, 2, 1, 8, 9));
        arguments.addAll(numbered(VECTOR, 0, 1, 2, 3, 4, 5, 6, 7));
        return new RegisterFile(
                List.copyOf(all), calleeSaved, List.copyOf(arguments), List.of(RAX, XMM0));
    }

    @Override
    public Instruction<Variant> copy(Physical to, Physical from, Storage storage) {
        int bits = Math.max(InstructionSet.XMM, storage.bytes() * Byte.SIZE);
        Variant move = to.registerClass() == VECTOR ? new Variant(MOVAPS, bits) : move(storage);
        return Instruction.of(move, new Def(to), new Use(from));
    }

    @Override
    public List<Instruction<Variant>> spill(
            StackSlot to, Physical from, Storage storage, Frame frame) {
        return List.of(Instruction.of(move(storage), addressOf(to, frame), new Use(from)));
    }

    @Override
    public List<Instruction<Variant>> reload(
            Physical to, StackSlot from, Storage storage, Frame frame) {
        return List.of(Instruction.of(move(storage), new Def(to), addressOf(from, frame)));
    }

    private static Variant move(Storage storage) {
        return switch (storage.registerClass()) {
            case GENERAL -> new Variant(MOV, Long.SIZE);
            case PREDICATE -> new Variant(KMOVQ);
            case VECTOR ->
                    storage.bytes() == Double.BYTES
                            ? new Variant(MOVSD, InstructionSet.XMM)
                            : new Variant(MOVUPS, storage.bytes() * Byte.SIZE);
        };
    }

    private static Memory addressOf(StackSlot slot, Frame frame) {
        if (slot.area() != StackSlot.Area.ARGUMENTS) {
            return new Memory(RSP, slot.offset());
        }
        long above = Long.BYTES * (frame.saved().size() + 1L) + slot.offset();
        return hasSlots(frame) ? new Memory(RBP, Long.BYTES + above) : new Memory(RSP, above);
    }

    private static boolean hasSlots(Frame frame) {
        return frame.fixedBytes() > 0;
    }

    @Override
    public List<Instruction<Variant>> prologue(Frame frame) {
        List<Instruction<Variant>> code = new ArrayList<>();
        frame.saved().forEach(register -> code.add(wide(PUSH, new Use(register))));
        if (hasSlots(frame)) {
            code.add(wide(PUSH, new Use(RBP)));
            code.add(wide(MOV, new Def(RBP), new Use(RSP)));
            code.add(wide(SUB, new Tied(RSP, RSP), new Immediate(frame.fixedBytes())));
            code.add(wide(AND, new Tied(RSP, RSP), new Immediate(-isa.vectorBits() / Byte.SIZE)));
        }
        return code;
    }

    @Override
    public List<Instruction<Variant>> epilogue(Frame frame) {
        List<Instruction<Variant>> code = new ArrayList<>();
        if (hasSlots(frame)) {
            code.add(wide(MOV, new Def(RSP), new Use(RBP)));
            code.add(wide(POP, new Def(RBP)));
        }
        frame.saved().reversed().forEach(register -> code.add(wide(POP, new Def(register))));
        if (isa.hasAvx2()) {
            // Dirty upper halves would slow down the caller's SSE code.
            code.add(wide(VZEROUPPER));
        }
        code.add(wide(RET));
        return code;
    }

    @Override
    public Instruction<Variant> jump(Label target) {
        return wide(JMP, target);
    }

    @Override
    public Instruction<Variant> trap() {
        return wide(UD2);
    }

    private static Instruction<Variant> wide(Opcode opcode, Operand... operands) {
        return Instruction.of(new Variant(opcode, Long.SIZE), operands);
    }
}
