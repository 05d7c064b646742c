package dev.lanewise.codegen.aarch64;

import static dev.lanewise.codegen.aarch64.Code.imm;
import static dev.lanewise.codegen.aarch64.Registers.ZERO;
import static java.util.Objects.requireNonNull;

import dev.lanewise.codegen.machine.Operand.Use;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Op.ActiveLanes;
import dev.lanewise.core.ir.Op.Binary;
import dev.lanewise.core.ir.Op.Concat;
import dev.lanewise.core.ir.Op.CountLanes;
import dev.lanewise.core.ir.Op.CrossLane;
import dev.lanewise.core.ir.Op.ExtractLane;
import dev.lanewise.core.ir.Op.FirstLane;
import dev.lanewise.core.ir.Op.InsertLane;
import dev.lanewise.core.ir.Op.Lookup;
import dev.lanewise.core.ir.Op.OrderedSum;
import dev.lanewise.core.ir.Op.Reduce;
import dev.lanewise.core.ir.Op.Reverse;
import dev.lanewise.core.ir.Op.Slice;
import dev.lanewise.core.ir.Op.Splat;
import dev.lanewise.core.ir.Op.Splice;
import dev.lanewise.core.ir.Op.StepVector;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Value;
import java.util.List;

/** Selects operations across the lanes of scalable vectors. They move whole containers. */
final class SveLanes extends LaneSelector {
    private final Conditions conditions;
    private final SveWidths widths;
    private final GroupedAccesses grouped;

    SveLanes(Code code, Conditions conditions, SveWidths widths, GroupedAccesses grouped) {
        super(code);
        this.conditions = conditions;
        this.widths = widths;
        this.grouped = grouped;
    }

    @Override
    Use select(CrossLane<Value> op) {
        Type type = Layout.subject(op);
        Shape element = Layout.element(type);
        Shape container = Layout.container(type);
        boolean isFloat = type.element().isFloat();
        boolean isMask = type instanceof Mask;
        return switch (op) {
            case Splat(var scalar, Mask _) ->
                    code.make(
                            Sve.WHILELO,
                            container,
                            ZERO,
                            conditions.materialize(Base.CSETM, scalar));
            case Splat(var scalar, _)
                    when scalar.op() instanceof ExtractLane(var vector, int lane)
                            && lane == -1
                            && Layout.isScalable(vector.type()) ->
                    code.make(Sve.MOV_SCALAR, element, last(vector));
            case Splat(var scalar, _) ->
                    code.make(isFloat ? Sve.MOV_SCALAR : Sve.DUP, element, code.in(scalar));
            case StepVector<Value> _ -> code.invariant(Sve.INDEX, container, imm(0), imm(1));
            case ActiveLanes(var count, _) -> activeLanes(type, count);
            case ExtractLane(var vector, int lane) -> extractLane(vector, lane);
            case InsertLane(var vector, var scalar, _) ->
                    code.make(
                            isFloat ? Sve.CPY_SCALAR : Sve.CPY,
                            element,
                            code.in(vector),
                            code.invariant(Sve.PTRUE_FIRST, Shape.B),
                            code.in(scalar));
            case Slice<Value> slice -> widths.unpack(slice, false);
            case Concat(var low, var high) ->
                    code.make(
                            isMask ? Sve.UZP1_PREDICATE : Sve.UZP1,
                            container,
                            code.in(low),
                            code.in(high));
            case Reverse(var vector) ->
                    code.make(isMask ? Sve.REV_PREDICATE : Sve.REV, container, code.in(vector));
            case Splice(var previous, var next) ->
                    code.make(Sve.INSR, container, code.in(next), last(previous));
            // The table is the low 128 bits of its register, which are all that an index in range
            // reads.
            case Lookup(var table, var indexes) ->
                    code.make(Sve.TBL, element, code.in(table), code.in(indexes));
            case CountLanes(var mask) -> code.countLanes(mask);
            case Reduce(var kind, var vector) -> {
                Sve row = requireNonNull(Rows.sveReduction(kind));
                Use result = code.make(row, element, code.allLanes(container), code.in(vector));
                yield extract(type.element(), result, element, 0);
            }
            case OrderedSum(var start, var vector) ->
                    code.make(
                            Sve.FADDA,
                            element,
                            code.in(start),
                            code.allLanes(container),
                            code.in(vector));
            case FirstLane(var mask) -> {
                Use lanes = code.allLanes(container);
                Use before = code.make(Sve.BRKB, Shape.B, lanes, code.in(mask));
                yield code.make(Sve.CNTP, container, lanes, before);
            }
            default -> throw Code.notLegal(op);
        };
    }

    @Override
    Use unzipTwo(Type type, Use first, Use second, int field) {
        return code.make(field == 0 ? Sve.UZP1 : Sve.UZP2, Layout.container(type), first, second);
    }

    @Override
    Use zipTwo(Type type, Use first, Use second, int part) {
        return code.make(part == 0 ? Sve.ZIP1 : Sve.ZIP2, Layout.container(type), first, second);
    }

    @Override
    Use unzipOdd(Type type, List<Use> sources, int field) {
        return grouped.unzipThree(type, sources, field);
    }

    @Override
    Use zipOdd(Type type, List<Use> fields, int part) {
        return grouped.zipThree(type, fields, part);
    }

    /** The instruction clamps its count at both ends, and subtracts without overflow. */
    private Use activeLanes(Type type, Value count) {
        Shape container = Layout.container(type);
        return switch (count.op()) {
            case Binary(var op, var left, var right, _) when isClamp(op, right, type) ->
                    activeLanes(type, left);
            case Binary(var op, var left, var right, _) when isClamp(op, left, type) ->
                    activeLanes(type, right);
            case Binary(var op, var limit, var start, var flags)
                    when op == BinaryOp.SUB && flags.has(Flags.Flag.NSW) ->
                    code.make(Sve.WHILELT, container, code.inOrZero(start), code.in(limit));
            default -> code.make(Sve.WHILELT, container, ZERO, code.in(count));
        };
    }

    private static boolean isClamp(BinaryOp op, Value bound, Type mask) {
        return op == BinaryOp.SMAX
                ? bound.is(0)
                : op == BinaryOp.SMIN && Scalars.vscaleFactor(bound) >= Layout.lanes(mask);
    }

    /** The last container, in the low bits of a vector register. */
    private Use last(Value vector) {
        return code.make(
                Sve.LASTB, Layout.container(vector.type()), code.allLanes(), code.in(vector));
    }

    private Use extractLane(Value vector, int lane) {
        Shape container = Layout.container(vector.type());
        Use lanes = code.in(vector);
        if (vector.type() instanceof Mask) {
            lanes = code.make(Sve.CPY_IMMEDIATE, container, lanes, imm(1));
        }
        if (lane < 0) {
            lanes = code.make(Sve.REV, container, lanes);
        }
        return extract(vector.type().element(), lanes, container, lane < 0 ? -1 - lane : lane);
    }
}
