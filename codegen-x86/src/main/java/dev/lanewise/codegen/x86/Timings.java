package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.InstructionSet.YMM;

import dev.lanewise.codegen.cost.CpuModel;
import dev.lanewise.codegen.cost.Timing;
import dev.lanewise.codegen.machine.Instruction;
import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.Def;
import dev.lanewise.core.FlatList;
import dev.lanewise.core.target.RegisterClass;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Prices an instruction from its class in the table, its size and its memory operand. */
final class Timings {
    /** Opcodes that, with a memory operand, are nothing but the access. */
    private static final Set<TimingClass> MOVES =
            EnumSet.of(
                    TimingClass.INT_MOVE,
                    TimingClass.INT_EXTEND,
                    TimingClass.VECTOR_MOVE,
                    TimingClass.TRANSFER,
                    TimingClass.BROADCAST);

    /** Opcodes whose lines already count their accesses, or that make none. */
    private static final Set<TimingClass> SELF_CONTAINED =
            EnumSet.of(
                    TimingClass.INT_ADDRESS,
                    TimingClass.GATHER_32,
                    TimingClass.GATHER_64,
                    TimingClass.SCATTER_32,
                    TimingClass.SCATTER_64);

    /** The most micro-operations that a decoder makes of one instruction. */
    private static final int MOST_DECODED = 4;

    /** The powers of two up to the size of a {@code zmm} register. */
    private static final int SIZES = 10;

    /** For each class, its line at each size, by the size's logarithm. */
    private final Map<TimingClass, Timing[]> lines = new EnumMap<>(TimingClass.class);

    Timings(CpuModel cpu) {
        for (TimingClass timingClass : TimingClass.values()) {
            Timing[] bySize = new Timing[SIZES];
            Arrays.setAll(bySize, log -> cpu.timing(timingClass.spelling(), 1 << log));
            lines.put(timingClass, bySize);
        }
    }

    Timing of(Instruction<Variant> instruction) {
        Variant variant = instruction.row();
        FlatList<Operand> operands = instruction.operands();
        int bits = variant.bits();
        TimingClass own = classOf(instruction);
        if (SELF_CONTAINED.contains(own) || !hasMemory(operands)) {
            return line(own, bits);
        }
        boolean stores = InstructionSet.isMemory(operands.getFirst()) && !variant.writesFlags();
        if (own == TimingClass.VECTOR_MASKED_MOVE) {
            // Where a store is microcoded, its time goes with the number of lanes.
            int asDoubleWords = variant.opcode() == Opcode.VMASKMOVPD ? bits / 2 : bits;
            return stores ? line(TimingClass.VECTOR_MASKED_STORE, asDoubleWords) : line(own, bits);
        }
        boolean general = variant.opcode().encodings().getFirst().vectorBits() == 0;
        Timing access =
                general
                        ? line(stores ? TimingClass.STORE : TimingClass.LOAD, bits)
                        : line(stores ? TimingClass.VECTOR_STORE : TimingClass.VECTOR_LOAD, bits);
        if (MOVES.contains(own) || (stores && own == TimingClass.MASKED_MOVE)) {
            return access;
        }
        double slots = stores ? access.microOps() : line(TimingClass.FOLDED_LOAD, bits).microOps();
        // The load of an extension puts each half of the data where it is needed.
        boolean extendsLoad =
                bits == YMM
                        && own == TimingClass.SHUFFLE_ACROSS
                        && variant.opcode().name().startsWith("PMOV");
        return line(own, extendsLoad ? XMM : bits).plus(new Timing(0, 0, slots, access.demands()));
    }

    boolean isMicrocoded(TimingClass timingClass) {
        return line(timingClass, YMM).microOps() > MOST_DECODED;
    }

    private static boolean hasMemory(FlatList<Operand> operands) {
        for (Operand operand : operands) {
            if (InstructionSet.isMemory(operand)) {
                return true;
            }
        }
        return false;
    }

    private static TimingClass classOf(Instruction<Variant> instruction) {
        Variant variant = instruction.row();
        TimingClass listed = variant.opcode().timing();
        if (variant.repeated()) {
            return TimingClass.ZERO;
        }
        boolean intoMask =
                listed == TimingClass.FLOAT_COMPARE
                        && instruction.operand(0) instanceof Def(var result, _, _)
                        && result.registerClass() == RegisterClass.PREDICATE;
        return intoMask ? TimingClass.FLOAT_MASK_COMPARE : listed;
    }

    private Timing line(TimingClass timingClass, int bits) {
        return Objects.requireNonNull(lines.get(timingClass))[Integer.numberOfTrailingZeros(bits)];
    }
}
