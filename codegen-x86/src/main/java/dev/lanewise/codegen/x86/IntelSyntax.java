package dev.lanewise.codegen.x86;

import com.github.icedland.iced.x86.MemorySize;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.*;
import dev.lanewise.codegen.machine.Operand.Reference;
import java.util.ArrayList;
import java.util.List;

/** Spells one instruction in Intel's syntax, as LLVM reads it. */
record IntelSyntax(Instruction<Variant> instruction, Encoding encoding, Listing<Variant> listing) {
    private static final List<String> WORD_REGISTERS =
            List.of("ax", "cx", "dx", "bx", "sp", "bp", "si", "di");

    String text() {
        Variant variant = instruction.row();
        List<String> operands = new ArrayList<>();
        for (OperandForm form : encoding.operands()) {
            operands.add(operand(InstructionSet.operandAt(instruction, operands.size()), form));
        }
        if (variant.isMasked()) {
            String mask = register((InRegister) instruction.operands().getLast(), 0);
            String zeroing = variant.masking() == Variant.Masking.ZERO ? " {z}" : "";
            operands.set(0, operands.getFirst() + " {" + mask + "}" + zeroing);
        }
        // Without this prefix, an assembler would take the AVX-512 instruction of the same name.
        String prefix = encoding.needs().contains(Feature.AVXVNNI) ? "{vex} " : "";
        return (prefix + encoding.mnemonic() + " " + String.join(", ", operands)).strip();
    }

    private String operand(Operand operand, OperandForm form) {
        return switch (operand) {
            case InRegister register -> register(register, form.registerBits());
            case Immediate(long value) -> Long.toString(value);
            case Reference(var symbol, var kind) ->
                    switch (kind) {
                        case CALL -> Listing.quote(symbol) + "@PLT";
                        case ADDRESS -> sized("rip + " + Listing.quote(symbol));
                        case GOT_ENTRY -> sized("rip + " + Listing.quote(symbol) + "@GOTPCREL");
                    };
            case Label label -> listing.nameOf(label);
            case Memory memory -> sized(address(memory, form));
            case PoolConstant constant -> sized("rip + " + listing.nameOf(constant));
            case StackSlot _, Clobber _ ->
                    throw new IllegalStateException("cannot print " + instruction);
        };
    }

    private static String address(Memory memory, OperandForm form) {
        List<String> terms = new ArrayList<>();
        if (memory.base() != null) {
            terms.add(register(memory.base(), Long.SIZE));
        }
        if (memory.index() != null) {
            String scale = memory.scale() == 1 ? "" : memory.scale() + "*";
            terms.add(scale + register(memory.index(), form.indexBits()));
        }
        long displacement = memory.displacement();
        String sign = displacement < 0 ? " - " : " + ";
        return String.join(" + ", terms) + (displacement == 0 ? "" : sign + Math.abs(displacement));
    }

    private String sized(String address) {
        int bytes = MemorySize.getSize(encoding.info().getMemorySize());
        if (!instruction.row().broadcast()) {
            return sizeName(bytes) + "[" + address + "]";
        }
        int element = MemorySize.getSize(encoding.info().getBroadcastMemorySize());
        return sizeName(element) + "[" + address + "]{1to" + bytes / element + "}";
    }

    private static String sizeName(int bytes) {
        return switch (bytes) {
            case 0 -> "";
            case 1 -> "byte ptr ";
            case 2 -> "word ptr ";
            case 4 -> "dword ptr ";
            case 8 -> "qword ptr ";
            case 16 -> "xmmword ptr ";
            case 32 -> "ymmword ptr ";
            default -> "zmmword ptr ";
        };
    }

    private static String register(InRegister operand, int bits) {
        int number = operand.number();
        boolean numbered = number >= WORD_REGISTERS.size();
        String word = numbered ? "r" + number : WORD_REGISTERS.get(number);
        return switch (bits) {
            case 0 -> "k" + number;
            case 8 -> numbered ? word + "b" : word.replace("x", "") + "l";
            case 16 -> numbered ? word + "w" : word;
            case 32 -> numbered ? word + "d" : "e" + word;
            case 64 -> numbered ? word : "r" + word;
            case 128 -> "xmm" + number;
            case 256 -> "ymm" + number;
            default -> "zmm" + number;
        };
    }
}
