package dev.lanewise.codegen.legalize;

import dev.lanewise.codegen.machine.Storage;
import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reductions, shuffles and mask operations from simpler ones. Null means lane by lane. */
record LaneExpansions(Expander out) {
    /** The integers of a type's lane width and count. */
    static Vector numbersFor(Wide type) {
        return new Vector(Scalar.integer(type.laneBits()), type.lanes());
    }

    /** Whether a signed lane can hold the number of lanes. */
    static boolean countsLanes(Wide type) {
        return type.lanes().count(Storage.LARGEST_VSCALE)
                <= Scalar.integer(type.laneBits()).signedMax();
    }

    /** The bits of floats, or all ones in the lanes that a mask has set. */
    static Value toNumbers(Value value, Emitter<Value> out) {
        if (value.type() instanceof Mask mask) {
            Vector type = numbersFor(mask);
            return out.select(value, out.constant(type, -1), out.constant(type, 0));
        }
        return value.type().element().isFloat()
                ? out.cast(CastOp.BITCAST, value, Scalar.integer(value.type().laneBits()))
                : value;
    }

    /** The inverse of {@link #toNumbers}, for a vector or one lane of it. */
    static Value fromNumbers(Value numbers, Scalar element, Emitter<Value> out) {
        if (element == Scalar.I1) {
            return out.compare(Relation.SLT, numbers, 0);
        }
        return element.isFloat() ? out.cast(CastOp.BITCAST, numbers, element) : numbers;
    }

    @Nullable Value expand(Op.CrossLane<Value> op) {
        return switch (op) {
            case Op.Splat(var truth, Mask type) -> {
                Value number = out.cast(CastOp.SEXT, truth, numbersFor(type).element());
                yield fromNumbers(out.splat(number, type.lanes()), Scalar.I1, out);
            }
            case Op.ActiveLanes(var count, var type) -> activeLanes(count, type);
            case Op.FirstLane(var mask) -> firstLane(mask);
            case Op.CountLanes(var mask) -> countLanes(mask);
            case Op.Scan(var kind, var vector) -> scan(kind, vector);
            case Op.AnyLane(var mask) ->
                    fromNumbers(reduce(BinaryOp.OR, toNumbers(mask, out)), Scalar.I1, out);
            case Op.ExtractLane<Value> _, Op.Reverse<Value> _, Op.Slice<Value> _, Op.Concat<Value> _
                    when op.type().element() == Scalar.I1 ->
                    fromNumbers(out.emit(op.map(mask -> toNumbers(mask, out))), Scalar.I1, out);
            case Op.ExtractLane(var vector, int lane) when lane < 0 && !lanes(vector).scalable() ->
                    out.emit(new Op.ExtractLane<>(vector, lanes(vector).minimum() + lane));
            case Op.Reduce(var kind, var vector) ->
                    lanes(vector).scalable()
                            ? reduceByUnzipping(kind, vector)
                            : halve(kind, vector);
            case Op.Unzip(var sources, int field) when isNested(sources) -> unzip(sources, field);
            case Op.Zip(var fields, int part) when isNested(fields) -> zip(fields, part);
            case Op.DotProduct<Value> dot -> dotProduct(dot);
            default -> null;
        };
    }

    private Value activeLanes(Value count, Mask type) {
        Vector numbers = counterFor(type);
        Value limit = out.splat(out.resize(count, numbers.element(), true), type.lanes());
        return out.maskFor(
                type, out.compare(Relation.SGT, limit, out.emit(new Op.StepVector<>(numbers))));
    }

    private Value firstLane(Value mask) {
        Vector numbers = counterFor((Mask) mask.type());
        Value count = out.resize(out.laneCount(numbers.lanes()), numbers.element(), true);
        Value steps = out.emit(new Op.StepVector<>(numbers));
        Value indexes = out.select(mask, steps, out.splat(count, numbers.lanes()));
        return out.resize(reduce(BinaryOp.SMIN, indexes), Scalar.I64, false);
    }

    private Value countLanes(Value mask) {
        return negatedSum(toNumbers(out.maskFor(counterFor((Mask) mask.type()), mask), out), out);
    }

    /** Minus the sum of all lanes, which must fit one, as an {@code i64}. */
    static Value negatedSum(Value numbers, Emitter<Value> out) {
        Value sum = out.emit(new Op.Reduce<>(BinaryOp.ADD, numbers));
        return out.negate(out.resize(sum, Scalar.I64, true));
    }

