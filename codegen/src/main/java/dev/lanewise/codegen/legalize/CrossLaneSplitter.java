package dev.lanewise.codegen.legalize;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Flags;
import dev.lanewise.core.ir.Lanes;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Relation;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Splits the operations that make lanes, move them about or combine them. */
final class CrossLaneSplitter {
    private final Shapes shapes;
    private final Emitter<Value> out;
    private final java.util.function.Function<Value, Parts> parts;

    CrossLaneSplitter(
            Shapes shapes, Emitter<Value> out, java.util.function.Function<Value, Parts> parts) {
        this.shapes = shapes;
        this.out = out;
        this.parts = parts;
    }

    Parts split(Op.CrossLane<Value> op) {
        return switch (op) {
            case Op.VScale<Value> _ -> only(out.emit(op));
            case Op.Splat(var scalar, var type) -> {
                Value part = out.emit(new Op.Splat<>(scalar(scalar), shapes.partOf(type)));
                yield each(type, _ -> part);
            }
            case Op.StepVector(var type) -> steps(type);
            case Op.ActiveLanes(var count, var type) -> activeLanes(scalar(count), type);
            case Op.ExtractLane(var vector, int lane) -> only(extract(of(vector), lane));
            case Op.InsertLane(var vector, var scalar, int lane) ->
                    insert(of(vector), scalar(scalar), lane);
            case Op.Slice(var vector, int index, var lanes) -> slice(of(vector), index, lanes);
            case Op.Concat(var low, var high) -> endToEnd(List.of(low, high));
            case Op.Reverse(var vector) -> {
                List<Value> backwards = of(vector).values().reversed();
                yield Parts.of(backwards.size(), i -> out.emit(new Op.Reverse<>(backwards.get(i))));
            }
            case Op.Splice(var previous, var next) -> {
                Parts both = endToEnd(List.of(previous, next));
                int n = both.size() / 2;
                yield Parts.of(
                        n, i -> out.emit(new Op.Splice<>(both.get(n + i - 1), both.get(n + i))));
            }
            case Op.Unzip(var sources, int field) ->
                    unzip(endToEnd(sources), sources.size(), field);
            case Op.Zip(var fields, int part) -> zip(fields, part);
            case Op.Reduce(var kind, var vector) ->
                    only(out.emit(new Op.Reduce<>(kind, combine(kind, of(vector)))));
            case Op.OrderedSum(var start, var vector) -> {
                Value sum = scalar(start);
                for (Value part : of(vector).values()) {
                    sum = out.emit(new Op.OrderedSum<>(sum, part));
                }
                yield only(sum);
            }
            case Op.DotProduct<Value> dot ->
                    each((Wide) dot.type(), i -> out.emit(dot.map(operand -> of(operand).get(i))));
            case Op.AnyLane(var mask) ->
                    only(out.emit(new Op.AnyLane<>(combine(BinaryOp.OR, of(mask)))));
            case Op.FirstLane(var mask) -> only(firstLane(of(mask)));
            case Op.CountLanes(var mask) -> only(countLanes(of(mask)));
            case Op.Scan(var kind, var vector) -> scan(kind, of(vector));
            case Op.Lookup(var table, var indexes) ->
                    each(
                            (Wide) indexes.type(),
                            i -> new Lookups(shapes, out).lookup(of(table), of(indexes).get(i)));
        };
    }

    private Parts steps(Vector type) {
        Vector part = (Vector) shapes.partOf(type);
        Value first = out.emit(new Op.StepVector<>(part));
        return each(type, i -> out.add(first, spread(lanesBefore(i, part.lanes()), part)));
    }

    private Parts activeLanes(Value count, Mask type) {
        Mask part = (Mask) shapes.partOf(type);
        if (!shapes.legality().isLegal(new Op.ActiveLanes<>(count, part))
                && LaneExpansions.countsLanes(type)) {
            Parts steps = steps(LaneExpansions.numbersFor(type));
            Value limit = spread(count, steps.partType());
            return each(type, i -> out.compare(Relation.SGT, limit, steps.get(i)));
        }
        Mask narrow = new Mask(Byte.SIZE, type.lanes());
        if (isOneWord(narrow)) {
            Value all = out.emit(new Op.ActiveLanes<>(count, narrow));
            return each(type, i -> resize(out.emit(new Op.Slice<>(all, i, part.lanes())), part));
        }
        int last = shapes.partCount(type) - 1;
        return each(
                type,
                i -> {
                    Value before = lanesBefore(i, part.lanes());
                    Value left =
                            out.emit(
                                    new Op.Binary<>(
                                            BinaryOp.SUB, count, before, Flags.of(Flags.Flag.NSW)));
                    left = i == 0 ? left : out.binary(BinaryOp.SMAX, left, 0);
                    Value all = out.laneCount(part.lanes());
                    left = i == last ? left : out.binary(BinaryOp.SMIN, left, all);
                    return out.emit(new Op.ActiveLanes<>(left, part));
                });
    }

    private Value extract(Parts vector, int lane) {
        Lanes lanes = vector.partLanes();
        int size = lanes.minimum();
        if (!lanes.scalable()) {
            int index = Math.floorMod(lane, size * vector.size());
            return out.emit(new Op.ExtractLane<>(vector.get(index / size), index % size));
        }
        if (lane >= -size && lane < size) {
            return out.emit(
                    new Op.ExtractLane<>(vector.get(lane < 0 ? vector.size() - 1 : 0), lane));
        }
        return extractFromAnyPart(vector, lane);
    }

