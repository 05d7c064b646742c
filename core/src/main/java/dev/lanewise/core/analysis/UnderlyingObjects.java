package dev.lanewise.core.analysis;

import static java.util.Objects.requireNonNull;

import dev.lanewise.core.ir.Function;
import dev.lanewise.core.ir.Op;
import dev.lanewise.core.ir.Place;
import dev.lanewise.core.ir.Pointee;
import dev.lanewise.core.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells pointers apart by the objects that they point into. */
public final class UnderlyingObjects {
    private final Function function;
    private final Map<Value, Optional<Value>> known = new HashMap<>();

    public UnderlyingObjects(Function function) {
        this.function = function;
    }

    /** Whether no byte is written through one pointer and also touched through the other. */
    public boolean areDistinct(Value first, Value second) {
        Value a = objectOf(first).orElse(null);
        Value b = objectOf(second).orElse(null);
        if (a == null || b == null || a.equals(b)) {
            return false;
        }
        boolean bothNamed =
                a.op() instanceof Op.AddressOf<Value> && b.op() instanceof Op.AddressOf<Value>;
        return bothNamed || isOwn(a) || isOwn(b);
    }

    /** How many bytes, from a pointer on, may be read at any time. */
    public long readableBytes(Value pointer) {
        if (pointer.op() instanceof Op.AddressOf(var place)) {
            return place.bytes();
        }
        return function.pointee(pointer) instanceof Pointee.Raw raw ? raw.readableBytes() : 0;
    }

    /** Whether the caller can have passed no other way to reach the object. */
    private boolean isOwn(Value object) {
        return object.op() instanceof Op.AddressOf(Place.OnStack _)
                || (function.pointee(object) instanceof Pointee.Raw raw && raw.exclusive());
    }

    /** The one parameter, global or stack object that a pointer stems from on every path. */
    public Optional<Value> objectOf(Value pointer) {
        return known.computeIfAbsent(
                pointer,
                _ -> {
                    List<Value> roots =
                            Graphs.postorder(List.of(pointer), UnderlyingObjects::sources).stream()
                                    .filter(value -> sources(value).isEmpty())
                                    .toList();
                    return roots.stream()
                            .findFirst()
                            .filter(
                                    root ->
                                            roots.size() == 1
                                                    && root.block() == null
                                                    && !root.isConstant());
                });
    }

    private static List<Value> sources(Value pointer) {
        return switch (pointer.op()) {
            case Op.Offset(var base, _, _, _) -> List.of(base);
            case Op.Select(_, var a, var b) -> List.of(a, b);
            case Op.Phi<Value> _ ->
                    requireNonNull(pointer.block()).predecessors().stream()
                            .map(from -> from.argumentFor(pointer))
                            .toList();
            default -> List.of();
        };
    }
}