    /**
     * Scanning the combinations of neighbours gives the odd lanes, and each even lane is one step
     * on from the odd one before. The levels are as many as the longest vector needs.
     */
    private Value scan(BinaryOp op, Value vector) {
        Value identity = out.constant(vector.type(), op.identity(vector.type().element()));
        List<Value> evens = new ArrayList<>();
        Value totals = vector;
        for (int left = lanes(vector).count(Lanes.LARGEST_VSCALE); left > 1; left /= 2) {
            List<Value> padded = List.of(totals, identity);
            evens.add(out.emit(new Op.Unzip<>(padded, 0)));
            totals = out.binary(op, evens.getLast(), out.emit(new Op.Unzip<>(padded, 1)));
        }
        for (Value even : evens.reversed()) {
            Value before = out.emit(new Op.Splice<>(identity, totals));
            totals = out.emit(new Op.Zip<>(List.of(out.binary(op, before, even), totals), 0));
        }
        return totals;
    }

    private static Vector counterFor(Mask type) {
        return countsLanes(type) ? numbersFor(type) : new Vector(Scalar.I16, type.lanes());
    }

    private Value halve(BinaryOp op, Value vector) {
        if (lanes(vector).minimum() == 1) {
            return out.emit(new Op.ExtractLane<>(vector, 0));
        }
        Lanes half = lanes(vector).dividedBy(2);
        Value low = out.emit(new Op.Slice<>(vector, 0, half));
        return reduce(op, out.binary(op, low, out.emit(new Op.Slice<>(vector, 1, half))));
    }

    /** Combines even lanes with odd ones as often as the longest vector needs. */
    private Value reduceByUnzipping(BinaryOp op, Value vector) {
        Value identity = out.constant(vector.type(), op.identity(vector.type().element()));
        Value partial = vector;
        for (int left = lanes(vector).count(Storage.LARGEST_VSCALE); left > 1; left /= 2) {
            List<Value> padded = List.of(partial, identity);
            Value even = out.emit(new Op.Unzip<>(padded, 0));
            partial = out.binary(op, even, out.emit(new Op.Unzip<>(padded, 1)));
        }
        return out.emit(new Op.ExtractLane<>(partial, 0));
    }

    /** Whether a group can be shuffled as pairs of smaller groups. */
    private boolean isNested(List<Value> group) {
        return group.size() > 2
                && group.size() % 2 == 0
                && out.has(new Op.Unzip<>(group.subList(0, 2), 0))
                && out.has(new Op.Zip<>(group.subList(0, 2), 0));
    }

    private Value unzip(List<Value> sources, int field) {
        Parts sameParity =
                new Parts(sources)
                        .joinedTo(
                                sources.size() / 2,
                                (a, b) -> out.emit(new Op.Unzip<>(List.of(a, b), field % 2)));
        return out.emit(new Op.Unzip<>(sameParity.values(), field / 2));
    }

    private Value zip(List<Value> fields, int part) {
        Parts evenAndOdd =
                Parts.of(
                        2,
                        parity -> {
                            Parts half =
                                    Parts.of(fields.size() / 2, i -> fields.get(2 * i + parity));
                            return out.emit(new Op.Zip<>(half.values(), part / 2));
                        });
        return out.emit(new Op.Zip<>(evenAndOdd.values(), part % 2));
    }

    private Value dotProduct(Op.DotProduct<Value> dot) {
        Value sum = dot.accumulator();
        Scalar element = sum.type().element();
        int bits = dot.left().type().laneBits();
        if (element.bits() > 2 * bits) {
            // Terms of twice the width hold either kind of value as a signed one.
            Value left = out.resize(dot.left(), Scalar.integer(2 * bits), dot.leftSigned());
            Value right = out.resize(dot.right(), Scalar.integer(2 * bits), dot.rightSigned());
            Lanes half = lanes(left).dividedBy(2);
            for (int i = 0; i < 2; i++) {
                Value a = out.emit(new Op.Slice<>(left, i, half));
                Value b = out.emit(new Op.Slice<>(right, i, half));
                sum = out.emit(new Op.DotProduct<>(sum, a, true, b, true));
            }
            return sum;
        }
        Value products =
                out.mul(
                        out.resize(dot.left(), element, dot.leftSigned()),
                        out.resize(dot.right(), element, dot.rightSigned()));
        for (int i = 0; i < 2; i++) {
            sum = out.add(sum, out.emit(new Op.Slice<>(products, i, lanes(sum))));
        }
        return sum;
    }

    private Value reduce(BinaryOp op, Value vector) {
        return out.emit(new Op.Reduce<>(op, vector));
    }

    static Lanes lanes(Value vector) {
        return ((Wide) vector.type()).lanes();
    }
}
