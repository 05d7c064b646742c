package dev.lanewise.codegen.x86;

import dev.lanewise.codegen.Relocation;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Reference;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.target.CallLowering;
import dev.lanewise.codegen.target.Selection;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.RegisterClass;
import java.util.ArrayList;
import java.util.List;

/** Calls and symbols in the small, position-independent code model. */
final class X86Calls implements CallLowering<Variant> {
    private static final int EM_X86_64 = 62;
    private static final int R_64 = 1;
    private static final int R_PC32 = 2;
    private static final int R_PLT32 = 4;
    private static final int R_REX_GOTPCRELX = 42;

    /** No call passes more in vector registers. */
    private static final int VECTOR_ARGUMENTS = 8;

    /** The distance is an instruction's last four bytes, and counts from its end. */
    static Relocation relocation(Reference reference, int instructionEnd) {
        int type =
                switch (reference.part()) {
                    case CALL -> R_PLT32;
                    case ADDRESS -> R_PC32;
                    case GOT_ENTRY -> R_REX_GOTPCRELX;
                };
        return new Relocation(
                instructionEnd - Integer.BYTES, reference.symbol(), type, -Integer.BYTES);
    }

    @Override
    public int elfMachine() {
        return EM_X86_64;
    }

    @Override
    public int pointerRelocation() {
        return R_64;
    }

    @Override
    public Register addressOf(Symbol symbol, Selection<Variant> selection) {
        Variant row = new Variant(symbol.isNearby() ? Opcode.LEA : Opcode.MOV);
        return selection.define(Scalar.PTR, row, Reference.toData(symbol));
    }

    @Override
    public Register addressInFrame(int offset, Selection<Variant> selection) {
        return selection.define(
                Scalar.PTR, new Variant(Opcode.LEA), new Operand.Memory(SystemV.RSP, offset));
    }

    @Override
    public void storeArgument(Register argument, int offset, Selection<Variant> selection) {
        Variant move =
                argument.registerClass() == RegisterClass.GENERAL
                        ? new Variant(Opcode.MOV)
                        : new Variant(Opcode.MOVSD, InstructionSet.XMM);
        selection.emit(move, new Operand.Memory(SystemV.RSP, offset), new Use(argument));
    }

    @Override
    public void call(
            Op.Call<Value> call,
            List<Operand> operands,
            boolean amongVectors,
            Selection<Variant> selection) {
        List<Operand> all = new ArrayList<>(operands);
        if (call.callee().fixedParameters() != null) {
            Value bound = selection.constant(Scalar.I32, VECTOR_ARGUMENTS);
            all.add(1, new Use(selection.register(bound), SystemV.RAX.bit()));
        }
        boolean needsUpperHalves =
                call.arguments().stream()
                        .anyMatch(
                                it ->
                                        it.type() instanceof Wide wide
                                                && wide.minimumBits() > InstructionSet.XMM);
        Opcode opcode = amongVectors && !needsUpperHalves ? Opcode.CLEAN_CALL : Opcode.CALL;
        selection.emit(new Instruction<>(new Variant(opcode).withImplicit(all.size() - 1), all));
    }
}
