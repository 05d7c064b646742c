package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Opcode.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.lanewise.codegen.cost.CpuModel;
import dev.lanewise.codegen.cost.Timing;
import dev.lanewise.codegen.machine.ConstantPool;
import dev.lanewise.codegen.machine.Frame;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Immediate;
import dev.lanewise.codegen.machine.Operand.Label;
import dev.lanewise.codegen.machine.Operand.Memory;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register.Physical;
import dev.lanewise.core.target.RegisterClass;
import dev.lanewise.testing.Tool;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Walks every encoding of every row, and compares its bytes and its text through llvm-mc. */
class InstructionTableTest {
    private static final InstructionSet LEGACY = isaOf("x86-64-v2+gfni+bmi+bmi2+lzcnt");
    private static final InstructionSet VEX = isaOf("x86-64-v3+gfni+avxvnni");
    private static final InstructionSet EVEX = isaOf("icelake-server");

    private static InstructionSet isaOf(String target) {
        return X86Target.parse(target).machine().isa();
    }

    @Test
    void bytesAndTextAreTheSameInstruction() {
        List<String> texts = new ArrayList<>();
        List<String> bytes = new ArrayList<>();
        HexFormat hex = HexFormat.ofDelimiter(" ").withPrefix("0x");
        for (Opcode opcode : Opcode.values()) {
            assertFalse(opcode.encodings().isEmpty(), opcode + " has no encoding");
            for (Encoding encoding : opcode.encodings()) {
                InstructionSet isa =
                        encoding.isLegacy() ? LEGACY : VEX.allows(encoding) ? VEX : EVEX;
                X86Assembler assembler = new X86Assembler(isa);
                for (Instruction<Variant> sample : samples(opcode, encoding)) {
                    Listing<Variant> listing = listingOf(List.of(sample));
                    texts.add(assembler.print(sample, listing));
                    bytes.add(hex.formatHex(assembler.encode(listing)));
                }
            }
        }
        // LLVM prefers other encodings of some instructions, so our bytes pass through it as well.
        String disassembly =
                Tool.LLVM_MC
                        .command("-triple=x86_64", "--disassemble")
                        .input(String.join("\n", bytes))
                        .run()
                        .successfulOut();
        List<String> fromBytes = assemble(disassembly);
        List<String> fromText = assemble(".intel_syntax noprefix\n" + String.join("\n", texts));
        assertEquals(texts.size(), fromText.size());
        for (int i = 0; i < texts.size(); i++) {
            assertEquals(fromText.get(i), fromBytes.get(i), texts.get(i));
        }
    }

    @Test
    void everyJumpEncodesItsCondition() {
        List<Instruction<Variant>> jumps = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        // Enough jumps to the start that the later ones must be long.
        for (int round = 0; round < 8; round++) {
            for (Condition condition : Condition.values()) {
                jumps.add(Instruction.of(new Variant(condition.jump), new Label(0)));
            }
            jumps.add(Instruction.of(new Variant(JMP), new Label(0)));
        }
        Listing<Variant> listing = listingOf(jumps);
        X86Assembler assembler = new X86Assembler(LEGACY);
        int end = 0;
        for (Instruction<Variant> jump : jumps) {
            end += end + 2 <= 128 ? 2 : jump.row().opcode() == JMP ? 5 : 6;
            expected.add(assembler.print(jump, listing).replace(" .Lsample_0", " " + -end));
        }
        String bytes =
                HexFormat.ofDelimiter(" ").withPrefix("0x").formatHex(assembler.encode(listing));
        String disassembly =
                Tool.LLVM_MC
                        .command("-triple=x86_64", "--disassemble")
                        .input(bytes)
                        .run()
                        .successfulOut();
        assertEquals(
                expected,
                disassembly.lines().map(line -> line.strip().replace('\t', ' ')).toList());
    }