    /** Which part has the lane depends on {@code vscale}, so all are searched. */
    private Value extractFromAnyPart(Parts vector, int lane) {
        Lanes lanes = vector.partLanes();
        Value index = out.add(out.i64(lane), lanesBefore(lane < 0 ? vector.size() : 0, lanes));
        Vector numbers = LaneExpansions.numbersFor(vector.partType());
        Value steps = out.emit(new Op.StepVector<>(numbers));
        Value none = out.constant(numbers, 0);
        Value found = none;
        for (int i = 0; i < vector.size(); i++) {
            Value local = out.sub(index, lanesBefore(i, lanes));
            Value here = out.compare(Relation.ULT, local, out.laneCount(lanes));
            Value wanted = out.compare(Relation.EQ, steps, spread(local, numbers));
            Value picked = out.select(wanted, LaneExpansions.toNumbers(vector.get(i), out), none);
            found = out.select(here, picked, found);
        }
        Value bits = out.emit(new Op.Reduce<>(BinaryOp.OR, found));
        return LaneExpansions.fromNumbers(bits, vector.partType().element(), out);
    }

    private Parts insert(Parts vector, Value scalar, int lane) {
        int size = vector.partLanes().minimum();
        List<Value> values = new ArrayList<>(vector.values());
        Value part = values.get(lane / size);
        values.set(lane / size, out.emit(new Op.InsertLane<>(part, scalar, lane % size)));
        return new Parts(values);
    }

    private Parts slice(Parts vector, int index, Lanes lanes) {
        int count = lanes.minimum() / vector.partLanes().minimum();
        return count == 0
                ? only(vector.piece(index, lanes, out))
                : new Parts(vector.values().subList(index * count, (index + 1) * count));
    }

    private Parts unzip(Parts records, int fields, int field) {
        return Parts.of(
                records.size() / fields,
                i -> {
                    List<Value> group = records.values().subList(i * fields, (i + 1) * fields);
                    return out.emit(new Op.Unzip<>(List.copyOf(group), field));
                });
    }

    private Parts zip(List<Value> fields, int part) {
        int count = of(fields.getFirst()).size();
        return Parts.of(
                count,
                i -> {
                    int register = part * count + i;
                    List<Value> group =
                            fields.stream().map(f -> of(f).get(register / fields.size())).toList();
                    return out.emit(new Op.Zip<>(group, register % fields.size()));
                });
    }

    private Value firstLane(Parts mask) {
        if (isOneWord(new Mask(Byte.SIZE, mask.wholeType().lanes()))) {
            Mask narrow = new Mask(Byte.SIZE, mask.partLanes());
            Parts whole =
                    Parts.of(mask.size(), i -> resize(mask.get(i), narrow))
                            .joinedTo(1, (low, high) -> out.emit(new Op.Concat<>(low, high)));
            return out.emit(new Op.FirstLane<>(whole.get(0)));
        }
        Value size = out.laneCount(mask.partLanes());
        Value first = out.emit(new Op.FirstLane<>(mask.get(mask.size() - 1)));
        for (int i = mask.size() - 2; i >= 0; i--) {
            Value here = out.emit(new Op.FirstLane<>(mask.get(i)));
            first = out.select(out.compare(Relation.ULT, here, size), here, out.add(first, size));
        }
        return first;
    }

    /** Where counting is a sum over lanes, the parts are added first. */
    private Value countLanes(Parts mask) {
        if (!shapes.legality().isLegal(new Op.CountLanes<>(mask.get(0)))
                && LaneExpansions.countsLanes(mask.wholeType())) {
            Parts ones = Parts.of(mask.size(), i -> LaneExpansions.toNumbers(mask.get(i), out));
            return LaneExpansions.negatedSum(combine(BinaryOp.ADD, ones), out);
        }
        return combine(
                BinaryOp.ADD,
                Parts.of(mask.size(), i -> out.emit(new Op.CountLanes<>(mask.get(i)))));
    }

    /** Each part is scanned alone, and then combined with the last lane of the part before. */
    private Parts scan(BinaryOp op, Parts vector) {
        List<Value> scanned = new ArrayList<>();
        for (Value part : vector.values()) {
            Value own = out.emit(new Op.Scan<>(op, part));
            if (!scanned.isEmpty()) {
                Value before = out.emit(new Op.ExtractLane<>(scanned.getLast(), -1));
                own = out.binary(op, out.splat(before, vector.partLanes()), own);
            }
            scanned.add(own);
        }
        return new Parts(scanned);
    }

    /** Whether the parts of a mask are best handled as the bits of one mask for bytes. */
    private boolean isOneWord(Mask bytes) {
        return shapes.legality().hasBitMasks() && shapes.fits(bytes);
    }

    private Value resize(Value mask, Mask type) {
        return out.emit(new Op.Cast<>(CastOp.RESIZE_MASK, mask, type));
    }

    private Value combine(BinaryOp op, Parts vector) {
        return vector.joinedTo(1, (a, b) -> out.binary(op, a, b)).get(0);
    }

    private Value lanesBefore(int part, Lanes lanes) {
        return out.binary(BinaryOp.MUL, out.laneCount(lanes), part);
    }

    /** An {@code i64} in every lane of a vector of integers. */
    private Value spread(Value count, Wide type) {
        return out.splat(out.resize(count, type.element(), true), type.lanes());
    }

    private Parts endToEnd(List<Value> vectors) {
        return new Parts(vectors.stream().flatMap(vector -> of(vector).values().stream()).toList());
    }

    private Parts each(Wide type, IntFunction<Value> part) {
        return Parts.of(shapes.partCount(type), part);
    }

    private Parts of(Value vector) {
        return parts.apply(vector);
    }

    private Value scalar(Value value) {
        return of(value).get(0);
    }

    private static Parts only(Value value) {
        return new Parts(List.of(value));
    }
}
