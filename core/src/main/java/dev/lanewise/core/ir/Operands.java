package dev.lanewise.core.ir;

import dev.lanewise.core.FlatList;
import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Wide;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lists and replaces the operands of each operation. The commonest cases come first. */
final class Operands {
    static final UnaryOperator<Lanes> SAME_LANES = UnaryOperator.identity();

    private Operands() {}

    static <V extends Node<V>> FlatList<V> of(Op<V> op) {
        return switch (op) {
            case Binary(_, var a, var b, _) -> FlatList.of(a, b);
            case Cast(_, var a, _) -> FlatList.of(a);
            case Compare(_, var a, var b) -> FlatList.of(a, b);
            case Offset(var base, var index, _, _) -> FlatList.of(base, index);
            case Leaf<V> _, VScale<V> _, StepVector<V> _ -> FlatList.of();
            case Load(_, var at, var mask) ->
                    mask == null ? FlatList.of(at) : FlatList.of(at, mask);
            case Store(var at, var data, var mask) ->
                    mask == null ? FlatList.of(at, data) : FlatList.of(at, data, mask);
            case Unary(_, var a) -> FlatList.of(a);
            case Call(_, _, var inputs) -> FlatList.copyOf(inputs);
            case Assume(var condition) -> FlatList.of(condition);
            case Fma(var a, var b, var c, _) -> FlatList.of(a, b, c);
            case Select(var c, var a, var b) -> FlatList.of(c, a, b);
            case Splat(var a, _) -> FlatList.of(a);
            case ActiveLanes(var count, _) -> FlatList.of(count);
            case ExtractLane(var a, _) -> FlatList.of(a);
            case InsertLane(var a, var b, _) -> FlatList.of(a, b);
            case Slice(var a, _, _) -> FlatList.of(a);
            case Concat(var a, var b) -> FlatList.of(a, b);
            case Reverse(var a) -> FlatList.of(a);
            case Splice(var a, var b) -> FlatList.of(a, b);
            case Unzip(var sources, _) -> FlatList.copyOf(sources);
            case Zip(var fields, _) -> FlatList.copyOf(fields);
            case Reduce(_, var a) -> FlatList.of(a);
            case OrderedSum(var start, var a) -> FlatList.of(start, a);
            case DotProduct(var sum, var a, _, var b, _) -> FlatList.of(sum, a, b);
            case AnyLane(var mask) -> FlatList.of(mask);
            case FirstLane(var mask) -> FlatList.of(mask);
            case CountLanes(var mask) -> FlatList.of(mask);
            case Scan(_, var a) -> FlatList.of(a);
            case Lookup(var table, var indexes) -> FlatList.of(table, indexes);
            case CompressStore(var at, var data, var mask) -> FlatList.of(at, data, mask);
            case ExpandLoad(_, var at, var mask) -> FlatList.of(at, mask);
            case Gather(_, var base, var at, var mask) ->
                    mask == null ? FlatList.of(base, at) : FlatList.of(base, at, mask);
            case Scatter(var base, var at, var data, var mask) ->
                    mask == null
                            ? FlatList.of(base, at, data)
                            : FlatList.of(base, at, data).plus(mask);
        };
    }

