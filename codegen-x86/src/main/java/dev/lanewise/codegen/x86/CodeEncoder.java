package dev.lanewise.codegen.x86;

import static java.util.Objects.requireNonNull;

import com.github.icedland.iced.x86.CodeWriter;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.enc.Encoder;
import dev.lanewise.codegen.Relocation;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Listing;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.*;
import dev.lanewise.codegen.machine.Operand.Reference;
import dev.lanewise.core.FlatList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Turns one listing into bytes. Every jump starts out short, and those that do not reach are made
 * long until all do.
 */
final class CodeEncoder implements CodeWriter {
    /** A small loop then lies in one line of the micro-operation cache. */
    static final int LOOP_ALIGNMENT = 64;

    /** The no-op of each length from one byte up. */
    private static final List<byte[]> NO_OPS =
            Stream.of(
                            "90",
                            "6690",
                            "0f1f00",
                            "0f1f4000",
                            "0f1f440000",
                            "660f1f440000",
                            "0f1f8000000000",
                            "0f1f840000000000",
                            "660f1f840000000000",
                            "662e0f1f840000000000")
                    .map(HexFormat.of()::parseHex)
                    .toList();

    /** An instruction with its place in the code. */
    private static final class Placed {
        final Instruction<Variant> instruction;
        Encoding encoding;
        boolean far;
        int offset;
        int length;

        /** Where its bytes are among those that were measured. */
        int measuredAt;

        Placed(Instruction<Variant> instruction, Encoding encoding) {
            this.instruction = instruction;
            this.encoding = encoding;
        }
    }

    private final InstructionSet isa;
    private final Listing<Variant> listing;
    private final Encoder encoder = new Encoder(Long.SIZE, this);
    private final List<Placed> code = new ArrayList<>();
    private final Map<Label, Integer> labels = new HashMap<>();
    private byte[] bytes = new byte[1024];
    private int position;
    private int size;

    CodeEncoder(InstructionSet isa, Listing<Variant> listing) {
        this.isa = isa;
        this.listing = listing;
    }

    byte[] encode(Consumer<Relocation> relocations) {
        for (Listing.Section<Variant> section : listing.sections()) {
            for (Instruction<Variant> instruction : section.instructions()) {
                Placed placed = new Placed(instruction, isa.encodingOf(instruction, false));
                measure(placed);
                code.add(placed);
            }
        }
        do {
            layOut();
        } while (lengthenJumps());
        byte[] measured = bytes;
        bytes = new byte[size];
        position = 0;
        for (Placed placed : code) {
            padTo(placed.offset);
            if (dependsOnLayout(placed.instruction)) {
                encodeInPlace(placed, relocations);
            } else {
                System.arraycopy(measured, placed.measuredAt, bytes, position, placed.length);
                position += placed.length;
            }
        }
        return bytes;
    }

    private static boolean dependsOnLayout(Instruction<Variant> instruction) {
        for (Operand operand : instruction.operands()) {
            if (operand instanceof Label
                    || operand instanceof PoolConstant
                    || operand instanceof Reference) {
                return true;
            }
        }
        return false;
    }

    private void encodeInPlace(Placed placed, Consumer<Relocation> relocations) {
        encoder.encode(translate(placed, true), placed.offset);
        for (Operand operand : placed.instruction.operands()) {
            if (operand instanceof Reference reference) {
                relocations.accept(X86Calls.relocation(reference, position));
            }
        }
    }

