package dev.lanewise.codegen.aarch64;

import static java.util.stream.Collectors.joining;

import dev.lanewise.codegen.Relocation;
import dev.lanewise.codegen.aarch64.Template.Field;
import dev.lanewise.codegen.aarch64.Template.RegisterField;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.codegen.machine.Listing.Section;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.codegen.machine.Operand.InRegister;
import dev.lanewise.codegen.machine.Operand.Label;
import dev.lanewise.codegen.machine.Operand.PoolConstant;
import dev.lanewise.codegen.machine.Operand.Reference;
import dev.lanewise.codegen.machine.Operand.StackSlot;
import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.codegen.target.Assembler;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** Turns a listing into words or text. Every instruction is one word, so one pass places labels. */
record AArch64Assembler(List<String> features) implements Assembler<Operation> {
    private static final int WORD = 4;

    @Override
    public int loopAlignment() {
        return 16;
    }

    /** A copy that the next instruction overwrites becomes a prefix, which cores fuse with it. */
    @Override
    public List<Instruction<Operation>> polish(List<Instruction<Operation>> instructions) {
        List<Instruction<Operation>> polished = new ArrayList<>(instructions);
        for (int i = 0; i + 1 < polished.size(); i++) {
            Instruction<Operation> copy = polished.get(i);
            if (copy.row().opcode() == Sve.MOV
                    && takesPrefix(polished.get(i + 1), ((Def) copy.operand(0)).register())) {
                polished.set(i, new Instruction<>(Sve.MOVPRFX.at(Shape.D), copy.operands()));
                polished.set(i + 1, readingOriginal(polished.get(i + 1), copy));
            }
        }
        return polished;
    }

    @Override
    public byte[] encode(Listing<Operation> listing, Consumer<Relocation> relocations) {
        Map<Label, Integer> starts = new HashMap<>();
        List<Instruction<Operation>> words = new ArrayList<>();
        for (Section<Operation> section : listing.sections()) {
            while (section.aligned() && WORD * words.size() % loopAlignment() != 0) {
                words.add(Instruction.of(Base.NOP.at(Shape.D)));
            }
            starts.put(section.label(), WORD * words.size());
            words.addAll(section.instructions());
        }
        var code = ByteBuffer.allocate(WORD * words.size()).order(ByteOrder.LITTLE_ENDIAN);
        int pool = listing.pool().start(code.capacity());
        ToIntFunction<Operand> distance =
                target ->
                        (target instanceof PoolConstant constant
                                        ? pool + listing.pool().offsetOf(constant)
                                        : Objects.requireNonNull(starts.get((Label) target)))
                                - code.position();
        for (Instruction<Operation> instruction : words) {
            for (Operand operand : instruction.operands()) {
                if (operand instanceof Reference reference) {
                    relocations.accept(
                            AArch64Calls.relocation(instruction.row(), reference, code.position()));
                }
            }
            code.putInt(instruction.row().encode(fieldValues(instruction, distance)));
        }
        return code.array();
    }

    @Override
    public List<String> directives() {
        return List.of(
                features.stream()
                        .filter(feature -> !feature.equals(Feature.NEON.spelling()))
                        .map(feature -> "+" + feature)
                        .collect(joining("", ".arch armv8-a", "")));
    }

    @Override
    public String print(Instruction<Operation> instruction, Listing<Operation> listing) {
        String target =
                instruction.operands().isEmpty()
                        ? ""
                        : switch (instruction.operands().getLast()) {
                            case Label label -> listing.nameOf(label);
                            case PoolConstant constant -> listing.nameOf(constant);
                            default -> "";
                        };
        for (Operand operand : instruction.operands()) {
            if (operand instanceof Reference reference) {
                target = AArch64Calls.spell(instruction.row(), reference);
            }
        }
        return instruction.row().print(target, fieldValues(instruction, _ -> 0));
    }

    private static long[] fieldValues(
            Instruction<Operation> instruction, ToIntFunction<Operand> distance) {
        List<Field> fields = instruction.row().opcode().fields();
        long[] values = new long[fields.size()];
        int index = 0;
        for (int i = 0; i < values.length; i++) {
            Operand operand = instruction.operand(index);
            index += fields.get(i).operandCount();
            values[i] =
                    switch (operand) {
                        case InRegister register -> register.number();
                        case Operand.Immediate(long value) -> value;
                        // Selectors name fixed slots only, and those start at the stack pointer.
                        case StackSlot slot -> slot.offset();
                        case Reference _ -> 0;
                        case Label _, PoolConstant _ -> distance.applyAsInt(operand);
                        case Operand.Memory _, Operand.Clobber _ ->
                                throw new IllegalArgumentException("no field holds " + operand);
                    };
        }
        return values;
    }

    private static boolean takesPrefix(Instruction<Operation> next, Register register) {
        return !next.operands().isEmpty()
                && next.operand(0) instanceof Tied tied
                && tied.register().equals(register)
                && ((RegisterField) next.row().opcode().fields().getFirst()).view().isSve();
    }

    /** A prefixed register may not also be another input, so those read what it was copied from. */
    private static Instruction<Operation> readingOriginal(
            Instruction<Operation> next, Instruction<Operation> copy) {
        Register prefixed = ((Def) copy.operand(0)).register();
        List<Operand> operands = new ArrayList<>(next.operands());
        operands.replaceAll(
                each ->
                        each instanceof Use use && use.register().equals(prefixed)
                                ? copy.operand(1)
                                : each);
        return new Instruction<>(next.row(), operands);
    }
}