    @Test
    void everyCpuPricesEveryClass() {
        for (String name : X86Target.names()) {
            CpuModel cpu = X86Target.parse(name).machine().cpu();
            for (TimingClass timingClass : TimingClass.values()) {
                Timing timing = cpu.timing(timingClass.spelling());
                assertTrue(
                        timingClass == TimingClass.FOLDED_LOAD
                                || timing.microOps() + timing.demands().size() > 0,
                        name + " " + timingClass);
            }
        }
    }

    private static List<String> assemble(String text) {
        return Tool.LLVM_MC
                .command("-triple=x86_64", "-show-encoding")
                .input(text)
                .run()
                .successfulOut()
                .lines()
                .filter(line -> line.contains("encoding:"))
                .map(line -> line.substring(line.indexOf("encoding:")))
                .toList();
    }

    private static Listing<Variant> listingOf(List<Instruction<Variant>> instructions) {
        var section = new Listing.Section<>(new Label(0), false, instructions);
        return new Listing<>(
                "sample",
                List.of(section),
                new Frame(List.of(), 0, 0),
                new ConstantPool(List.of()));
    }

    /** With registers and with memory, and masked and broadcast where the encoding allows. */
    private static List<Instruction<Variant>> samples(Opcode opcode, Encoding encoding) {
        List<Instruction<Variant>> samples = new ArrayList<>();
        if (encoding.operands().stream().anyMatch(OperandForm.Distance.class::isInstance)) {
            return samples;
        }
        // A conversion comes in several sizes of general register, but only one of vector.
        boolean byGeneral =
                encoding.vectorBits() == 0 || opcode.timing() == TimingClass.CONVERT_TRANSFER;
        Variant plain =
                new Variant(opcode, byGeneral ? encoding.generalBits() : encoding.vectorBits());
        for (boolean memory : List.of(false, true)) {
            List<Operand> operands = new ArrayList<>();
            encoding.operands()
                    .forEach(
                            form ->
                                    operands.add(
                                            operand(
                                                    opcode,
                                                    encoding,
                                                    form,
                                                    operands.size(),
                                                    memory)));
            if (!encoding.info().getRequireOpMaskRegister()) {
                samples.add(new Instruction<>(plain, operands));
            }
            if (encoding.info().canUseOpMaskRegister()) {
                operands.add(register(RegisterClass.PREDICATE, 6));
                boolean zeroing = encoding.info().canUseZeroingMasking() && !memory;
                Variant masked = plain.with(zeroing ? Variant.Masking.ZERO : Variant.Masking.MERGE);
                samples.add(
                        new Instruction<>(
                                masked.withBroadcast(memory && encoding.info().canBroadcast()),
                                operands));
            }
        }
        return samples;
    }

    private static Operand operand(
            Opcode opcode, Encoding encoding, OperandForm form, int place, boolean memory) {
        int firstVector = encoding.isEvex() ? 17 : 6;
        return switch (form) {
            case OperandForm.InRegister(_, _, boolean orMemory) when orMemory && memory ->
                    address(register(RegisterClass.GENERAL, 1));
            case OperandForm.InRegister(var kind, int bits, _) ->
                    switch (kind) {
                        case VECTOR -> register(kind, firstVector + place);
                        case PREDICATE -> register(kind, 1 + place);
                        case GENERAL ->
                                register(
                                        kind,
                                        place == 1
                                                        && bits == 8
                                                        && opcode.timing() == TimingClass.INT_SHIFT
                                                ? 1
                                                : 7 + place);
                    };
            case OperandForm.InMemory(int indexBits) ->
                    address(
                            indexBits == Long.SIZE
                                    ? register(RegisterClass.GENERAL, 1)
                                    : register(RegisterClass.VECTOR, firstVector + 5));
            case OperandForm.Literal(int bits, boolean extended, _) ->
                    new Immediate((extended ? -5L : 5L) << (bits - 8));
            case OperandForm.Distance _ -> new Label(0);
        };
    }

    private static Memory address(Use index) {
        return new Memory(register(RegisterClass.GENERAL, 13), index, 4, -128);
    }

    private static Use register(RegisterClass kind, int number) {
        return new Use(new Physical(kind, number));
    }
}