    @Override
    public void writeByte(byte value) {
        if (position == bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * position);
        }
        bytes[position++] = value;
    }

    private void measure(Placed placed) {
        placed.measuredAt = position;
        placed.length = encoder.encode(translate(placed, false), 0);
    }

    private void layOut() {
        size = 0;
        int next = 0;
        for (Listing.Section<Variant> section : listing.sections()) {
            if (section.aligned()) {
                size = Math.ceilDiv(size, LOOP_ALIGNMENT) * LOOP_ALIGNMENT;
            }
            labels.put(section.label(), size);
            for (int i = 0; i < section.instructions().size(); i++) {
                Placed placed = code.get(next++);
                placed.offset = size;
                size += placed.length;
            }
        }
    }

    private boolean lengthenJumps() {
        boolean changed = false;
        for (Placed placed : code) {
            FlatList<Operand> operands = placed.instruction.operands();
            if (!placed.far && !operands.isEmpty() && operands.getLast() instanceof Label label) {
                int distance = offsetOf(label) - (placed.offset + placed.length);
                if (distance != (byte) distance) {
                    placed.far = true;
                    placed.encoding = isa.encodingOf(placed.instruction, true);
                    measure(placed);
                    changed = true;
                }
            }
        }
        return changed;
    }

    private int offsetOf(Label label) {
        return requireNonNull(labels.get(label));
    }

    private void padTo(int offset) {
        while (position < offset) {
            int length = Math.min(offset - position, NO_OPS.size());
            for (byte value : NO_OPS.get(length - 1)) {
                writeByte(value);
            }
        }
    }

    /** Until the code is laid out, labels and constants all stand at offset 0. */
    private com.github.icedland.iced.x86.Instruction translate(Placed placed, boolean laidOut) {
        Variant variant = placed.instruction.row();
        var out = new com.github.icedland.iced.x86.Instruction();
        out.setCode(placed.encoding.info().getCode());
        FlatList<OperandForm> forms = placed.encoding.operands();
        for (int i = 0; i < forms.size(); i++) {
            OperandForm form = forms.get(i);
            switch (InstructionSet.operandAt(placed.instruction, i)) {
                case InRegister register -> {
                    out.setOpKind(i, OpKind.REGISTER);
                    out.setOpRegister(i, icedRegister(register, form.registerBits()));
                }
                case Immediate(long value) -> {
                    out.setOpKind(i, ((OperandForm.Literal) form).kind());
                    out.setImmediate(i, value);
                }
                case Label label -> {
                    out.setOpKind(i, OpKind.NEAR_BRANCH64);
                    out.setNearBranch64(laidOut ? offsetOf(label) : 0);
                }
                case Memory(var base, var index, int scale, long displacement) -> {
                    out.setOpKind(i, OpKind.MEMORY);
                    if (base != null) {
                        out.setMemoryBase(icedRegister(base, Long.SIZE));
                    }
                    if (index != null) {
                        out.setMemoryIndex(icedRegister(index, form.indexBits()));
                        out.setMemoryIndexScale(scale);
                    }
                    out.setMemoryDisplacement64(displacement);
                    // A size of one asks for the shortest displacement that will do.
                    out.setMemoryDisplSize(base == null ? Long.BYTES : displacement == 0 ? 0 : 1);
                }
                case Reference(_, var kind) when kind == Reference.Part.CALL -> {
                    out.setOpKind(i, OpKind.NEAR_BRANCH64);
                    out.setNearBranch64(placed.offset + placed.length);
                }
                case Reference _ -> setRelative(out, i, placed.offset + placed.length);
                case PoolConstant constant -> {
                    int offset = listing.pool().start(size) + listing.pool().offsetOf(constant);
                    setRelative(out, i, laidOut ? offset : 0);
                }
                case StackSlot _, Clobber _ ->
                        throw new IllegalStateException("cannot encode " + placed.instruction);
            }
        }
        if (variant.isMasked()) {
            out.setOpMask(icedRegister((InRegister) placed.instruction.operands().getLast(), 0));
            out.setZeroingMasking(variant.masking() == Variant.Masking.ZERO);
        }
        out.setBroadcast(variant.broadcast());
        return out;
    }

    private static void setRelative(
            com.github.icedland.iced.x86.Instruction out, int operand, int target) {
        out.setOpKind(operand, OpKind.MEMORY);
        out.setMemoryBase(Register.RIP);
        out.setMemoryDisplacement64(target);
        out.setMemoryDisplSize(Long.BYTES);
    }

    private static int icedRegister(InRegister operand, int bits) {
        int number = operand.number();
        return switch (bits) {
            case 0 -> Register.K0 + number;
            case 8 -> number < 4 ? Register.AL + number : Register.SPL + number - 4;
            case 16 -> Register.AX + number;
            case 32 -> Register.EAX + number;
            case 64 -> Register.RAX + number;
            case 128 -> Register.XMM0 + number;
            case 256 -> Register.YMM0 + number;
            default -> Register.ZMM0 + number;
        };
    }
}
