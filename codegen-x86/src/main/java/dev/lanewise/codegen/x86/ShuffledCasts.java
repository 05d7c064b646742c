package dev.lanewise.codegen.x86;

import static dev.lanewise.codegen.x86.Builder.bitsOf;
import static dev.lanewise.codegen.x86.Builder.imm;
import static dev.lanewise.codegen.x86.Builder.lanesOf;
import static dev.lanewise.codegen.x86.Builder.use;
import static dev.lanewise.codegen.x86.InstructionSet.XMM;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand.Tied;
import dev.lanewise.codegen.machine.Register;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Cast;
import dev.lanewise.core.ir.Op.Concat;
import dev.lanewise.core.ir.Op.Slice;
import dev.lanewise.core.ir.Op.Unzip;
import dev.lanewise.core.ir.Op.Zip;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Extensions of shuffles, and shuffles of truncations. Each lane is traced back to the registers
 * that it comes from, so that the whole takes one permutation, or none if the lanes stay in place.
 */
record ShuffledCasts(Builder out) {
    private static final int LONGEST_TRACE = 6;

    /** Where a lane's bits start in a value. */
    private record Origin(Value value, int bit) {}

    /** Lanes that all lie in one or two whole registers. */
    private record Trace(List<Value> registers, List<Origin> lanes) {
        /** Where a lane starts in the registers laid end to end. */
        int position(int lane) {
            Origin origin = lanes.get(lane);
            return registers.indexOf(origin.value) * bitsOf(origin.value.type()) + origin.bit;
        }

        /** Whether each lane lies at the same place within its wider self. */
        boolean staysInPlace(int wideBits) {
            return registers.size() == 1
                    && IntStream.range(0, lanes.size())
                            .allMatch(lane -> position(lane) == lane * wideBits + position(0));
        }
    }

    /** Whether a vector's even and odd lanes extend more cheaply than its halves. */
    static boolean extendsInPlace(CastOp op, Value narrow, InstructionSet isa) {
        return op == CastOp.ZEXT
                && switch (narrow.op()) {
                    case Cast<Value> _ -> false;
                    case Unzip(var sources, _) ->
                            sources.size() % 2 == 1
                                    && !isa.has(
                                            LaneOpcodes.permuteTwo(narrow.type().laneBits()), XMM);
                    default -> true;
                };
    }

    /** The extension of one field of some records; or null. */
    @Nullable Register extend(CastOp op, Value narrow, Type type) {
        Value whole = narrow.op() instanceof Slice<Value> slice ? slice.vector() : narrow;
        if (!op.isExtension() || !(whole.op() instanceof Unzip<Value>)) {
            return null;
        }
        int from = narrow.type().laneBits();
        int to = type.laneBits();
        int bits = bitsOf(type);
        List<Trace> traces = trace(List.of(narrow), ((Wide) type).minimumBits());
        boolean canShift = op == CastOp.ZEXT || to < Long.SIZE || out.isa.hasAvx512();
        for (Trace trace : traces) {
            if (canShift && trace.staysInPlace(to)) {
                Register records = out.register(trace.registers.getFirst());
                return extract(records, trace.position(0), from, type, op == CastOp.SEXT);
            }
        }
        if (op == CastOp.SEXT
                || traces.isEmpty()
                || traces.getLast().registers.contains(whole)
                || !out.isa.has(LaneOpcodes.permuteTwo(from), bits)) {
            return null;
        }
        Trace trace = traces.getLast();
        int ratio = to / from;
        Register indexes = out.table(from, bits, unit -> trace.position(unit / ratio) / from);
        Register lowest =
                out.constantMask(from, bits, Long.divideUnsigned(-1, Builder.lowBits(ratio)));
        return out.overwrite(
                new Variant(LaneOpcodes.permuteTwo(from), bits).with(Variant.Masking.ZERO),
                Tied.Kind.PLAIN,
                out.register(trace.registers.getFirst()),
                use(indexes),
                out.operand(trace.registers.getLast()),
                use(lowest));
    }

    /** The field of {@code width} bits that starts at one bit of each lane. */
    private Register extract(Register lanes, int start, int width, Type type, boolean signed) {
        int lane = type.laneBits();
        if (signed) {
            Register top = shift(BinaryOp.SHL, lanes, lane - start - width, type);
            return shift(BinaryOp.ASHR, top, lane - width, type);
        }
        Register low = shift(BinaryOp.LSHR, lanes, start, type);
        return start + width == lane
                ? low
                : out.and(bitsOf(type), low, out.splat(lane, bitsOf(type), Builder.lowBits(width)));
    }

