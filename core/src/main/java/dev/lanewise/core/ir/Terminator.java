package dev.lanewise.core.ir;

import dev.lanewise.core.FlatList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a block ends. */
public sealed interface Terminator {
    record Jump(Edge edge) implements Terminator {}

    /** The two edges lead to different blocks. */
    record Branch(Value condition, Edge ifTrue, Edge ifFalse) implements Terminator {}

    record Return(@Nullable Value result) implements Terminator {}

    record Unreachable() implements Terminator {}

    default FlatList<Edge> edges() {
        return switch (this) {
            case Jump(var edge) -> FlatList.of(edge);
            case Branch(_, var ifTrue, var ifFalse) -> FlatList.of(ifTrue, ifFalse);
            case Return _, Unreachable _ -> FlatList.of();
        };
    }

    /** Every value that the terminator reads, its edges' arguments included. */
    default List<Value> operands() {
        List<Value> operands = new ArrayList<>();
        if (this instanceof Branch branch) {
            operands.add(branch.condition());
        } else if (this instanceof Return(var result) && result != null) {
            operands.add(result);
        }
        edges().forEach(edge -> operands.addAll(edge.arguments()));
        return operands;
    }
}
