package dev.lanewise.codegen.legalize;

import dev.lanewise.core.ir.BinaryOp;
import dev.lanewise.core.ir.CastOp;
import dev.lanewise.core.ir.Emitter;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Type;
import dev.lanewise.core.ir.Type.Mask;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Vector;
import dev.lanewise.core.ir.Type.Wide;
import dev.lanewise.core.ir.Value;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The last resort for vectors of a fixed length: one lane at a time. */
record Scalarization(Emitter<Value> out) {
    /** Null if not even this will do. */
    @Nullable Value expand(Op<Value> op) {
        Wide shape = shapeOf(op);
        if (shape == null || shape.lanes().scalable()) {
            return null;
        }
        int count = shape.lanes().minimum();
        return switch (op) {
            case Op.Cast(var kind, var a, var type) ->
                    build(shape, i -> out.cast(kind, lane(a, i), type.element()));
            case Op.ElementWise<Value> _ -> build(shape, i -> out.emit(op.map(a -> lane(a, i))));
            case Op.StepVector<Value> _ -> build(shape, i -> out.constant(shape.element(), i));
            case Op.Slice(var a, int index, _) -> build(shape, i -> lane(a, index * count + i));
            case Op.Concat<Value> _ -> build(shape, i -> element(op.operands(), i));
            case Op.Reverse(var a) -> build(shape, i -> lane(a, count - 1 - i));
            case Op.Splice<Value> _ -> build(shape, i -> element(op.operands(), count - 1 + i));
            case Op.Unzip(var sources, int field) ->
                    build(shape, i -> element(sources, i * sources.size() + field));
            case Op.Zip(var fields, int part) ->
                    build(
                            shape,
                            i -> {
                                int index = part * count + i;
                                return lane(
                                        fields.get(index % fields.size()), index / fields.size());
                            });
            case Op.OrderedSum(var start, var terms) -> {
                Value sum = start;
                for (int i = 0; i < count; i++) {
                    sum = out.binary(BinaryOp.FADD, sum, lane(terms, i));
                }
                yield sum;
            }
            case Op.Gather(var type, var base, var indexes, var mask) when mask == null ->
                    build(shape, i -> out.load(type.element(), address(base, indexes, i, type)));
            case Op.Scatter(var base, var indexes, var data, var mask) when mask == null -> {
                Value last = null;
                for (int i = 0; i < count; i++) {
                    Value at = address(base, indexes, i, data.type());
                    last = out.emit(new Op.Store<>(at, lane(data, i), null));
                }
                yield last;
            }
            default -> null;
        };
    }

    /** The result's type, or if that has no lanes the last operand's. */
    private static @Nullable Wide shapeOf(Op<Value> op) {
        if (op.type() instanceof Wide result) {
            return result;
        }
        List<Value> operands = op.operands();
        return !operands.isEmpty() && operands.getLast().type() instanceof Wide wide ? wide : null;
    }

    private Value build(Wide type, IntFunction<Value> lanes) {
        if (type instanceof Mask) {
            Vector numbers = LaneExpansions.numbersFor(type);
            Value built =
                    build(numbers, i -> out.cast(CastOp.SEXT, lanes.apply(i), numbers.element()));
            return LaneExpansions.fromNumbers(built, Scalar.I1, out);
        }
        Value vector = out.splat(lanes.apply(0), type.lanes());
        for (int i = 1; i < type.lanes().minimum(); i++) {
            vector = out.emit(new Op.InsertLane<>(vector, lanes.apply(i), i));
        }
        return vector;
    }

    /** One lane of several vectors that lie end to end. */
    private Value element(List<Value> vectors, int index) {
        int count = LaneExpansions.lanes(vectors.getFirst()).minimum();
        return lane(vectors.get(index / count), index % count);
    }

    private Value lane(Value vector, int index) {
        return out.emit(new Op.ExtractLane<>(vector, index));
    }

    private Value address(Value base, Value indexes, int index, Type data) {
        Value offset = out.resize(lane(indexes, index), Scalar.I64, true);
        return out.offset(base, offset, data.element().bytes());
    }
}
