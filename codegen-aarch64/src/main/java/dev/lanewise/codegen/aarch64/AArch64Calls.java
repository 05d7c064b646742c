package dev.lanewise.codegen.aarch64;

import dev.lanewise.codegen.Relocation;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Reference;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.target.CallLowering;
import dev.lanewise.codegen.target.Selection;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Symbol;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Value;
import dev.lanewise.core.target.RegisterClass;
import java.util.List;

/** Calls and symbols in the small code model: an address is its page, and then its low bits. */
final class AArch64Calls implements CallLowering<Operation> {
    private static final int EM_AARCH64 = 183;
    private static final int R_ABS64 = 257;
    private static final int R_ADR_PREL_PG_HI21 = 275;
    private static final int R_ADD_ABS_LO12_NC = 277;
    private static final int R_CALL26 = 283;
    private static final int R_ADR_GOT_PAGE = 311;
    private static final int R_LD64_GOT_LO12_NC = 312;

    static Relocation relocation(Operation row, Reference reference, int offset) {
        boolean isPage = row.opcode() == Base.ADRP;
        int type =
                switch (reference.part()) {
                    case CALL -> R_CALL26;
                    case ADDRESS -> isPage ? R_ADR_PREL_PG_HI21 : R_ADD_ABS_LO12_NC;
                    case GOT_ENTRY -> isPage ? R_ADR_GOT_PAGE : R_LD64_GOT_LO12_NC;
                };
        return new Relocation(offset, reference.symbol(), type, 0);
    }

    static String spell(Operation row, Reference reference) {
        boolean isPage = row.opcode() == Base.ADRP;
        String part =
                switch (reference.part()) {
                    case CALL -> "";
                    case ADDRESS -> isPage ? "" : ":lo12:";
                    case GOT_ENTRY -> isPage ? ":got:" : ":got_lo12:";
                };
        return part + Listing.quote(reference.symbol());
    }

    @Override
    public int elfMachine() {
        return EM_AARCH64;
    }

    @Override
    public int pointerRelocation() {
        return R_ABS64;
    }

    @Override
    public Register addressOf(Symbol symbol, Selection<Operation> selection) {
        Reference reference = Reference.toData(symbol);
        Register page = selection.define(Scalar.PTR, Base.ADRP.at(Shape.D), reference);
        Base rest = symbol.isNearby() ? Base.ADD_SYMBOL : Base.LDR_SYMBOL;
        return selection.define(Scalar.PTR, rest.at(Shape.D), new Use(page), reference);
    }

    @Override
    public Register addressInFrame(int offset, Selection<Operation> selection) {
        return selection.define(
                Scalar.PTR,
                Base.ADD_IMMEDIATE.at(Shape.D),
                new Use(Registers.STACK_POINTER),
                Code.imm(offset));
    }

    @Override
    public void storeArgument(Register argument, int offset, Selection<Operation> selection) {
        Opcode store = argument.registerClass() == RegisterClass.GENERAL ? Base.STR : Neon.STR;
        selection.emit(
                store.at(Shape.D),
                new Use(argument),
                new Use(Registers.STACK_POINTER),
                Code.imm(offset));
    }

    @Override
    public void call(
            Op.Call<Value> call,
            List<Operand> operands,
            boolean amongVectors,
            Selection<Operation> selection) {
        Base row = call.callee().symbol() == null ? Base.BLR : Base.BL;
        selection.emit(new Instruction<>(row.at(Shape.D), operands));
    }
}
