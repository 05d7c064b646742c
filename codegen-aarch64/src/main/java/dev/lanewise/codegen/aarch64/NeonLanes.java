package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand;
import dev.lanewise.codegen.machine.Operand.PoolConstant;
import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.ir.Op.Concat;
import dev.lanewise.core.ir.Op.CrossLane;
import dev.lanewise.core.ir.Op.ExtractLane;
import dev.lanewise.core.ir.Op.FirstLane;
import dev.lanewise.core.ir.Op.InsertLane;
import dev.lanewise.core.ir.Op.Lookup;
import dev.lanewise.core.ir.Op.Reduce;
import dev.lanewise.core.ir.Op.Reverse;
import dev.lanewise.core.ir.Op.Scan;
import dev.lanewise.core.ir.Op.Slice;
import dev.lanewise.core.ir.Op.Splat;
import dev.lanewise.core.ir.Op.Splice;
import dev.lanewise.core.ir.Op.StepVector;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Selects operations across the lanes of fixed vectors. */
final class NeonLanes extends LaneSelector {
    /** A table index that gives zero in a lookup, and keeps the old byte in a merge. */
    private static final int OUT_OF_RANGE = 0xFF;

    private final Conditions conditions;
    private final NeonWidths widths;

    NeonLanes(Code code, Conditions conditions, NeonWidths widths) {
        super(code);
        this.conditions = conditions;
        this.widths = widths;
    }

    static boolean selects(Reduce<Value> reduce) {
        Type type = reduce.vector().type();
        Neon row = Rows.neonReduction(reduce.op());
        return row != null && Layout.bits(type) >= 64 && row.takes(Layout.arrangement(type));
    }

    static boolean selects(Scan<Value> scan) {
        Neon row = Rows.neon(scan.op());
        return row != null && row.takes(Layout.element(scan.type()).arranged(true));
    }

    @Override
    Use select(CrossLane<Value> op) {
        Type type = Layout.subject(op);
        Shape shape = Layout.arrangement(type);
        Shape element = shape.element();
        int lanes = Layout.lanes(type);
        return switch (op) {
            case Splat(var scalar, Mask _) ->
                    code.make(Neon.DUP, shape, conditions.materialize(Base.CSETM, scalar));
            case Splat(var scalar, _)
                    when scalar.op() instanceof ExtractLane(var vector, int lane)
                            && !Layout.isScalable(vector.type()) ->
                    code.make(
                            Neon.DUP_LANE,
                            shape,
                            code.in(vector),
                            imm(Math.floorMod(lane, Layout.lanes(vector.type()))));
            case Splat(var scalar, _) ->
                    type.element().isFloat()
                            ? code.make(Neon.DUP_LANE, shape, code.in(scalar), imm(0))
                            : code.make(Neon.DUP, shape, code.in(scalar));
            case StepVector<Value> _ -> table(element, lane -> lane);
            case ExtractLane(var vector, int lane) -> {
                Use bits =
                        extract(
                                type.element(),
                                code.in(vector),
                                element,
                                Math.floorMod(lane, lanes));
                yield type instanceof Mask
                        ? code.make(Base.AND_IMMEDIATE, Shape.S, bits, imm(1))
                        : bits;
            }
            case InsertLane(var vector, var scalar, int lane) -> {
                Use into = code.in(vector);
                Operand at = imm(Math.floorMod(lane, lanes));
                yield type.element().isFloat()
                        ? code.make(Neon.INS_LANE, element, into, at, code.in(scalar), imm(0))
                        : code.make(Neon.INS, element, into, at, code.inOrZero(scalar));
            }
            case Slice(var vector, int index, _) ->
                    rotateDown(code.in(vector), index * Layout.bits(type) / 8);
            case Concat(var low, var high) -> {
                Use packed = widths.pack(low, high);
                yield packed != null ? packed : join(low.type(), code.in(low), code.in(high));
            }
            case Reverse(var vector) ->
                    shape == Shape.D2 && lanes == 2
                            ? rotateDown(code.in(vector), 8)
                            : permute(type, List.of(code.in(vector)), lane -> lanes - 1 - lane);
            case Splice(var previous, var next) -> splice(type, code.in(previous), code.in(next));
            case Reduce(var kind, var vector) -> {
                Neon row = requireNonNull(Rows.neonReduction(kind));
                yield extract(type.element(), code.make(row, shape, code.in(vector)), element, 0);
            }
            case Scan<Value> scan -> scan(scan);
            case Lookup(var table, var indexes) ->
                    code.make(Neon.TBL, Shape.B16, code.in(table), byteIndexes(indexes));
            case FirstLane(var mask) -> firstLane(type, mask);
            default -> throw Code.notLegal(op);
        };
    }

    @Override
    Use unzipTwo(Type type, Use first, Use second, int field) {
        Neon row = field == 0 ? Neon.UZP1 : Neon.UZP2;
        if (fillsArrangement(type)) {
            return code.make(row, Layout.arrangement(type), first, second);
        }
        Use both = join(type, first, second);
        return code.make(row, Layout.arrangement(type), both, both);
    }

    @Override
    Use zipTwo(Type type, Use first, Use second, int part) {
        Shape shape = Layout.arrangement(type);
        return fillsArrangement(type)
                ? code.make(part == 0 ? Neon.ZIP1 : Neon.ZIP2, shape, first, second)
                : rotateDown(
                        code.make(Neon.ZIP1, shape, first, second), part * Layout.bits(type) / 8);
    }