    static <V extends Node<V>, W extends Node<W>> Op<W> map(
            Op<V> op, Function<V, W> f, UnaryOperator<Lanes> lanes) {
        return switch (op) {
            case Binary(var kind, var a, var b, var flags) ->
                    new Binary<>(kind, f.apply(a), f.apply(b), flags);
            case Constant(var type, var bits) -> new Constant<>(resize(type, lanes), bits);
            case Cast(var kind, var a, var to) -> new Cast<>(kind, f.apply(a), resize(to, lanes));
            case Compare(var relation, var a, var b) ->
                    new Compare<>(relation, f.apply(a), f.apply(b));
            case Offset(var base, var index, var scale, var flags) ->
                    new Offset<>(f.apply(base), f.apply(index), scale, flags);
            case Parameter(var type, var index) -> new Parameter<>(resize(type, lanes), index);
            case Load(var type, var at, var mask) ->
                    new Load<>(resize(type, lanes), f.apply(at), optional(mask, f));
            case Store(var at, var data, var mask) ->
                    new Store<>(f.apply(at), f.apply(data), optional(mask, f));
            case Phi(var type, var index) -> new Phi<>(resize(type, lanes), index);
            case AddressOf(var place) -> new AddressOf<>(place);
            case Call(var type, var callee, var inputs) ->
                    new Call<>(resize(type, lanes), callee, FlatList.copyOf(inputs).map(f));
            case Assume(var condition) -> new Assume<>(f.apply(condition));
            case Unary(var kind, var a) -> new Unary<>(kind, f.apply(a));
            case Fma(var a, var b, var c, var flags) ->
                    new Fma<>(f.apply(a), f.apply(b), f.apply(c), flags);
            case Select(var c, var a, var b) -> new Select<>(f.apply(c), f.apply(a), f.apply(b));
            case VScale() -> new VScale<>();
            case Splat(var a, var type) ->
                    new Splat<>(f.apply(a), type.withLanes(lanes.apply(type.lanes())));
            case StepVector(var type) ->
                    new StepVector<>(type.withLanes(lanes.apply(type.lanes())));
            case ActiveLanes(var count, var type) ->
                    new ActiveLanes<>(f.apply(count), type.withLanes(lanes.apply(type.lanes())));
            case ExtractLane(var a, var lane) -> new ExtractLane<>(f.apply(a), lane);
            case InsertLane(var a, var b, var lane) ->
                    new InsertLane<>(f.apply(a), f.apply(b), lane);
            case Slice(var a, var index, var size) ->
                    new Slice<>(f.apply(a), index, lanes.apply(size));
            case Concat(var a, var b) -> new Concat<>(f.apply(a), f.apply(b));
            case Reverse(var a) -> new Reverse<>(f.apply(a));
            case Splice(var a, var b) -> new Splice<>(f.apply(a), f.apply(b));
            case Unzip(var sources, var field) ->
                    new Unzip<>(FlatList.copyOf(sources).map(f), field);
            case Zip(var fields, var part) -> new Zip<>(FlatList.copyOf(fields).map(f), part);
            case Reduce(var kind, var a) -> new Reduce<>(kind, f.apply(a));
            case OrderedSum(var start, var a) -> new OrderedSum<>(f.apply(start), f.apply(a));
            case DotProduct(var sum, var a, var aSigned, var b, var bSigned) ->
                    new DotProduct<>(f.apply(sum), f.apply(a), aSigned, f.apply(b), bSigned);
            case AnyLane(var mask) -> new AnyLane<>(f.apply(mask));
            case FirstLane(var mask) -> new FirstLane<>(f.apply(mask));
            case CountLanes(var mask) -> new CountLanes<>(f.apply(mask));
            case Scan(var kind, var a) -> new Scan<>(kind, f.apply(a));
            case Lookup(var table, var indexes) -> new Lookup<>(f.apply(table), f.apply(indexes));
            case CompressStore(var at, var data, var mask) ->
                    new CompressStore<>(f.apply(at), f.apply(data), f.apply(mask));
            case ExpandLoad(var type, var at, var mask) ->
                    new ExpandLoad<>(
                            type.withLanes(lanes.apply(type.lanes())), f.apply(at), f.apply(mask));
            case Gather(var type, var base, var at, var mask) ->
                    new Gather<>(
                            type.withLanes(lanes.apply(type.lanes())),
                            f.apply(base),
                            f.apply(at),
                            optional(mask, f));
            case Scatter(var base, var at, var data, var mask) ->
                    new Scatter<>(f.apply(base), f.apply(at), f.apply(data), optional(mask, f));
        };
    }

    private static Type resize(Type type, UnaryOperator<Lanes> lanes) {
        return SAME_LANES.equals(lanes) || !(type instanceof Wide wide)
                ? type
                : wide.withLanes(lanes.apply(wide.lanes()));
    }

    private static <V, W> @Nullable W optional(@Nullable V mask, Function<V, W> f) {
        return mask == null ? null : f.apply(mask);
    }
}
