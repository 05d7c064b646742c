package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.lanesOf;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static dev.lanewise.codegen.x86.InstructionSet.YMM;
import static dev.lanewise.codegen.x86.LaneOpcodes.byWidth;
import static dev.lanewise.codegen.x86.Opcode.*;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Node;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Compare;
import dev.lanewise.core.ir.Op.Concat;
import dev.lanewise.core.ir.Op.Lookup;
import dev.lanewise.core.ir.Op.Select;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lookups by variable permutations. A table arrives repeated to the width of its indexes, since
 * {@code pshufb} reads each 128-bit block alone.
 */
record TableLookups(Builder out) {
    /** The size of the largest table that one permutation reaches. */
    static int tableBits(int laneBits, InstructionSet isa) {
        boolean crossesBlocks =
                isa.has(LaneOpcodes.permute(laneBits), YMM)
                        || (laneBits == Long.SIZE && isa.hasAvx2());
        return crossesBlocks ? isa.vectorBits() : XMM;
    }

    /** With more pieces than lanes, loading each lane is quicker. */
    static <V extends Node<V>> boolean pays(Lookup<V> lookup, InstructionSet isa) {
        Wide table = (Wide) lookup.table().type();
        int lane = table.laneBits();
        return table.minimumBits() / tableBits(lane, isa) <= isa.vectorBits() / lane;
    }

    static boolean takes(Lookup<Value> lookup, InstructionSet isa) {
        return isInReach(lookup.table(), isa)
                && bitsOf(lookup.table().type()) >= bitsOf(lookup.type());
    }

    /** The lookup in its table twice over; null if the table must be cut up first. */
    static @Nullable Value repeatTable(
            Lookup<Value> lookup, InstructionSet isa, Emitter<Value> out) {
        Value table = lookup.table();
        return isInReach(table, isa)
                ? out.emit(new Lookup<>(out.emit(new Concat<>(table, table)), lookup.indexes()))
                : null;
    }

    private static boolean isInReach(Value table, InstructionSet isa) {
        int lane = table.type().laneBits();
        return period(table) * lane <= tableBits(lane, isa);
    }

    /** After how many entries a table is known to start again. */
    private static int period(Value table) {
        Value unit = table;
        while (unit.op() instanceof Concat(var low, var high) && low.equals(high)) {
            unit = low;
        }
        return lanesOf(unit.type());
    }

    Register select(Lookup<Value> lookup) {
        int lane = lookup.type().laneBits();
        int bits = bitsOf(lookup.table().type());
        Register table = out.register(lookup.table());
        if (bits > XMM && tableBits(lane, out.isa) > XMM) {
            Register indexes = out.register(unwrapped(lookup));
            return lane == Long.SIZE && !out.isa.hasAvx512()
                    ? out.unary(
                            VPERMD,
                            bits,
                            use(refine(indexes, lane, Integer.SIZE, bits)),
                            use(table))
                    : out.unary(LaneOpcodes.permute(lane), bits, use(indexes), use(table));
        }
        Register indexes = refine(out.register(lookup.indexes()), lane, Byte.SIZE, bits);
        return out.binary(PSHUFB, bits, table, indexes);
    }

    /** The indexes without a mask that only does what a permutation does anyway. */
    private static Value unwrapped(Lookup<Value> lookup) {
        Value unmasked = maskedBy(lookup.indexes(), period(lookup.table()) - 1);
        return unmasked != null ? unmasked : lookup.indexes();
    }

    /** Turns the index of each lane into those of the smaller units that make the lane up. */
    private Register refine(Register indexes, int laneBits, int unitBits, int bits) {
        int units = laneBits / unitBits;
        if (units == 1) {
            return indexes;
        }
        Opcode shift = requireNonNull(LaneOpcodes.uniformShift(BinaryOp.SHL, laneBits));
        Register first =
                out.binary(shift, bits, indexes, imm(Integer.numberOfTrailingZeros(units)));
        Register spread =
                Shuffle.ofLanes(
                                List.of(first),
                                bits,
                                unitBits,
                                bits / unitBits,
                                at -> at - at % units)
                        .emit(out);
        return out.or(bits, spread, out.table(unitBits, bits, at -> at % units));
    }

    /** A choice between two tables by the index's next bit as one permutation; or null. */
    @Nullable Register ofTwoTables(Select<Value> select) {
        if (!(out.folded(select.ifTrue()) instanceof Lookup(var low, var within)
                && out.folded(select.ifFalse()) instanceof Lookup(var high, var alsoWithin)
                && select.condition().op() instanceof Compare(var relation, var bit, var zero)
                && relation == Relation.EQ
                && zero.is(0)
                && within.equals(alsoWithin)
                && low.type().equals(high.type())
                && Builder.fillsRegister(low.type()))) {
            return null;
        }
        int entries = lanesOf(low.type());
        int bits = bitsOf(low.type());
        Value indexes = maskedBy(bit, entries);
        Opcode permute = byWidth(low.type().laneBits(), VPERMI2B, VPERMI2W, VPERMI2D, VPERMI2Q);
        return indexes != null
                        && indexes.equals(maskedBy(within, entries - 1))
                        && out.isa.has(permute, bits)
                ? out.overwrite(
                        permute, bits, out.register(indexes), out.operand(low), out.operand(high))
                : null;
    }

    /** The {@code x} of a value that is {@code x & mask}, or null. */
    private static @Nullable Value maskedBy(Value value, long mask) {
        return value.op() instanceof Binary(var op, var operand, var constant, _)
                        && op == BinaryOp.AND
                        && constant.is(mask)
                ? operand
                : null;
    }
}
