package dev.lanewise.core.ir;

import dev.lanewise.core.ir.Op.*;
import dev.lanewise.core.ir.Type.Scalar;
import dev.lanewise.core.ir.Type.Wide;

/** Infers an operation's type from its operands' types, in constant time. */
final class Typing {
    private Typing() {}

    static <V extends Node<V>> Type infer(Op<V> op) {
        return switch (op) {
            case Binary(_, var left, _, _) -> left.type();
            case Constant(var type, _) -> type;
            case Cast(_, _, var type) -> type;
            case Parameter(var type, _) -> type;
            case Compare(_, var left, _) -> left.type().condition();
            case Select(_, var ifTrue, _) -> ifTrue.type();
            case Unary(_, var operand) -> operand.type();
            case Fma(var left, _, _, _) -> left.type();
            case Call(var type, _, _) -> type;
            case Offset<V> _, AddressOf<V> _ -> Scalar.PTR;
            case Load(var type, _, _) -> type;
            case Gather(var type, _, _, _) -> type;
            case ExpandLoad(var type, _, _) -> type;
            case Store<V> _, Scatter<V> _, Assume<V> _, CompressStore<V> _ -> Scalar.VOID;
            case Phi(var type, _) -> type;
            case Splat(_, var type) -> type;
            case StepVector(var type) -> type;
            case ActiveLanes(_, var type) -> type;
            case VScale<V> _, FirstLane<V> _, CountLanes<V> _ -> Scalar.I64;
            case AnyLane<V> _ -> Scalar.I1;
            case ExtractLane(var vector, _) -> vector.type().element();
            case Reduce(_, var vector) -> vector.type().element();
            case OrderedSum(var start, _) -> start.type();
            case DotProduct(var accumulator, _, _, _, _) -> accumulator.type();
            case InsertLane(var vector, _, _) -> vector.type();
            case Scan(_, var vector) -> vector.type();
            case Lookup(var table, var indexes) ->
                    indexes.type().withElement(table.type().element());
            case Reverse(var vector) -> vector.type();
            case Splice(var previous, _) -> previous.type();
            case Unzip(var sources, _) -> sources.getFirst().type();
            case Zip(var fields, _) -> fields.getFirst().type();
            case Slice(var vector, _, var lanes) -> ((Wide) vector.type()).withLanes(lanes);
            case Concat(var low, _) -> {
                Wide half = (Wide) low.type();
                yield half.withLanes(half.lanes().times(2));
            }
        };
    }
}