    @Override
    Use unzipOdd(Type type, List<Use> sources, int field) {
        return permute(type, sources, lane -> lane * sources.size() + field);
    }

    @Override
    Use zipOdd(Type type, List<Use> fields, int part) {
        int lanes = Layout.lanes(type);
        return permute(
                type,
                fields,
                lane -> {
                    int position = part * lanes + lane;
                    return position % fields.size() * lanes + position / fields.size();
                });
    }

    private Use splice(Type type, Use previous, Use next) {
        int lanes = Layout.lanes(type);
        if (!fillsArrangement(type)) {
            return permute(type, List.of(previous, next), lane -> lanes - 1 + lane);
        }
        Shape bytes = Shape.B.arranged(Layout.isWhole(type));
        return code.make(Neon.EXT, bytes, previous, next, imm((lanes - 1L) * type.laneBits() / 8));
    }

    /** Each step combines the vector with itself moved up twice as far as in the step before. */
    private Use scan(Scan<Value> scan) {
        Type type = scan.type();
        Shape shape = Layout.element(type).arranged(true);
        Neon combine = requireNonNull(Rows.neon(scan.op()));
        Use identity =
                code.constant(
                        Layout.filled(type.laneBits(), false), scan.op().identity(type.element()));
        Use totals = code.in(scan.vector());
        for (int bits = type.laneBits(); bits < Layout.bits(type); bits *= 2) {
            Operand start = imm((Registers.VECTOR_BITS - bits) / 8);
            totals =
                    code.make(
                            combine,
                            shape,
                            totals,
                            code.make(Neon.EXT, Shape.B16, identity, totals, start));
        }
        return totals;
    }

    /** Turns the index of each lane into those of its bytes. */
    private Use byteIndexes(Value indexes) {
        Shape element = Layout.element(indexes.type());
        if (element == Shape.B) {
            return code.in(indexes);
        }
        int bytes = element.bits() / 8;
        Use first =
                code.make(Neon.SHL, element.arranged(true), code.in(indexes), imm(element.size));
        Use spread = code.make(Neon.TBL, Shape.B16, first, table(Shape.B, at -> at - at % bytes));
        return code.make(Neon.ORR, Shape.B16, spread, table(Shape.B, at -> at % bytes));
    }

    /** Narrowing leaves four bits for each byte of the mask, which fit a general register. */
    private Use firstLane(Type type, Value mask) {
        // Complementing here keeps that work out of the loop that the mask ends.
        Value inverted = Code.complemented(mask);
        Use lanes =
                inverted != null
                        ? code.make(Neon.MVN, Shape.B16, code.in(inverted))
                        : code.in(mask);
        Use nibbles = code.make(Neon.SHRN, Shape.B8, lanes, imm(4));
        Use bits = code.make(Base.FMOV_TO_GENERAL, Shape.D, nibbles);
        if (!Layout.isWhole(type)) {
            long end = 1L << (Layout.bits(type) / 2);
            bits = code.make(Base.ORR_IMMEDIATE, Shape.D, bits, imm(end));
        }
        Use zeros = code.make(Base.CLZ, Shape.D, code.make(Base.RBIT, Shape.D, bits));
        return code.make(Base.LSR_IMMEDIATE, Shape.D, zeros, imm(2L + Layout.element(type).size));
    }

    /** Two values of at most half a register, end to end. */
    private Use join(Type half, Use low, Use high) {
        return code.make(Neon.ZIP1, Shape.ofBits(Layout.bits(half)).arranged(true), low, high);
    }

    private Use rotateDown(Use vector, int bytes) {
        return bytes == 0 ? vector : code.make(Neon.EXT, Shape.B16, vector, vector, imm(bytes));
    }

    /** Any choice of lanes from some vectors end to end, by one table lookup in each. */
    private Use permute(Type type, List<Use> sources, IntUnaryOperator origin) {
        int lanes = Layout.lanes(type);
        int laneBytes = type.laneBits() / 8;
        Use result = null;
        for (int source = 0; source < sources.size(); source++) {
            int start = source * lanes;
            IntUnaryOperator index =
                    at -> {
                        int lane = origin.applyAsInt(at / laneBytes) - start;
                        boolean isHere = at < lanes * laneBytes && lane >= 0 && lane < lanes;
                        return isHere ? lane * laneBytes + at % laneBytes : OUT_OF_RANGE;
                    };
            if (IntStream.range(0, 16).anyMatch(at -> index.applyAsInt(at) != OUT_OF_RANGE)) {
                Use from = sources.get(source);
                Use indexes = table(Shape.B, index);
                result =
                        result == null
                                ? code.make(Neon.TBL, Shape.B16, from, indexes)
                                : code.make(Neon.TBX, Shape.B16, result, from, indexes);
            }
        }
        return requireNonNull(result);
    }

    private Use table(Shape element, IntUnaryOperator lane) {
        int count = Registers.VECTOR_BITS / element.bits();
        long[] lanes = IntStream.range(0, count).map(lane).asLongStream().toArray();
        return code.invariant(
                Neon.LDR_LITERAL, Shape.Q, PoolConstant.ofLanes(element.bits() / 8, lanes));
    }

    private static boolean fillsArrangement(Type type) {
        return Layout.bits(type) >= 64 && Layout.lanes(type) > 1;
    }
}