    private Register shift(BinaryOp op, Register lanes, int count, Type type) {
        Opcode opcode = requireNonNull(LaneOpcodes.uniformShift(op, type.laneBits()));
        return count == 0 ? lanes : out.binary(opcode, bitsOf(type), lanes, imm(count));
    }

    /** Two halves that interleave truncations, or that truncate shifts; or null. */
    @Nullable Register join(Value low, Value high) {
        int lane = low.type().laneBits();
        int bits = 2 * ((Wide) low.type()).minimumBits();
        Value first = low.op() instanceof Zip(var fields, _) ? fields.getFirst() : low;
        if (!(first.op() instanceof Cast(var op, var wide, _)) || op != CastOp.TRUNC) {
            return null;
        }
        if (first.equals(low)
                && (shiftOf(wide) == 0 || !out.isa.has(LaneOpcodes.permuteTwo(lane), bits))) {
            return null;
        }
        List<Trace> traces = trace(List.of(low, high), bits);
        if (traces.isEmpty()) {
            return null;
        }
        Trace trace = traces.getLast();
        List<Register> sources = trace.registers.stream().map(out::register).toList();
        return Shuffle.ofLanes(sources, bits, lane, bits / lane, at -> trace.position(at) / lane)
                .emit(out);
    }

    /** The ways to find the lanes of some vectors in registers of a size, the nearest first. */
    private List<Trace> trace(List<Value> vectors, int bits) {
        int width = vectors.getFirst().type().laneBits();
        List<Origin> lanes = new ArrayList<>();
        for (Value vector : vectors) {
            for (int lane = 0; lane < lanesOf(vector.type()); lane++) {
                lanes.add(new Origin(vector, lane * width));
            }
        }
        List<Trace> traces = new ArrayList<>();
        for (int step = 0; step < LONGEST_TRACE && bits >= XMM; step++) {
            lanes.replaceAll(origin -> stepBack(origin, width));
            List<Value> registers = lanes.stream().map(Origin::value).distinct().toList();
            if (registers.size() <= 2
                    && registers.stream()
                            .allMatch(it -> ((Wide) it.type()).minimumBits() == bits)) {
                traces.add(new Trace(registers, List.copyOf(lanes)));
            }
        }
        return traces;
    }

    /** The same {@code width} bits in an operand, if they are only moved from there. */
    private Origin stepBack(Origin origin, int width) {
        Wide type = (Wide) origin.value.type();
        int size = type.minimumBits();
        int laneBits = type.laneBits();
        int lane = origin.bit / laneBits;
        int within = origin.bit % laneBits;
        return switch (origin.value.op()) {
            case Slice(var whole, int index, _) -> new Origin(whole, index * size + origin.bit);
            case Concat(var low, var high) ->
                    new Origin(origin.bit < size / 2 ? low : high, origin.bit % (size / 2));
            case Unzip(var sources, int field) -> {
                int bit = (lane * sources.size() + field) * laneBits + within;
                yield new Origin(sources.get(bit / size), bit % size);
            }
            case Zip(var fields, int part) -> {
                int element = part * lanesOf(type) + lane;
                yield new Origin(
                        fields.get(element % fields.size()),
                        element / fields.size() * laneBits + within);
            }
            case Cast(var op, var wide, _) when op == CastOp.TRUNC ->
                    new Origin(wide, lane * wide.type().laneBits() + within);
            case Binary(_, var unshifted, _, _) -> {
                int count = shiftOf(origin.value);
                boolean moves =
                        count > 0 && count % width == 0 && within + count + width <= laneBits;
                yield moves ? new Origin(unshifted, origin.bit + count) : origin;
            }
            default -> origin;
        };
    }

    /** The constant count of a shift to the right that has no other use; or else zero. */
    private int shiftOf(Value value) {
        return value.op() instanceof Binary(var op, _, var count, _)
                        && (op == BinaryOp.LSHR || op == BinaryOp.ASHR)
                        && out.selection.useCount(value) == 1
                ? (int) count.constant().orElse(0)
                : 0;
    }
}
