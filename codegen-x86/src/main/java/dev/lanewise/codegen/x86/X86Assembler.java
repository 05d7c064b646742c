package dev.lanewise.codegen.x86;

import dev.lanewise.codegen.Relocation;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.codegen.machine.Operand.*;
import dev.lanewise.codegen.target.Assembler;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Bytes and text for x86. Both come from the same choice of {@link Encoding}. */
record X86Assembler(InstructionSet isa) implements Assembler<Variant> {
    @Override
    public int loopAlignment() {
        return CodeEncoder.LOOP_ALIGNMENT;
    }

    @Override
    public List<Instruction<Variant>> polish(List<Instruction<Variant>> instructions) {
        List<Instruction<Variant>> polished = new ArrayList<>(instructions);
        polished.replaceAll(X86Assembler::addInPlace);
        for (int i = polished.size() - 1; i >= 0; i--) {
            if (polished.get(i).row().opcode() == Opcode.CLEAN_CALL && isa.hasAvx2()) {
                polished.add(i, Instruction.of(new Variant(Opcode.VZEROUPPER)));
            }
        }
        return polished;
    }

    /**
     * Sums are selected as {@code lea}, which needs no copy. One that lands on its own operand is
     * better an {@code add}; no {@code lea} is ever selected while the flags are live.
     */
    private static Instruction<Variant> addInPlace(Instruction<Variant> instruction) {
        if (instruction.row().opcode() != Opcode.LEA
                || !(instruction.operand(0) instanceof Def(var result, _, _))
                || !(instruction.operand(1)
                        instanceof Memory(var base, var index, int scale, long by))
                || base == null
                || !base.register().equals(result)
                || (index != null && (scale != 1 || by != 0))) {
            return instruction;
        }
        return Instruction.of(
                new Variant(Opcode.ADD, instruction.row().bits()),
                new Tied(result, result),
                index != null ? index : new Immediate(by));
    }

    @Override
    public byte[] encode(Listing<Variant> listing, Consumer<Relocation> relocations) {
        return new CodeEncoder(isa, listing).encode(relocations);
    }

    @Override
    public List<String> directives() {
        return List.of(".intel_syntax noprefix");
    }

    @Override
    public String print(Instruction<Variant> instruction, Listing<Variant> listing) {
        return new IntelSyntax(instruction, isa.encodingOf(instruction, false), listing).text();
    }
}
